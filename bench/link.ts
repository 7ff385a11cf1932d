import { connect, createServer } from 'node:net';
import { listen } from '../test/lab/ports.js';

/**
 * A TCP relay to the API server that counts bytes, and with `roundTripMs` puts it far away. TLS and HTTP/2 pass
 * through as they are. Gives `{ kubeconfig, bytesRead, stop }`.
 */
export async function startLink(cluster, roundTripMs = 0) {
  let bytes = 0;
  const later = (action) => (roundTripMs > 0 ? setTimeout(action, roundTripMs / 2) : action());
  function pass(from, to) {
    from.on('data', (chunk) => later(() => to.write(chunk)));
    from.on('error', () => {}).on('close', () => later(() => to.destroy()));
  }
  const server = createServer({ noDelay: true }, (caller) => {
    const upstream = connect({ host: '127.0.0.1', port: cluster.port, noDelay: true });
    upstream.on('data', (chunk) => (bytes += chunk.length));
    pass(caller, upstream);
    pass(upstream, caller);
  });
  const { port, close } = await listen(server);
  return {
    kubeconfig: cluster.writeKubeconfig({ server: `https://127.0.0.1:${port}` }),
    bytesRead: () => bytes,
    stop: close,
  };
}
