import { statSync } from 'node:fs';
import { get, type IncomingMessage } from 'node:http';
import { resolve as absolute } from 'node:path';
import { lookupName, runtimeName, type ImageRef } from '../query/image.js';
import { distributions } from '../util/data.js';
import { UnavailableError, codeOf, messageOf } from '../util/errors.js';
import { turnInCrowd } from '../util/slices.js';
import { readUpTo } from '../util/streams.js';
import { oneLine, quote, span } from '../util/text.js';
import type { RuntimeContents } from './cri.js';

const TIMEOUT_MS = 5000;
const MAX_REPLY_BYTES = 4 * 1024 * 1024;
const USUAL_SOCKETS = distributions.runtime_sockets;

/** The likeliest first. Only a kubelet uses CRI-O, a containerd may be Docker's, and cri-dockerd may be left over. */
const KUBELET_RUNTIMES = ['cri-o', 'containerd', 'cri-dockerd'];

/** gRPC is slow to load, and most hosts never need it. */
const loadCri = (): Promise<typeof import('./cri.js')> => import('./cri.js');

/** A socket in a folder that untild may not read counts as present, so that the user gets the permission error. */
function mayExist(path: string): boolean {
  try {
    return Boolean(statSync(path));
  } catch (error) {
    return codeOf(error) === 'EACCES';
  }
}

async function engineImageNames(socketPath: string, image: string, timeoutMs: number): Promise<string[]> {
  // A parsed reference has only characters that are safe in a path.
  const options = { socketPath, path: `/images/${image}/json`, agent: false, signal: AbortSignal.timeout(timeoutMs) };
  const response = await new Promise<IncomingMessage>((resolve, reject) => get(options, resolve).on('error', reject));
  const text = (await readUpTo(response, MAX_REPLY_BYTES)).bytes.toString();
  if (response.statusCode === 404) return [];
  if (response.statusCode !== 200) throw new Error(`${response.statusCode} ${text}`);
  const { RepoTags, RepoDigests } = JSON.parse(text) as Record<string, string[] | null | undefined>;
  return [...(RepoTags ?? []), ...(RepoDigests ?? [])];
}

/** The container runtimes of this host, each asked on its own socket. */
export class Runtimes {
  /** The runtimes that store images. cri-dockerd only passes on Docker's. */
  readonly names = Object.keys(USUAL_SOCKETS).filter((name) => name !== 'cri-dockerd');
  private readonly sockets = { ...USUAL_SOCKETS };

  /** Each override is NAME=PATH. */
  constructor(overrides: string[]) {
    for (const override of overrides) {
      const [, name = '', path] = /^([^=]+)=(?:unix:\/\/)?(.+)$/.exec(override) ?? [];
      if (!path || !Object.hasOwn(USUAL_SOCKETS, runtimeName(name))) {
        throw new Error(`${quote(override)} is not NAME=PATH with one of ${Object.keys(USUAL_SOCKETS).join(', ')}`);
      }
      this.sockets[runtimeName(name)] = [absolute(path)];
    }
  }

  /** The names under which a runtime has an image: none if it lacks it. */
  imageNames(runtime: string, image: ImageRef, timeoutMs = TIMEOUT_MS): Promise<string[]> {
    return this.ask(runtime, timeoutMs, async (socket) => {
      if (runtime === 'docker' || runtime === 'podman') return engineImageNames(socket, lookupName(image), timeoutMs);
      return (await loadCri()).criImageNames(socket, lookupName(image), timeoutMs);
    });
  }

  /** The static pods in the kubelet's runtime, and what it has of these images. */
  async staticPods(images: string[]): Promise<RuntimeContents> {
    const named = KUBELET_RUNTIMES.filter((name) => this.sockets[name] !== USUAL_SOCKETS[name]);
    const present = (named.length > 0 ? named : KUBELET_RUNTIMES).filter((name) => this.sockets[name]!.some(mayExist));
    const read = (runtime: string): Promise<RuntimeContents> =>
      this.ask(runtime, TIMEOUT_MS, async (socket) => (await loadCri()).criStaticPods(socket, images, TIMEOUT_MS));
    const [runtime = named.at(-1) ?? 'containerd'] = present;
    if (runtime !== 'containerd' || !present.includes('cri-dockerd')) return read(runtime);

    // If this containerd serves no CRI or has no pods, it is Docker's own, and the kubelet uses cri-dockerd.
    const found = await read(runtime).catch((error: Error) => {
      if (codeOf(error.cause) !== 'NO_CRI') throw error;
    });
    return found?.sandboxes.length ? found : read('cri-dockerd');
  }

  private async ask<T>(runtime: string, timeoutMs: number, call: (socket: string) => Promise<T>): Promise<T> {
    await turnInCrowd();
    const paths = this.sockets[runtime]!;
    const socket = paths.find(mayExist);
    if (!socket)
      throw new UnavailableError(
        `${runtime} has no socket at ${paths.join(' or ')}; name another with --runtime-socket`,
      );
    try {
      return await call(socket);
    } catch (error) {
      const why = codeOf(error) === 'ABORT_ERR' ? `no answer in ${span(timeoutMs)}` : oneLine(messageOf(error), 300);
      throw Object.assign(new UnavailableError(`cannot ask ${runtime} at ${socket}: ${why}`), { cause: error });
    }
  }
}
