import type { Crash } from '../checks/shared/pod-trouble.js';
import type { Client } from '../kube/client.js';
import { Collection, fieldEquals } from '../kube/collection.js';
import { hasStatus } from '../kube/errors.js';
import type { KubeObject } from '../kube/objects.js';
import type { Resource } from '../query/kinds.js';
import { formatSelector, type Selector } from '../query/selector.js';
import { join } from '../util/text.js';
import { lastLines, LOG_LINES, type LogAnswer } from './logs.js';

/** How long a reply waits for its causes. */
const BUDGET_MS = 850;
const MAX_OBJECTS = 500;
const MAX_NAMES = 5000;
/** The server cuts a log's end off at this. A runtime splits lines at 16 KiB, so the lines that we ask for stay under it. */
const MAX_LOG_BYTES = 512 * 1024;

export interface LookupQuery {
  kind: Resource;
  namespace?: string;
  names?: string[];
  selector?: Selector;
  /** For pods: the node that they are on. */
  nodes?: [string];
  /** For events: the name of the object that they are about. */
  about?: [string];
  fieldSelector?: string;
  metadataOnly?: boolean;
}

export interface Reader {
  /** Undefined if they have not been read yet or can't be, which is not the same as none. */
  objects<T extends KubeObject>(query: LookupQuery): T[] | undefined;
}

/**
 * What an explanation reads from. It answers at once with what it has, and starts reading what it lacks. The
 * explanation is then made again, so the code that finds causes is plain functions that never wait.
 */
export interface Lookup extends Reader {
  /** It explains a wait that is still open. */
  live: boolean;
  /** Something that this explanation has asked for is still being read. */
  loading: boolean;
  log(crash: Crash): LogAnswer | undefined;
}

/** One page of the objects that a query chooses. */
async function readObjects(client: Client, query: LookupQuery, signal: AbortSignal): Promise<KubeObject[]> {
  const { kind, namespace, names, selector = [], nodes, about, metadataOnly } = query;
  const fieldSelector = join(
    ',',
    query.fieldSelector,
    names?.length === 1 && fieldEquals('metadata.name', names[0]!),
    nodes && fieldEquals('spec.nodeName', nodes[0]),
    about && fieldEquals('involvedObject.name', about[0]),
  );
  const collection = new Collection(client, {
    resource: kind,
    namespace,
    labelSelector: formatSelector(selector) || undefined,
    fieldSelector: fieldSelector || undefined,
  });
  const objects = await collection.sample(metadataOnly ? MAX_NAMES : MAX_OBJECTS, signal, metadataOnly);
  return objects.filter(({ metadata }) => names?.includes(metadata.name) ?? true);
}

/** The last lines of the run that crashed. It never rejects. */
export async function readLog(client: Client, crash: Crash, signal: AbortSignal): Promise<LogAnswer> {
  const { name, namespace = '' } = crash.pod.metadata;
  const query = new URLSearchParams({
    container: crash.container,
    previous: String(crash.previous),
    tailLines: String(LOG_LINES),
    limitBytes: String(MAX_LOG_BYTES),
  });
  const path = `/api/v1/namespaces/${encodeURIComponent(namespace)}/pods/${encodeURIComponent(name)}/log`;
  try {
    const { text } = await client.text({ path: `${path}?${String(query)}`, verb: 'get', subject: 'pods/log', signal });
    // The kubelet says this with a 200 once the container has been cleaned up.
    return text.startsWith('unable to retrieve container logs for ') ? 'unavailable' : lastLines(text);
  } catch (error) {
    return hasStatus(error, 403) ? 'forbidden' : 'unavailable';
  }
}

/** The reads for one reply. Each is made once, and one that fails or is late finds nothing. */
export class ReplyLookup {
  private readonly signal = AbortSignal.timeout(BUDGET_MS);
  private readonly reads = new Map<string, { answer?: unknown; done: boolean; ended: Promise<void> }>();
  private readonly timeUp = new Promise((resolve) => this.signal.addEventListener('abort', resolve));

  constructor(private readonly client: Client) {}

  /** Repeats an explanation as its reads come in, until it has them all or time is up. */
  async complete<T>(explain: (lookup: Lookup) => T): Promise<T> {
    for (;;) {
      const awaited: Promise<void>[] = [];
      const explained = explain(this.lookupThatNotes(awaited));
      if (awaited.length === 0) return explained;
      await Promise.race([...awaited, this.timeUp]);
    }
  }

  private lookupThatNotes(awaited: Promise<void>[]): Lookup {
    const once = <T>(key: string, read: () => Promise<T>): T | undefined => {
      const { answer, done, ended } = this.reads.get(key) ?? this.start(key, read);
      if (!done && !this.signal.aborted) awaited.push(ended);
      return answer as T | undefined;
    };
    return {
      live: false,
      get loading() {
        return awaited.length > 0;
      },
      objects: <T>(query: LookupQuery) =>
        once(JSON.stringify(query), () => readObjects(this.client, query, this.signal)) as T[] | undefined,
      log: (crash) => once(crash.id, () => readLog(this.client, crash, this.signal)),
    };
  }

  private start(key: string, read: () => Promise<unknown>): { answer?: unknown; done: boolean; ended: Promise<void> } {
    const finish = (answer?: unknown): void => void Object.assign(entry, { answer, done: true });
    const entry = { done: false, ended: read().then(finish, () => finish()) };
    this.reads.set(key, entry);
    return entry;
  }
}
