// Makes untild as one file, by Node's single-executable support: a copy of the Node that runs this script, with the
// bundle inside. The argument is where to write it.
import { execFileSync, spawnSync } from 'node:child_process';
import { chmodSync, copyFileSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { build } from 'esbuild';
import { inject } from 'postject';
import { BUNDLE_OPTIONS, ROOT } from './bundle.js';

/** The text in Node's executable that is changed to say that a program is inside. */
const FUSE = 'NODE_SEA_FUSE_fce680ab2cc467b6e072b8b5df1996b2';

if (process.platform !== 'linux' || !readFileSync(process.execPath).includes(FUSE)) {
  console.error(
    'This needs Linux, and a Node that is one file, as those from nodejs.org are. A shared libnode will not do.',
  );
  process.exit(1);
}

/** A single executable runs only CommonJS. The text is made ASCII, which V8 takes in without decoding it. */
async function bundleAsFunction(): Promise<string> {
  const { outputFiles } = await build({ ...BUNDLE_OPTIONS, format: 'cjs', write: false });
  const toEscape = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  const code = outputFiles[0].text.replace(/^#!.*/, '').replace(/[\x80-\uffff]/g, toEscape);
  return `(function (require, __dirname) {${code}\n})`;
}

const output = resolve(process.argv[2] ?? join(ROOT, 'build/untild'));
const work = mkdtempSync(join(tmpdir(), 'untild-binary-'));
try {
  writeFileSync(join(work, 'bundle'), await bundleAsFunction());
  // With no kubeconfig, this loads all that a wait needs and then ends as unknown, without a connection.
  const words = ['wait', 'node-ready', 'name=any', 'timeout=0', '--kubeconfig=none'];
  const warmUp = spawnSync(process.execPath, [join(ROOT, 'scripts/binary/warm-up.cjs'), ...words], { cwd: work });
  if (!warmUp.stdout.includes('NoKubeconfig'))
    throw new Error(`The warm-up did not run a wait: ${warmUp.output.join('')}`);

  copyFileSync(join(ROOT, 'scripts/binary/start.cjs'), join(work, 'start.cjs'));
  const assets = { bundle: 'bundle', cache: 'cache' };
  const config = { main: 'start.cjs', assets, output: 'blob', disableExperimentalSEAWarning: true };
  writeFileSync(join(work, 'config.json'), JSON.stringify(config));
  execFileSync(process.execPath, ['--experimental-sea-config', 'config.json'], { cwd: work, stdio: 'pipe' });

  const executable = join(work, 'untild');
  copyFileSync(process.execPath, executable);
  chmodSync(executable, 0o755);
  await inject(executable, 'NODE_SEA_BLOB', readFileSync(join(work, 'blob')), { sentinelFuse: FUSE });

  // Only a finished file is put in place, since an unfinished one would run as plain Node.
  mkdirSync(dirname(output), { recursive: true });
  rmSync(output, { force: true });
  copyFileSync(executable, output);
  console.log(`Wrote ${output}`);
} finally {
  rmSync(work, { recursive: true, force: true });
}
