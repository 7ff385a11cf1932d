import { spawn } from 'node:child_process';
import { mkdtempSync, realpathSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { dispose } from './dispose.js';
import { NODE_TS } from './typescript.js';

let reaper;
let lastId = 0;

function tell(message) {
  if (!reaper) {
    const [node, ...args] = [...NODE_TS, join(import.meta.dirname, 'reaper.ts')];
    reaper = spawn(node, args, { detached: true, env: {}, stdio: ['pipe', 'ignore', 'ignore'] });
    reaper.unref();
    reaper.stdin.unref();
  }
  reaper.stdin.write(`${JSON.stringify(message)}\n`);
}

/** Has `item` (see `dispose`) removed when this process ends. Returns a function that removes it now instead. */
export function own(item) {
  const id = ++lastId;
  tell({ id, item });
  let disposed;
  return () => (disposed ??= dispose(item).then(() => tell({ id })));
}

/** Makes a directory that goes with `remove()`, or else when this process ends. Returns `{ dir, remove }`. */
export function tempDir(name = 'tmp') {
  const dir = realpathSync(mkdtempSync(join(tmpdir(), `untild-${name}-`)));
  return { dir, remove: own({ dir }) };
}

/**
 * Runs `start(defer)` and adds `stop()` to its result. The deferred steps run once, last first: at `stop()`, or at
 * once if `start` throws.
 */
export async function stoppable(start) {
  const steps = [];
  const unwind = async () => {
    const errors = [];
    for (const step of steps.reverse()) await (async () => step())().catch((error) => errors.push(error));
    if (errors.length > 0) throw errors[0];
  };
  let stopped;
  const stop = () => (stopped ??= unwind());
  try {
    return Object.assign(await start((step) => steps.push(step)), { stop });
  } catch (error) {
    await stop().catch(() => {});
    throw error;
  }
}
