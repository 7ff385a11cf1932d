import { apiRoot } from '../../query/kinds.js';
import type { Call, Client } from './client.js';
import { ApiError, isHttpStatus } from './errors.js';

export interface Health {
  path: string;
  ok: boolean;
  /** The sub-checks that fail. */
  failing: string[];
}

async function ask(client: Client, path: string, signal?: AbortSignal): Promise<Health> {
  const call: Call = { path: `${path}?verbose`, verb: 'get', subject: path, accept: '*/*', tolerate: [500], signal };
  const { status, text } = await client.text(call);
  const failing = [...text.matchAll(/^\[-\](\S+)/gm)].map(([, name]) => name!);
  // A load balancer's or a login page's 200 is not the API server's.
  return { path, failing, ok: status === 200 && /(^ok|check passed)\s*$/.test(text) };
}

/** `/readyz`, or `/healthz` on a server that is too old to have it or to allow it. */
export async function readHealth(client: Client, signal?: AbortSignal): Promise<Health> {
  try {
    return await ask(client, '/readyz', signal);
  } catch (error) {
    if (!isHttpStatus(error, 403, 404)) throw error;
    // A starting server refuses both for a moment, and then /healthz may pass before /readyz does.
    const health = await ask(client, '/healthz', signal);
    return isHttpStatus(error, 403) ? ask(client, '/readyz', signal).catch(() => health) : health;
  }
}

/** Why a group-version is not served, or undefined if it is. */
export async function readGroup(client: Client, apiVersion: string, signal?: AbortSignal): Promise<string | undefined> {
  try {
    const path = apiRoot(apiVersion);
    const { resources } = await client.json<{ resources?: unknown[] }>({ path, verb: 'get', signal });
    return resources?.length ? undefined : 'it lists no kinds';
  } catch (error) {
    if (error instanceof ApiError && !error.refused) return error.message;
    throw error;
  }
}
