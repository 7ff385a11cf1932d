import { join } from 'node:path';
import { freePort } from '../ports.js';
import { startProcess } from '../processes.js';
import { forward } from './forward.js';
import { NODE_TS } from '../typescript.js';

const loopback = (port) => ({ host: '127.0.0.1', port });

/** Joins loopback ports inside and outside a sandbox, over Unix sockets in `dir`. */
export function startBridge({ dir, prefix }) {
  const forwarder = startProcess([...NODE_TS, join(import.meta.dirname, 'forwarder.ts')], { prefix });
  const closers = [];
  let lastId = 0;

  async function forwardInside(from, to) {
    const id = ++lastId;
    forwarder.child.stdin.write(`${JSON.stringify({ id, from, to })}\n`);
    await forwarder.until(() => forwarder.output().includes(`[${id}]`), 'the bridge to listen');
  }

  return {
    forwardInside,
    /** Makes an inside port, by default a new one, reachable outside under the same number. Resolves to it. */
    async expose(port) {
      port ??= await freePort();
      const socket = { path: join(dir, `in-${port}.sock`) };
      await forwardInside(socket, loopback(port));
      closers.push(await forward(loopback(port), socket));
      return port;
    },
    /** Makes an outside port reachable inside, under the same number or as `insidePort`. */
    async admit(port, insidePort = port) {
      const socket = { path: join(dir, `out-${insidePort}.sock`) };
      closers.push(await forward(socket, loopback(port)));
      await forwardInside(loopback(insidePort), socket);
    },
    async stop() {
      for (const close of closers) close();
      await forwarder.stop();
    },
  };
}
