import { once } from 'node:events';
import { connect, createServer } from 'node:net';

const OPTIONS = { allowHalfOpen: true, noDelay: true };

/** Passes connections from one address to another, each `{ host, port }` or `{ path }`. Resolves to its `close`. */
export async function forward(from, to) {
  const callers = new Set();
  const server = createServer(OPTIONS, (caller) => {
    const target = connect({ ...to, ...OPTIONS });
    callers.add(caller);
    caller.on('error', () => {}).pipe(target);
    target.on('error', () => caller.destroy()).pipe(caller);
    caller.once('close', () => {
      callers.delete(caller);
      target.destroySoon();
    });
  });
  await once(server.listen(from), 'listening');
  return () => {
    server.close();
    for (const caller of callers) caller.destroy();
  };
}
