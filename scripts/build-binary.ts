// Makes untild as one file, by Node's single-executable support: a copy of the Node that runs this script, with the
// bundle inside. The argument is where to write it.
import { execFileSync } from 'node:child_process';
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

const output = resolve(process.argv[2] ?? join(ROOT, 'build/untild'));
const work = mkdtempSync(join(tmpdir(), 'untild-binary-'));
try {
  // A single executable holds one script, and that must be CommonJS.
  await build({ ...BUNDLE_OPTIONS, format: 'cjs', outfile: join(work, 'untild.cjs') });
  const config = { main: 'untild.cjs', output: 'blob', useCodeCache: true, disableExperimentalSEAWarning: true };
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
