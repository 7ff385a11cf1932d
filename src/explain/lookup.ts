import { KINDS, type Resource } from '../query/kinds.js';
import type { Client } from '../kube/client.js';
import { Collection, type Scope } from '../kube/collection.js';
import type { KubeObject, Node } from '../kube/objects.js';
import { now, within } from '../util/async.js';

/** A little under the second that the engine allows, so that what was found in time is not lost. */
const BUDGET_MS = 850;

const escaped = (value: string): string => value.replace(/[\\,=]/g, '\\$&');

/** The reads of one explanation. Each is made once, and one that fails or is late finds nothing. */
export class Lookup {
  private readonly end = now() + BUDGET_MS;
  private readonly signal = AbortSignal.timeout(BUDGET_MS);
  private readonly made = new Map<string, Promise<KubeObject[] | undefined>>();

  constructor(private readonly client: Client) {}

  /** Undefined if it could not be read, which is not the same as none. */
  list<T extends KubeObject>(
    resource: Resource,
    scope: Omit<Scope, 'resource'> = {},
    metadataOnly = false,
  ): Promise<T[] | undefined> {
    const key = JSON.stringify([resource.plural, scope]);
    if (!this.made.has(key)) {
      const read = new Collection(this.client, { resource, ...scope }).sample(
        metadataOnly ? 5000 : 500,
        this.signal,
        metadataOnly,
      );
      this.made.set(
        key,
        within(this.end - now(), read).catch(() => undefined),
      );
    }
    return this.made.get(key) as Promise<T[] | undefined>;
  }

  where<T extends KubeObject>(
    resource: Resource,
    namespace: string | undefined,
    fields: Record<string, string>,
  ): Promise<T[] | undefined> {
    const fieldSelector = Object.entries(fields)
      .map(([field, value]) => `${field}=${escaped(value)}`)
      .join();
    return this.list(resource, { namespace, fieldSelector });
  }

  nodes(name: string): Promise<Node[] | undefined> {
    return this.where(KINDS.node, undefined, { 'metadata.name': name });
  }
}
