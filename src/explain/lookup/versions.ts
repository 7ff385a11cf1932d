import type { KubeObject } from '../../kube/objects.js';
import type { Query } from '../../kube/query.js';
import type { Resource } from '../../query/kinds.js';
import { isHttpStatus } from '../../kube/api/errors.js';
import type { Reader } from '../../checks/reader.js';

/**
 * Reads a kind that old servers have only at v1beta1, as they do budgets before 1.21 and certificate requests before
 * 1.19. They can't select on its fields either, so the caller may get more objects than it asked for.
 */
export function atServedVersion<T extends KubeObject>(reader: Reader, query: Query<Resource>): T[] {
  try {
    return reader.objects(query);
  } catch (error) {
    if (!isHttpStatus(error, 404)) throw error;
    return reader.objects({ ...query, kind: { ...query.kind, version: 'v1beta1' }, fieldSelector: undefined });
  }
}
