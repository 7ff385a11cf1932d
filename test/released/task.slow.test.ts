import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { startCluster } from '../lab/cluster.js';
import { needs } from '../lab/needs.js';
import { ADDITIONS } from './additions.js';
import { losses } from './compare.js';
import { NODES } from './surface.js';
import { readTask } from './task.js';

needs('kubernetes-1.34', 'ansible')('against the release', { timeout: 240_000 }, () => {
  it("a playbook keeps working that depends on the collection's task", async () => {
    const cluster = await startCluster();
    onTestFinished(() => cluster.stop());
    for (const node of NODES) await cluster.create(node);
    const now = await readTask(join(import.meta.dirname, '../..'), cluster);
    expect(Object.values(ADDITIONS).flatMap(({ task = {} }) => losses(task, now, 'task'))).toEqual([]);
  });
});
