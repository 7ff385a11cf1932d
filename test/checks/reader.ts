import { matches } from '../../src/kube/watch/cache.js';
import { UnavailableError } from '../../src/util/errors.js';

/**
 * A reader that finds these objects and no others, with no cluster. An entry `{ hidden: KIND }` makes RBAC hide that
 * kind. It answers as at a check's first read, with the API server's clock at ours and no Leases.
 */
export function readerOf(entries) {
  function objects(query) {
    const { kind, name } = query.kind;
    const isAsked = (other) => other && (kind ? other === kind : name.toLowerCase().startsWith(other.toLowerCase()));
    if (entries.some(({ hidden }) => isAsked(hidden))) throw new UnavailableError('no', 'Forbidden');
    const isAbout = ({ involvedObject }) => !involvedObject || query.fieldSelector?.endsWith(`=${involvedObject.kind}`);
    const isOfKind = (object) => (name && object.resource ? name === object.resource : isAsked(object.kind));
    return entries.filter((object) => isOfKind(object) && isAbout(object) && matches(query, object));
  }
  return {
    objects,
    hasLasted: () => false,
    hasChangedWhileWatched: () => false,
    isServerPast: (time) => Date.now() >= time,
    leaseOf: () => undefined,
  };
}
