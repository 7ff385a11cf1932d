import { createHash } from 'node:crypto';
import { now } from '../util/async.js';
import { CLOSED, UnavailableError } from '../util/errors.js';
import { Client } from './api/client.js';
import type { Kubeconfig } from './config/config.js';
import type { KubeContext } from './config/context.js';
import { Discovery } from './api/discovery.js';
import { isHttpStatus } from './api/errors.js';
import { Informers } from './watch/informers.js';
import type { Transport } from './connection/transport.js';

const KUBECONFIG_POLL_MS = 500;
/** If no wait has asked a failed server for this long, untild asks it, so that its return is noticed. */
const RECHECK_MS = 2500;

/** Everything that is known of one server under one set of credentials. It is dropped whole when either changes. */
export interface Connection {
  context: KubeContext;
  /** A digest of the server's address and CA. With the same ones it is taken for the same cluster. */
  identity: string;
  client: Client;
  discovery: Discovery;
  informers: Informers;
  signal: AbortSignal;
}

/** A context, as /v1/waits shows it. */
export interface ClusterStatus {
  context: string;
  server?: string;
  /** `idle`: nothing is being watched, and nothing is known to be wrong. */
  state: 'watching' | 'idle' | 'blind';
  watches: number;
  problem?: string;
}

export interface ClusterOptions {
  kubeconfig: Pick<Kubeconfig, 'currentContext' | 'context'>;
  connect(this: void, context: KubeContext): Transport;
  onRequest(this: void, verb: string): void;
}

/** One context of the kubeconfig, through all the changes of its files. */
export class Cluster {
  private static count = 0;
  /** Tells clusters apart, even before they have names. */
  readonly id = ++Cluster.count;
  private current?: { connection: Connection; closing: AbortController };

  /** With no name, it becomes the first current context that the kubeconfig shows. */
  constructor(
    private readonly options: ClusterOptions,
    public name?: string,
  ) {}

  /** The connection for the kubeconfig as it is at this instant. Throws while there is none. */
  connect(): Connection {
    const { kubeconfig } = this.options;
    let context: KubeContext;
    try {
      this.name ??= kubeconfig.currentContext();
      context = kubeconfig.context(this.name);
    } catch (error) {
      this.disconnect();
      throw error;
    }
    if (context === this.current?.connection.context) return this.current.connection;
    this.disconnect();
    return this.open(context);
  }

  tryConnect(): Connection | undefined {
    try {
      return this.connect();
    } catch (error) {
      if (error instanceof UnavailableError) return undefined;
      throw error;
    }
  }

  /** As `tryConnect`, without a look at the kubeconfig's files. It may be half a second late to see them change. */
  latestConnection(): Connection | undefined {
    return this.current?.connection ?? this.tryConnect();
  }

  /** Drops the connection if the kubeconfig has changed. With `recheck`, also asks a failed server whether it is back. */
  checkUp(recheck: boolean): void {
    const client = this.current && this.tryConnect()?.client;
    if (!recheck || !client?.problem || now() - client.lastCallAt < RECHECK_MS) return;
    // The client takes note of the result.
    client.text({ path: '/version', verb: 'get' }).catch(() => {});
  }

  status(): ClusterStatus {
    try {
      const { context, client, informers } = this.connect();
      const { watching } = informers;
      // A 403 or a 404 is about one wait's rights or kind, and says nothing about the cluster.
      const failing = watching.find(({ error }) => error && !isHttpStatus(error, 403, 404));
      const problem = failing?.error?.message ?? client.problem;
      const state = problem ? 'blind' : watching.length > 0 ? 'watching' : 'idle';
      return { context: context.name, server: context.server, state, watches: watching.length, problem };
    } catch (error) {
      if (!(error instanceof UnavailableError)) throw error;
      return { context: this.name ?? 'default', state: 'blind', watches: 0, problem: error.message };
    }
  }

  private open(context: KubeContext): Connection {
    const closing = new AbortController();
    const transport = this.options.connect(context);
    const client = new Client(transport, this.options.onRequest);
    const informers = new Informers(client);
    const { signal } = closing;
    signal.addEventListener('abort', () => {
      informers.close();
      transport.close();
    });
    const identity = createHash('sha256').update(`${context.server}\n${context.ca}`).digest('base64').slice(0, 16);
    const connection = {
      context,
      identity,
      client,
      discovery: new Discovery(client, context.server),
      informers,
      signal,
    };
    this.current = { connection, closing };
    return connection;
  }

  private disconnect(): void {
    const old = this.current;
    this.current = undefined;
    old?.closing.abort(CLOSED);
  }
}

/** The contexts that callers may use. */
export class Clusters {
  private readonly clusters: Cluster[];
  /** The cluster that `default` gave last. */
  private latest?: Cluster;

  /** The first of `allowed` is the default. With none, callers get the kubeconfig's current context. */
  constructor(
    private readonly options: ClusterOptions,
    private readonly allowed?: string[],
  ) {
    this.clusters = [...new Set(allowed)].map((name) => new Cluster(options, name));
    setInterval(() => this.checkUp(), KUBECONFIG_POLL_MS).unref();
  }

  /** The cluster for a new wait, which stays on it whatever becomes the current context later. */
  default(): Cluster {
    if (this.allowed) return this.clusters[0]!;
    let name: string | undefined;
    try {
      name = this.options.kubeconfig.currentContext();
    } catch (error) {
      if (!(error instanceof UnavailableError)) throw error;
    }
    let cluster = this.clusters.find((each) => each.name === name);
    if (!cluster) {
      cluster = new Cluster(this.options, name);
      this.clusters.push(cluster);
    }
    this.latest = cluster;
    return cluster;
  }

  /** Undefined if callers may not use that context. */
  named(name: string): Cluster | undefined {
    const usable = this.allowed ? this.clusters : [this.default()];
    return usable.find((cluster) => cluster.name === name);
  }

  /** The contexts that callers may use, and any earlier current context that is still being watched. */
  statuses(): ClusterStatus[] {
    if (this.allowed) return this.clusters.map((cluster) => cluster.status());
    const current = this.default();
    const earlier = this.clusters.filter((cluster) => cluster !== current).map((cluster) => cluster.status());
    return [current.status(), ...earlier.filter(({ watches }) => watches > 0)];
  }

  /** Runs on a timer, since idle waits make no requests. It does not ask the server of an earlier current context. */
  private checkUp(): void {
    for (const cluster of this.clusters) cluster.checkUp(this.allowed !== undefined || cluster === this.latest);
  }
}
