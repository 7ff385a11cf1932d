import type { Resource } from '../../query/kinds.js';
import { RequestError } from '../../util/errors.js';

const MANAGED_FIELDS = /^(metadata|\*)\.managedFields(\.|$)/;
const SECRET_VALUES = /^(\*\.)?(data|stringData)(\.|$)/;

/** Refuses paths into fields that are dropped on arrival, where "it is not there" would be a false answer. */
export function refuseDropped(resource: Resource, key: string, paths: string[]): void {
  const isSecret = resource.group === '' && resource.kind === 'Secret';
  for (const path of paths) {
    if (MANAGED_FIELDS.test(path)) throw new RequestError(`${key}: metadata.managedFields is dropped on arrival`);
    if (isSecret && SECRET_VALUES.test(path)) {
      throw new RequestError(
        `${key}: a Secret's values are dropped on arrival; use dataKeys, as in "tls.crt" in self.dataKeys`,
      );
    }
  }
}
