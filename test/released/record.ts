// Writes COMMIT.json from a built checkout of a new release: npx tsx test/released/record.ts CHECKOUT COMMIT
import { writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { startCluster } from '../lab/cluster.js';
import { startUntild } from '../lab/untild.js';
import { ADDITIONS } from './additions.js';
import { gains } from './compare.js';
import { presentCredentials } from './credentials.js';
import { useStoredFiles } from './files.js';
import { judgeUnit, MARKED_CALLS, MARKED_UNITS, markedObjects, store } from './marks.js';
import release from './release.json' with { type: 'json' };
import { NODES, readSurface } from './surface.js';
import { readTask } from './task.js';

const [root, commit] = [resolve(process.argv[2]), process.argv[3]];
const command = [process.execPath, join(root, 'dist/main.js')];
const cluster = await startCluster();
for (const node of NODES) await cluster.create(node);
const surface = await readSurface(root, cluster);
const task = await readTask(root, cluster);
const files = await useStoredFiles(command, cluster);

const marks = {};
for (const object of markedObjects({ restarted: false })) await store(cluster, object);
const untild = await startUntild({ command, kubeconfig: cluster.kubeconfig, args: ['--trust-local'] });
for (const [name, [check, params]] of Object.entries(MARKED_CALLS)) {
  const { body } = await untild.wait(check, { ...params, mark: true, timeout: 30 });
  if (!body.ok) throw new Error(`${name}: ${body.msg}`);
  marks[name] = body.mark;
}
await untild.stop();
await cluster.stop();

const code = {
  ...(await import(join(root, 'src/checks/systemd-unit.ts'))),
  ...(await import(join(root, 'src/params/validate.ts'))),
};
for (const [name, unit] of Object.entries(MARKED_UNITS)) {
  marks[name] = judgeUnit(code, unit(1), { mark: true }).details().mark;
}

const offered = { surface, task, marks, files, credentials: await presentCredentials(command) };
const earlier = Object.entries(ADDITIONS).flatMap(([name, added]) => (name === commit ? [] : added));
const additions = [release, ...earlier].reduce((rest, then) => gains(then, rest), offered);
writeFileSync(join(import.meta.dirname, `${commit}.json`), `${JSON.stringify(additions)}\n`);
