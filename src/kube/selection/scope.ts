import { formatSelector } from '../../query/selector.js';
import type { Scope } from '../api/collection.js';
import type { Served } from '../api/discovery.js';
import type { Query } from '../query.js';

/** Where a query's objects are, for each resource of its kind. `namespace` is the query's, or else the context's. */
export function scopesOf(query: Query, { resources, category }: Served, namespace?: string): Scope[] {
  const { selector = [], fieldSelector, metadataOnly } = query;
  return resources.map((resource, index) => {
    if (!resource.namespaced) return { resource, fieldSelector, metadataOnly };
    // If the first group's kind has no namespaces, the caller gave none, so another group's objects may be in any.
    const place = index === 0 || category ? namespace : (query.namespace ?? '*');
    if (place !== '*') return { resource, namespace: place, fieldSelector, metadataOnly };
    // Across namespaces the server always gets the label selector. Many such informers cost less than one for all.
    return { resource, fieldSelector, metadataOnly, labelSelector: formatSelector(selector) || undefined };
  });
}
