import { matches } from '../../src/kube/watch/cache.js';

/** A look-up that finds these objects and no others, with no cluster. */
export function readerOf(objects) {
  const isOfKind = (object, { kind, fieldSelector = '' }) =>
    object.kind === kind.kind && (object.kind !== 'Event' || fieldSelector.endsWith(`=${object.involvedObject.kind}`));
  return { objects: (query) => objects.filter((object) => isOfKind(object, query) && matches(query, object)) };
}
