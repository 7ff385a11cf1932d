import { accessSync, constants, statSync } from 'node:fs';
import { basename, resolve as absolute } from 'node:path';
import { lookupName, runtimeName, type ImageRef } from '../query/image.js';
import { distributions } from '../util/data.js';
import { UnavailableError, codeOf, messageOf } from '../util/errors.js';
import { turnInCrowd } from '../util/slices.js';
import { oneLine, own, quote } from '../util/text.js';
import type { RuntimeContents, Sandbox } from './cri.js';
import { getLocal } from './local-http.js';
import type { RuntimeStatus } from './runtime-status.js';
import { findUnit, isInUse, type Unit } from './systemd.js';

const TIMEOUT_MS = 5000;
const USUAL_SOCKETS = distributions.runtime_sockets;

/** The likeliest first. Only a kubelet uses CRI-O, a containerd may be Docker's, and cri-dockerd may be left over. */
const KUBELET_RUNTIMES = ['cri-o', 'containerd', 'cri-dockerd'];

/** These serve Docker's Engine API, and no CRI. */
const ENGINES = ['docker', 'podman'];

export interface Runtime {
  name: string;
  /** The first that exists is asked. */
  sockets: string[];
}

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
  const { status, text } = await getLocal({ socketPath, path: `/images/${image}/json` }, timeoutMs);
  if (status === 404) return [];
  if (status !== 200) throw new Error(`${status} ${text}`);
  const { RepoTags, RepoDigests } = JSON.parse(text) as Record<string, string[] | null | undefined>;
  return [...(RepoTags ?? []), ...(RepoDigests ?? [])];
}

async function engineStatus(socketPath: string): Promise<RuntimeStatus> {
  const { status, text } = await getLocal({ socketPath, path: '/_ping' }, TIMEOUT_MS);
  return { conditions: [{ type: 'RuntimeReady', isTrue: status === 200, message: `${status} ${text}` }] };
}

/** The `code` of its error is NO_SOCKET, NO_CRI, EACCES, or whatever else the call has failed with. */
async function ask<T>({ name, sockets }: Runtime, call: (socket: string) => Promise<T>): Promise<T> {
  await turnInCrowd();
  const fail = (message: string, code?: string): Error => Object.assign(new UnavailableError(message), { code });
  const socket = sockets.find(mayExist);
  if (!socket)
    throw fail(`${name} has no socket at ${sockets.join(' or ')}; name another with --runtime-socket`, 'NO_SOCKET');
  try {
    // gRPC gives the same code for a lack of rights as for a runtime that is down.
    accessSync(socket, constants.W_OK);
    return await call(socket);
  } catch (error) {
    throw fail(`cannot ask ${name} at ${socket}: ${oneLine(messageOf(error), 300)}`, codeOf(error));
  }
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

  named(name: string): Runtime {
    return { name, sockets: this.sockets[name]! };
  }

  /** The kubelet's runtime. Unless a flag names one, that is the one at the kubelet's `endpoint`, if it has one. */
  async find(endpoint: string | undefined, signal: AbortSignal): Promise<Runtime> {
    const given = KUBELET_RUNTIMES.filter((name) => this.sockets[name] !== USUAL_SOCKETS[name]);
    if (given.length === 0 && endpoint) {
      const file = basename(endpoint);
      const name = KUBELET_RUNTIMES.find((each) => basename(USUAL_SOCKETS[each]![0]!) === file);
      return { name: name ?? file, sockets: [endpoint] };
    }
    const candidates = (given.length > 0 ? given : KUBELET_RUNTIMES).map((name) => this.named(name));
    let installed: Runtime | undefined;
    for (const runtime of candidates) {
      if (runtime.sockets.some(mayExist))
        return (await this.isDockersOwn(runtime)) ? this.named('cri-dockerd') : runtime;
      // A runtime that has been stopped has removed its socket.
      const unit = await this.unitOf(runtime, signal);
      if (unit && isInUse(unit.properties)) return runtime;
      if (unit) installed ??= runtime;
    }
    return installed ?? this.named(given.at(-1) ?? 'containerd');
  }

  /** The unit that runs a runtime. An error counts as no unit, since the runtime's own answer matters more. */
  unitOf({ name }: Runtime, signal: AbortSignal): Promise<Unit | undefined> {
    return findUnit(own(distributions.runtime_units, name) ?? [], signal).catch(() => undefined);
  }

  status(runtime: Runtime): Promise<RuntimeStatus> {
    return ask(runtime, async (socket) => {
      if (ENGINES.includes(runtime.name)) return engineStatus(socket);
      return (await loadCri()).criStatus(socket, TIMEOUT_MS);
    });
  }

  /** The names under which a runtime has an image: none if it lacks it. */
  imageNames(runtime: Runtime, image: ImageRef, timeoutMs = TIMEOUT_MS): Promise<string[]> {
    return ask(runtime, async (socket) => {
      if (ENGINES.includes(runtime.name)) return engineImageNames(socket, lookupName(image), timeoutMs);
      return (await loadCri()).criImageNames(socket, lookupName(image), timeoutMs);
    });
  }

  /** The static pods in a runtime, and what it has of these images. */
  staticPods(runtime: Runtime, images: string[]): Promise<RuntimeContents> {
    return ask(runtime, async (socket) => (await loadCri()).criStaticPods(socket, images, TIMEOUT_MS));
  }

  sandboxes(runtime: Runtime, { withRuns = false } = {}): Promise<Sandbox[]> {
    return ask(runtime, async (socket) => (await loadCri()).criSandboxes(socket, withRuns, TIMEOUT_MS));
  }

  /** On a host with cri-dockerd, a containerd that serves no CRI or has no pods belongs to Docker. */
  private async isDockersOwn(runtime: Runtime): Promise<boolean> {
    if (runtime.name !== 'containerd' || !this.sockets['cri-dockerd']!.some(mayExist)) return false;
    return this.sandboxes(runtime).then(
      (sandboxes) => sandboxes.length === 0,
      (error) => codeOf(error) === 'NO_CRI',
    );
  }
}
