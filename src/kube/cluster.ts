import { UnavailableError } from '../util/errors.js';
import { Client } from './client.js';
import { Collection, type Scope } from './collection.js';
import { Discovery } from './discovery.js';
import { Feed } from './feed.js';
import type { Kubeconfig, KubeContext } from './config.js';

/** A watch outlives its last wait by this long: a playbook's next task often wants the same one. */
const LINGER_MS = 5000;
const KUBECONFIG_POLL_MS = 500;

/** Everything that is known of one server under one set of credentials. It is dropped whole when either changes. */
export class Session {
  readonly client: Client;
  readonly discovery: Discovery;
  readonly feeds = new Map<string, { feed: Feed; holders: number; linger?: NodeJS.Timeout }>();
  /** Told when the session ends. */
  readonly dependents = new Set<(why: UnavailableError) => void>();

  constructor(
    readonly target: KubeContext,
    onRequest: (verb: string) => void,
  ) {
    this.client = new Client(target, onRequest);
    this.discovery = new Discovery(this.client);
  }

  /** The shared feed of a scope, until `release` is called. */
  hold(scope: Scope): { feed: Feed; release: () => void } {
    const { resource, namespace, labelSelector, fieldSelector } = scope;
    const key = [resource.group, resource.version, resource.plural, namespace, labelSelector, fieldSelector].join('\n');
    const held = this.feeds.get(key) ?? { feed: new Feed(new Collection(this.client, scope)), holders: 0 };
    this.feeds.set(key, held);
    held.holders++;
    clearTimeout(held.linger);
    const drop = (): void => {
      this.feeds.delete(key);
      held.feed.close();
    };
    const release = (): void => {
      if (--held.holders > 0) return;
      if (held.feed.valid && !held.feed.blind) held.linger = setTimeout(drop, LINGER_MS).unref();
      else drop();
    };
    return { feed: held.feed, release };
  }

  close(why: UnavailableError): void {
    for (const { feed } of this.feeds.values()) feed.close();
    this.client.close();
    for (const dependent of [...this.dependents]) dependent(why);
  }
}

export interface Connection {
  context: string;
  server?: string;
  /** `idle`: nothing is being watched, and nothing is known to be wrong. */
  state: 'watching' | 'idle' | 'blind';
  watches: number;
  problem?: string;
}

/** One context of the kubeconfig, through all the changes of its files. */
export class Cluster {
  private live?: Session;

  constructor(
    private readonly kubeconfig: Pick<Kubeconfig, 'context' | 'currentContext'>,
    private readonly name: string | undefined,
    private readonly onRequest: (verb: string) => void,
  ) {
    setInterval(() => this.live && this.current(), KUBECONFIG_POLL_MS).unref();
  }

  /** The session for the kubeconfig as it is at this instant. */
  session(): Session {
    const session = this.current();
    if (session instanceof UnavailableError) throw session;
    return session;
  }

  connection(): Connection {
    const session = this.current();
    const context = this.name ?? 'default';
    if (session instanceof UnavailableError) return { context, state: 'blind', watches: 0, problem: session.message };
    const feeds = [...session.feeds.values()].map(({ feed }) => feed).filter(({ following }) => following);
    const problem = feeds.find(({ blind }) => blind)?.blind?.message ?? session.client.problem;
    const state = problem ? 'blind' : feeds.length > 0 ? 'watching' : 'idle';
    return { context: session.target.name, server: session.target.server, state, watches: feeds.length, problem };
  }

  private current(): Session | UnavailableError {
    let target: KubeContext | UnavailableError;
    try {
      target = this.kubeconfig.context(this.name ?? this.kubeconfig.currentContext());
    } catch (error) {
      target = error as UnavailableError;
    }
    const old = this.live;
    if (old?.target === target) return old;
    this.live = target instanceof UnavailableError ? undefined : new Session(target, this.onRequest);
    old?.close(target instanceof UnavailableError ? target : new UnavailableError('the kubeconfig has changed'));
    return this.live ?? (target as UnavailableError);
  }
}
