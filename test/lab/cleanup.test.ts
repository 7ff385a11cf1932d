import { existsSync } from 'node:fs';
import { expect, it } from 'vitest';
import { eventually } from './eventually.js';
import { run, startProcess } from './processes.js';
import { NODE_TS } from './typescript.js';

const OWNER = `
  import { tempDir } from './cleanup.js';
  import { startProcess } from './processes.js';
  console.log(JSON.stringify({ dir: tempDir().dir, pid: startProcess(['sleep', '600']).pid }));
`;

it.each(['SIGINT', 'SIGKILL'])('leaves no process or directory when its owner gets %s', async (signal) => {
  const owner = startProcess([...NODE_TS, '--input-type=module', '-e', OWNER], { cwd: import.meta.dirname });
  const { dir, pid } = await owner.until(() => JSON.parse(owner.output()), 'the owner to start');
  expect(await owner.stop(signal)).toBe(signal);
  await eventually(() => !existsSync(dir));
  await eventually(async () => /^(Z.*)?$/.test((await run(['ps', '-o', 'stat=', '-p', pid])).stdout.trim()));
});
