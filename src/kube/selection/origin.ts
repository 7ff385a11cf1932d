import type { KubeObject } from '../objects.js';

/**
 * The cluster on which a wait began. A context may get a new address or CA during an install and still be that
 * cluster, or it may now be another one, where everything looks deleted. Seeing an object's UID again tells which.
 */
export class Origin {
  /** What the wait had seen before its context changed. It is set for as long as the cluster is in doubt. */
  private uidsBefore?: Set<string | undefined>;

  /** `identity` is the connection's, or undefined while there is no kubeconfig. */
  constructor(private identity: string | undefined) {}

  get mayHaveChanged(): boolean {
    return this.uidsBefore !== undefined;
  }

  /** Takes note of a first read through a connection, with the objects from before it and after it. */
  update(identity: string, before: Map<string, KubeObject>, after: Map<string, KubeObject>): void {
    this.identity ??= identity;
    if (identity !== this.identity) {
      const uids = (this.uidsBefore ??= new Set([...before.values()].map(({ metadata }) => metadata.uid)));
      const isSameCluster = [...after.values()].some(({ metadata }) => metadata.uid && uids.has(metadata.uid));
      if (!isSameCluster) return;
    }
    this.identity = identity;
    this.uidsBefore = undefined;
  }
}
