// The part `owned` of a written rule: which of an object's own objects must be ready too.
import type { KubeObject } from '../../kube/objects.js';
import type { OwnedParams } from '../../params/rules.js';
import { parseCel, type Expression } from '../../query/cel.js';
import { parseTemplate } from '../../query/jsonpath.js';
import { kindNamed } from '../../query/kinds.js';
import { inKey, RequestError } from '../../util/errors.js';
import { queryOfOwner } from '../objects/owned.js';
import { ifPermitted } from '../reader.js';
import { pending } from '../result.js';
import type { OwnedKind } from '../stale/basis.js';
import type { Rules } from './rule.js';

/** A missing field means no. Any other error must not leave an object out in silence. */
function holds(expression: Expression | undefined, self: KubeObject, owned?: KubeObject): boolean {
  const value = expression?.test(self, { owned }) ?? true;
  if (typeof value === 'boolean') return value;
  if (value.absent) return false;
  throw new RequestError(`rules: owned: ${expression!.text}: ${value.error}`);
}

/** Compiles one entry. It gives nothing for an owner to which the entry does not apply. */
export function compileOwned(params: OwnedParams): (owner: KubeObject, rules: Rules) => OwnedKind[] {
  const kind = kindNamed(params.kind);
  const when = params.when ? parseCel('when', params.when) : undefined;
  const where = params.where ? parseCel('where', params.where, ['owned']) : undefined;
  const says = inKey('says', () => parseTemplate(params.says ?? `it owns no ${params.kind} yet`));
  return (owner, rules) => {
    if (!holds(when, owner)) return [];
    const query = { ...queryOfOwner(owner, kind), admit: rules.prepare };
    const ownedKind: OwnedKind = {
      name: params.kind,
      find(related) {
        const found = params.optional ? ifPermitted(related, query) : related.objects(query);
        return found?.filter((each) => holds(where, owner, each));
      },
      evaluate: rules.judge,
      ifNone: params.optional ? undefined : pending('NothingOwned', says(owner, 'none')),
    };
    return [ownedKind];
  };
}
