import type { ContainerRun } from '../../checks/result.js';
import type { Reader } from '../../checks/reader.js';
import type { Client } from '../../kube/api/client.js';
import type { Scope } from '../../kube/api/collection.js';
import { isHttpStatus } from '../../kube/api/errors.js';
import type { KubeObject } from '../../kube/objects.js';
import type { Query } from '../../kube/query.js';
import type { Resource } from '../../query/kinds.js';
import { formatSelector } from '../../query/selector.js';
import { messageOf } from '../../util/errors.js';
import { lastLines, LOG_LINES_READ, type LogAnswer } from './logs.js';

/** The server drops whatever comes after this many bytes. Our 200 lines always fit, since runtimes split at 16 KiB. */
const MAX_LOG_BYTES = 4 * 2 ** 20;

/** What an explanation reads from. No answer rests on it, so it need not be fresh. */
export interface Lookup extends Reader {
  /** It explains a wait that is still open. */
  readonly live: boolean;
  /** Something that this explanation has asked for is still being read. */
  readonly loading: boolean;
  log(crash: ContainerRun): LogAnswer | undefined;
  /** Asks for a live explanation to be made again after this time, even if nothing changes. */
  repeatIn?(ms: number): void;
}

export const keyOfQuery = (query: Query<Resource>): string =>
  JSON.stringify({ ...query, kind: `${query.kind.kind} ${query.kind.version}` });

/** A whole namespace's objects. Once that is read, other look-ups of the kind there need no request of their own. */
export const allIn = (kind: Resource, namespace?: string): Query<Resource> => ({ kind, namespace, isOneOfMany: true });

export function scopeOf({ kind, namespace, fieldSelector, metadataOnly, selector }: Query<Resource>): Scope {
  const scope = { resource: kind, fieldSelector, metadataOnly };
  // Across all namespaces, a label selector always goes to the server.
  if (namespace === '*') return { ...scope, labelSelector: selector && formatSelector(selector) };
  return { ...scope, namespace };
}

/**
 * Reads a kind that old servers have only at v1beta1, as they do budgets before 1.21 and certificate requests before
 * 1.19. They can't select on its fields either, so the caller may get more objects than it asked for.
 */
export function atServedVersion<T extends KubeObject>(reader: Reader, query: Query<Resource>): T[] {
  try {
    return reader.objects(query);
  } catch (error) {
    if (!isHttpStatus(error, 404)) throw error;
    return reader.objects({ ...query, kind: { ...query.kind, version: 'v1beta1' }, fieldSelector: undefined });
  }
}

/** The last lines of the run that crashed. It never rejects. */
export async function readLog(client: Client, crash: ContainerRun, signal: AbortSignal): Promise<LogAnswer> {
  const { name, namespace = '' } = crash.pod.metadata;
  const query = new URLSearchParams({
    container: crash.container,
    previous: String(crash.previous),
    tailLines: String(LOG_LINES_READ),
    limitBytes: String(MAX_LOG_BYTES),
  });
  const path = `/api/v1/namespaces/${encodeURIComponent(namespace)}/pods/${encodeURIComponent(name)}/log`;
  try {
    const { text } = await client.text({ path: `${path}?${String(query)}`, verb: 'get', signal });
    // The kubelet says this with a 200 once the container has been cleaned up.
    return text.startsWith('unable to retrieve container logs for ') ? 'unavailable' : lastLines(text);
  } catch (error) {
    if (!isHttpStatus(error, 403)) return 'unavailable';
    // The API server passes the kubelet's own refusal on.
    return messageOf(error).includes('resource=nodes') ? 'refused by the kubelet' : 'forbidden';
  }
}
