import { writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { debianUnpack } from '../debian.js';

/** Where Docker Engine listens inside the sandbox. */
const DOCKER_SOCKET = '/run/docker.sock';

/** Docker only stores images here, so it needs no network of its own. */
const IMAGES_ONLY = [
  '--storage-driver=vfs',
  '--bridge=none',
  '--iptables=false',
  '--ip-forward=false',
  '--ip-masq=false',
];

/**
 * Starts Debian's Docker Engine in the sandbox. As on a real host, it uses the containerd that runs there already,
 * under a namespace of its own. Resolves to `{ docker(args), stop }`.
 */
export async function startDocker(sandbox) {
  const root = await debianUnpack('docker.io');
  const PATH = [join(root, 'usr/bin'), join(root, 'usr/sbin'), process.env.PATH].join(delimiter);
  const env = { PATH, DOCKER_CONFIG: join(sandbox.dir, 'docker-client') };
  const config = join(sandbox.dir, 'docker.json');
  writeFileSync(config, '{}');
  const host = `--host=unix://${DOCKER_SOCKET}`;
  const places = [`--config-file=${config}`, `--data-root=${join(sandbox.dir, 'docker')}`, '--exec-root=/run/docker'];
  const daemon = sandbox.start(['dockerd', host, ...places, ...IMAGES_ONLY], { env });
  await daemon.until(() => daemon.output().includes('API listen on'), 'Docker Engine to listen');
  return { docker: (args) => sandbox.run(['docker', host, ...args], { env }), stop: () => daemon.stop() };
}
