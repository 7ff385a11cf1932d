import net from 'node:net';
import { listen } from './ports.js';
import { splice } from './proxies.js';

/**
 * A TCP balancer that gives connections to `ports` in turn, and checks no health: the worst that a client can meet
 * just after a server has failed. `connections(port)` counts those that are open to one of them.
 */
export async function startBalancer(ports) {
  const open = new Map();
  let turn = 0;
  const server = net.createServer({ noDelay: true }, (socket) => {
    const port = ports[turn++ % ports.length];
    open.set(socket, port);
    socket.once('close', () => open.delete(socket));
    splice(socket, net.connect({ host: '127.0.0.1', port, noDelay: true }));
  });
  const { port, close } = await listen(server);
  return {
    server: `https://127.0.0.1:${port}`,
    connections: (backend) => [...open.values()].filter((each) => each === backend).length,
    /** Gives the next connection to this port. */
    next: (backend) => (turn = ports.indexOf(backend)),
    stop: close,
  };
}
