import type { Cluster } from '../kube/cluster.js';
import type { KubeObject, Lease } from '../kube/objects.js';
import { Selection } from '../kube/selection/selection.js';
import { KINDS, NODE_LEASES } from '../query/kinds.js';
import { coalesce } from '../util/async.js';
import { UnavailableError } from '../util/errors.js';

/**
 * These settings make each read a single list. The field selector rules out a GET, which needs a second request if it
 * finds nothing. And `watchable: false` skips the list of versions, which for Leases would nearly always differ.
 */
const IN_ONE_REQUEST = {
  kind: { ...KINDS.lease, watchable: false },
  namespace: NODE_LEASES,
  fieldSelector: `metadata.namespace=${NODE_LEASES}`,
};

/** The Leases of a check's nodes. They are read beside the nodes and never watched, since each changes every 10 s. */
export class NodeLeases {
  /** Reads them again. If RBAC hides them, or the server has no Leases, it finds none. */
  readonly refresh = coalesce(() => this.read());
  private leases?: Map<string, KubeObject>;
  private reading?: Selection;
  /** The nodes whose Lease has been found since `takeFound` was last called. */
  private found: string[] = [];

  /** Without `names`, it reads those of all nodes. */
  constructor(
    private readonly cluster: Cluster,
    private readonly names?: string[],
  ) {}

  get(node: string): Lease | undefined {
    return this.leases?.get(`${NODE_LEASES}/${node}`) as Lease | undefined;
  }

  takeFound(): string[] {
    return this.found.splice(0);
  }

  close(): void {
    this.reading?.close();
  }

  private async read(): Promise<void> {
    const selection = new Selection(this.cluster, { ...IN_ONE_REQUEST, names: this.names }, () => {});
    this.reading = selection;
    try {
      await selection.refresh();
    } catch (error) {
      if (!(error instanceof UnavailableError && error.reason === 'Forbidden')) throw error;
    } finally {
      selection.close();
      this.reading = undefined;
    }
    for (const [key, { metadata }] of selection.objects) if (!this.leases?.has(key)) this.found.push(metadata.name);
    this.leases = selection.objects;
  }
}
