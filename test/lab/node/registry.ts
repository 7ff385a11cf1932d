import { writeFileSync } from 'node:fs';
import { createServer, request as passOn } from 'node:http';
import { join } from 'node:path';
import { pipeline } from 'node:stream';
import { request } from '../http.js';
import { listen } from '../ports.js';

const PORT = 5000;

/** The registry's address inside the sandbox. */
export const REGISTRY = `localhost:${PORT}`;

/** The full reference of an image in the lab's registry: `app` is `localhost:5000/app:latest`. */
export function imageName(name) {
  const path = name.replace(`${REGISTRY}/`, '');
  return `${REGISTRY}/${path}${path.includes(':') ? '' : ':latest'}`;
}

const repositoryOf = (image) => image.replace(`${REGISTRY}/`, '').replace(/[:@].*/, '');

/** Starts a real registry in the sandbox, behind a front that can hold back containerd's downloads. */
export async function startRegistry(sandbox) {
  const port = await sandbox.expose();
  const config = join(sandbox.dir, 'registry.json');
  const storage = { filesystem: { rootdirectory: join(sandbox.dir, 'registry') } };
  const http = { addr: `127.0.0.1:${port}`, relativeurls: true };
  writeFileSync(config, JSON.stringify({ version: '0.1', storage, http }));
  const registry = sandbox.start(['docker-registry', 'serve', config]);
  await registry.until(() => request(`http://127.0.0.1:${port}/v2/`), 'the registry to serve');

  const stalled = new Map();
  const front = createServer((incoming, response) => {
    const { method, url: path, headers } = incoming;
    const proceed = () => {
      const outgoing = passOn({ host: '127.0.0.1', port, method, path, headers, agent: false }, (upstream) =>
        pipeline(upstream, response.writeHead(upstream.statusCode, upstream.headers), () => {}),
      );
      incoming.pipe(outgoing.on('error', () => response.destroy()));
    };
    const held =
      headers['user-agent']?.startsWith('containerd/') && stalled.get(/^\/v2\/(.*)\/blobs\//.exec(path)?.[1]);
    if (held) held.push(proceed);
    else proceed();
  });
  const listening = await listen(front);
  await sandbox.admit(listening.port, PORT);

  return {
    /** Lets another sandbox pull from it, under the same name. */
    shareWith: (other) => other.admit(listening.port, PORT),
    /** containerd's pulls from the image's repository hang until `release`. Podman's and pushes go through. */
    stall(image) {
      if (!stalled.has(repositoryOf(image))) stalled.set(repositoryOf(image), []);
    },
    /** Lets the pulls of one image, or of all, go on. */
    release(image) {
      for (const repository of image ? [repositoryOf(image)] : [...stalled.keys()]) {
        for (const proceed of stalled.get(repository) ?? []) proceed();
        stalled.delete(repository);
      }
    },
    stop: listening.close,
  };
}
