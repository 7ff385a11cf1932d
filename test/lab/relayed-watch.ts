import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';

const HALF_A_LINE = '{"type":"MODIFIED","object":{"kind":"Node","apiVersion":"v1","metadata":{"na';

/** One open watch, passed on line by line so that faults fall between events. `lag()` is the delay now in force. */
export function relayWatch(upstream, response, lag) {
  let muted = false;
  let queue = Promise.resolve();
  const later = (step) => {
    const due = performance.now() + lag();
    queue = queue.then(async () => {
      // Sleeping in slices lets a lag that is lifted release what it held.
      while (lag() > 0 && performance.now() < due && !response.destroyed)
        await sleep(Math.min(10, due - performance.now()));
      if (!muted) step();
    });
  };
  const write = (text, done) => !response.writableEnded && response.write(text, done);

  createInterface({ input: upstream })
    .on('line', (line) => later(() => write(`${line}\n`)))
    .on('error', () => {});
  upstream.on('close', () => later(() => (upstream.complete ? response.end() : response.destroy())));

  return {
    mute: () => (muted = true),
    inject: (line) => write(`${line}\n`),
    cut({ midLine, clean }) {
      muted = true;
      const close = () => (clean ? response.end() : response.destroy());
      if (midLine) write(HALF_A_LINE, close);
      else close();
    },
  };
}
