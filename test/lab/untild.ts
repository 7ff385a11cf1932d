import { writeFileSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { freshBuild } from './build.js';
import { tempDir } from './cleanup.js';
import { cleanEnvironment } from './environment.js';
import { request } from './http.js';
import { startProcess } from './processes.js';

/** The command that runs the service, built from the source as it is now. */
export const UNTILD = [process.execPath, await freshBuild()];

/** Writes a program that runs that command, for whatever looks for untild on a PATH. */
export function installUntild(path) {
  writeFileSync(path, `#!/bin/sh\nexec '${UNTILD.join("' '")}' "$@"\n`, { mode: 0o755 });
}

function parseLine(line) {
  try {
    return JSON.parse(line);
  } catch {
    return { raw: line };
  }
}

/**
 * Calls the service at `url`, which may be `unix:PATH`: `{ request, get, wait, check }`. Each takes the options of
 * `http.request`, such as `headers`, `signal`, `agent` and `ca`.
 */
export function untildClient(url) {
  const socketPath = /^unix:(.*)/.exec(url)?.[1];
  const send = (method, path, body, options) =>
    request((socketPath ? 'http://localhost' : url) + path, { method, body, socketPath, ...options });
  return {
    request: send,
    get: (path, options) => send('GET', path, undefined, options),
    wait: (check, params = {}, options) => send('POST', `/v1/wait/${check}`, params, options),
    check: (check, params = {}, options) => send('POST', `/v1/check/${check}`, params, options),
  };
}

/**
 * Starts the built service as a process of its own, with an empty home, and resolves once it listens. `kubeconfig`
 * becomes its KUBECONFIG, and `command` replaces `node dist/main.js`. In a `sandbox`, `url` works inside and outside.
 */
export async function startUntild({ kubeconfig, args = [], env, command = UNTILD, cwd, sandbox } = {}) {
  const home = tempDir('home');
  const listens = args.some((arg) => /^--listen(=|$)/.test(arg)) || env?.UNTILD_LISTEN;
  const listen = listens ? [] : ['--listen', `127.0.0.1:${(await sandbox?.expose()) ?? 0}`];
  // Outside a sandbox, the machine's own static pods stay out of sight.
  const noNode = sandbox ? {} : { UNTILD_STATIC_POD_DIR: `${home.dir}/manifests` };
  const service = startProcess([...command, ...listen, ...args], {
    cwd,
    prefix: sandbox?.prefix,
    env: cleanEnvironment({ HOME: home.dir, KUBECONFIG: kubeconfig, ...noNode, ...env }),
  });
  const logs = [];
  createInterface({ input: service.child.stderr }).on('line', (line) => logs.push(parseLine(line)));

  async function stop(signal = 'SIGTERM') {
    const code = await service.stop(signal);
    await home.remove();
    return code;
  }

  try {
    const { url } = await service.until(() => logs.find((line) => line.msg === 'listening'), 'untild to listen');
    return { url, pid: service.pid, home: home.dir, logs, exited: service.exited, ...untildClient(url), stop };
  } catch (error) {
    await stop('SIGKILL');
    throw error;
  }
}
