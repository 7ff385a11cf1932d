import { chmodSync, cpSync, mkdirSync, readdirSync, realpathSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { which } from '../lab/cache.js';
import { mustRun } from '../lab/processes.js';
import { nodeLts } from '../lab/programs.js';
import { copyCheckout } from '../package/checkout.js';

/** Copies a program to `path` under `root`, with the libraries that it loads. Those in `prefix` go to /usr/local. */
async function copyProgram(program, root, prefix) {
  const libraries = (await mustRun(['ldd', program])).match(/\/\S+(?= \()/g);
  for (const file of [program, ...libraries]) {
    const path = file.startsWith(`${prefix}/`) ? join('/usr/local', relative(prefix, file)) : file;
    cpSync(realpathSync(file), join(root, path));
  }
}

/** Adds Node LTS with npm to the lab's busybox, laid out as in Node's own images. */
async function addNode(root) {
  const node = await nodeLts();
  const prefix = dirname(dirname(node));
  await copyProgram(node, root, prefix);
  cpSync(join(prefix, 'lib/node_modules/npm'), join(root, 'usr/local/lib/node_modules/npm'), { recursive: true });
  symlinkSync('../lib/node_modules/npm/bin/npm-cli.js', join(root, 'usr/local/bin/npm'));
  mkdirSync(join(root, 'usr/bin'), { recursive: true });
  symlinkSync('/bin/env', join(root, 'usr/bin/env'));
}

/**
 * Builds the project's own Dockerfile in the whole-node lab, and stand-ins for the images that the manifests put beside
 * it. The lab has no network, so npm's cache is filled beforehand and the build runs offline from it.
 */
export async function buildImages(lab) {
  const dir = join(lab.sandbox.dir, 'build');
  const buildah = async (...args) => {
    const { code, output } = await lab.buildah(args);
    if (code !== 0) throw new Error(`buildah ${args.join(' ')} ended with ${code}:\n${output}`);
  };
  const busybox = await lab.pushImage('busybox');
  async function extend(name, add, ...lines) {
    const context = join(dir, name);
    mkdirSync(join(context, 'root'), { recursive: true });
    await add(join(context, 'root'));
    const steps = [`FROM ${busybox}`, 'COPY root /', 'ENV PATH=/usr/local/bin:/usr/bin:/bin', ...lines];
    writeFileSync(join(context, 'Dockerfile'), steps.join('\n'));
    await buildah('build', '--tag', lab.imageName(name), context);
    return lab.imageName(name);
  }
  const base = await extend('node', addNode);
  const beside = await extend('beside', (root) => copyProgram(which('curl'), root), 'USER 1000');

  const context = copyCheckout(join(dir, 'checkout'));
  const npm = async (...args) => (await mustRun(['npm', ...args], { cwd: context })).trim();
  await npm('ci', '--ignore-scripts', '--prefer-offline', '--no-audit');
  const npmrc = join(dir, 'npmrc');
  writeFileSync(npmrc, `offline=true\naudit=false\ncache=/cache\nregistry=${await npm('config', 'get', 'registry')}\n`);
  // As in a checkout that was made under umask 077.
  for (const file of readdirSync(join(context, 'page'))) chmodSync(join(context, 'page', file), 0o600);

  const untild = lab.imageName('untild');
  await buildah(
    ...['build', '--format=docker', `--build-arg=BASE=${base}`, `--tag=${untild}`],
    `--volume=${await npm('config', 'get', 'cache')}:/cache`,
    `--volume=${npmrc}:/usr/local/etc/npmrc:ro`,
    context,
  );
  for (const image of [untild, beside]) await buildah('push', '--disable-compression', image);
  return { untild, beside };
}
