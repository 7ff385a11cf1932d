import type { KindName, Resource } from '../query/kinds.js';
import type { Filter } from './watch/cache.js';

/** Which objects to read. */
export interface Query<Kind = Resource | KindName> extends Filter {
  kind: Kind;
  /** `*` is all. Default: the context's. */
  namespace?: string;
  fieldSelector?: string;
  /** The spec and the status are not needed, and may be left out. */
  metadataOnly?: boolean;
  /** The check can hold without these objects, so a refusal to show them does not end the wait. */
  optional?: boolean;
  /** Most such queries find nothing. An empty first read then needs no further read to confirm it. */
  isUsuallyEmpty?: boolean;
  /** Read every group that has a kind of this name. Only that can show that there are no such objects. */
  everyGroup?: boolean;
  /** Told what the kind turns out to be, before any object. Throws if the request makes no sense for that. */
  admit?(this: void, resource: Resource): void | Promise<void>;
}
