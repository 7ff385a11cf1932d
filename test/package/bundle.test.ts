import { cpSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { expect, it, onTestFinished } from 'vitest';
import { isFresh } from '../lab/build.js';
import { tempDir } from '../lab/cleanup.js';
import { eventually } from '../lab/eventually.js';
import { startUntild, UNTILD } from '../lab/untild.js';

/** Files' times are only so exact. */
const CLOCK_TICK_MS = 20;

it('dist/ serves by itself, and its stack traces name the source', async () => {
  const { dir, remove } = tempDir('dist');
  onTestFinished(remove);
  cpSync(dirname(UNTILD[1]), join(dir, 'dist'), { recursive: true });
  // Only a bug gives a stack trace, so this makes one: the checks of this host ask for its name, as the log does once.
  const bug = join(dir, 'bug.mjs');
  writeFileSync(
    bug,
    `import os from 'node:os';
     import { syncBuiltinESMExports } from 'node:module';
     let calls = 0;
     os.hostname = () => { if (calls++ > 0) throw new Error('a bug'); return 'host'; };
     syncBuiltinESMExports();`,
  );
  const command = [process.execPath, '--import', pathToFileURL(bug).href, join(dir, 'dist/main.js')];
  const untild = await startUntild({ command, cwd: '/' });
  onTestFinished(() => untild.stop());

  expect((await untild.get('/')).text).toContain('v1/overview');
  expect((await untild.get('/v1/checks')).text).toContain('node-ready');
  expect((await untild.check('pods', { min_count: 0 })).body.msg).toMatch(/^min_count: 0 must be/);
  expect((await untild.check('cgroups-writable', { pid: process.pid })).status).toBe(500);
  const { err } = await eventually(() => untild.logs.find(({ msg }) => msg === 'request failed'));
  expect(err.stack).toMatch(/src\/wait\/\w+\.ts:\d+/);
});

it('the lab takes a build for stale once a file is added or deleted', async () => {
  const { dir, remove } = tempDir('stale');
  onTestFinished(remove);
  for (const folder of ['src/wait', 'schemas', 'rules', 'data', 'page', 'scripts', 'dist'])
    mkdirSync(join(dir, folder), { recursive: true });
  const [main, source] = [join(dir, 'dist/main.js'), join(dir, 'src/wait/new.ts')];
  expect(isFresh(dir)).toBe(false);
  for (const change of [() => writeFileSync(source, ''), () => rmSync(source)]) {
    await sleep(CLOCK_TICK_MS);
    writeFileSync(main, 'built');
    expect(isFresh(dir)).toBe(true);
    await sleep(CLOCK_TICK_MS);
    change();
    expect(isFresh(dir)).toBe(false);
  }
});
