import type { Crash } from '../checks/shared/pod-trouble.js';
import type { Filter } from '../kube/cache.js';
import type { Client } from '../kube/client.js';
import type { Scope } from '../kube/collection.js';
import { hasStatus } from '../kube/errors.js';
import type { KubeObject } from '../kube/objects.js';
import type { Resource } from '../query/kinds.js';
import { lastLines, LOG_LINES, type LogAnswer } from './logs.js';

/** The server cuts a log's end off at this. A runtime splits lines at 16 KiB, so the lines that we ask for stay under it. */
const MAX_LOG_BYTES = 512 * 1024;

/** Which objects an explanation wants to see. */
export interface LookupQuery extends Filter, Pick<Scope, 'fieldSelector' | 'metadataOnly'> {
  kind: Resource;
  /** Absent for all namespaces, and for kinds that have none. */
  namespace?: string;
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
  readonly live: boolean;
  /** Something that this explanation has asked for is still being read. */
  readonly loading: boolean;
  log(crash: Crash): LogAnswer | undefined;
}

export const keyOfQuery = (query: LookupQuery): string => JSON.stringify({ ...query, kind: query.kind.kind });

export function scopeOf({ kind, namespace, fieldSelector, metadataOnly }: LookupQuery): Scope {
  return { resource: kind, namespace, fieldSelector, metadataOnly };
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
    const { text } = await client.text({ path: `${path}?${String(query)}`, verb: 'get', signal });
    // The kubelet says this with a 200 once the container has been cleaned up.
    return text.startsWith('unable to retrieve container logs for ') ? 'unavailable' : lastLines(text);
  } catch (error) {
    return hasStatus(error, 403) ? 'forbidden' : 'unavailable';
  }
}
