import {
  appendFileSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  copyFileSync,
  cpSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { which } from '../cache.js';
import { cleanEnvironment } from '../environment.js';
import { mustRun } from '../processes.js';
import { imageName, REGISTRY } from './registry.js';

/** Where Podman's API listens inside the sandbox. */
export const PODMAN_SOCKET = '/run/podman/podman.sock';

const DOCKERFILE = 'FROM scratch\nCOPY root /\nENV PATH=/bin\nCMD ["sleep", "1000000"]\n';

async function writeBuildContext(dir, image) {
  const bin = join(dir, 'root/bin');
  mkdirSync(bin, { recursive: true });
  mkdirSync(join(dir, 'root/tmp'));
  copyFileSync(which('busybox'), join(bin, 'busybox'));
  const applets = (await mustRun(['busybox', '--list'])).trim().split('\n');
  for (const applet of applets) if (applet !== 'busybox') symlinkSync('busybox', join(bin, applet));
  writeFileSync(join(dir, 'root/image-name'), image);
  writeFileSync(join(dir, 'Dockerfile'), DOCKERFILE);
}

/** buildah and Podman in the sandbox, each with a store of its own. Starts Podman's API. */
export async function startImageTools(sandbox) {
  const home = join(sandbox.dir, 'home');
  mkdirSync(home);
  const registries = join(home, 'registries.conf');
  writeFileSync(registries, `[[registry]]\nlocation = "${REGISTRY}"\ninsecure = true\n`);
  const env = { HOME: home, TMPDIR: home, BUILDAH_ISOLATION: 'chroot', CONTAINERS_REGISTRIES_CONF: registries };
  const tool = (name) => [
    name,
    `--root=${join(sandbox.dir, name)}`,
    `--runroot=/run/${name}-store`,
    '--storage-driver=vfs',
  ];
  const buildah = tool('buildah');
  const podman = [...tool('podman'), '--cgroup-manager=cgroupfs', '--events-backend=file'];
  const must = (argv) => mustRun(argv, { env: cleanEnvironment(env), prefix: sandbox.prefix });
  const runner = (command) => (args, options) =>
    sandbox.run([...command, ...args], { ...options, env: { ...env, ...options?.env } });

  mkdirSync(sandbox.outsidePath('/run/podman'));
  const service = sandbox.start([...podman, 'system', 'service', '--time=0', `unix://${PODMAN_SOCKET}`], { env });
  await service.until(() => existsSync(sandbox.outsidePath(PODMAN_SOCKET)), "Podman's API to listen");

  return {
    buildah: runner(buildah),
    podman: runner(podman),
    /**
     * Pushes a busybox image that sleeps, with a layer that no other name has. `files` maps paths in the image to files
     * of the machine. Resolves to its full reference.
     */
    async pushImage(name, { files = {}, entrypoint } = {}) {
      const image = imageName(name);
      const context = mkdtempSync(join(home, 'context-'));
      await writeBuildContext(context, image);
      for (const [path, source] of Object.entries(files))
        cpSync(source, join(context, 'root', path), { dereference: true });
      if (entrypoint) appendFileSync(join(context, 'Dockerfile'), `ENTRYPOINT ["${entrypoint}"]\n`);
      await must([...buildah, 'build', '--tag', image, context]);
      await must([...buildah, 'push', image]);
      return image;
    },
    async podmanPull(image) {
      await must([...podman, 'pull', imageName(image)]);
    },
  };
}
