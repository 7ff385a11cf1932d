import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import { needs } from '../lab/needs.js';
import { startNode } from '../lab/node/node.js';
import { deployment } from '../lab/objects.js';

needs('whole-node')('a pod that never starts, with the real scheduler and kubelet', { timeout: 120_000 }, () => {
  let lab, untild, image;
  beforeAll(async () => {
    lab = await startNode();
    image = await lab.pushImage('busybox:1');
    untild = await lab.startUntild();
  });
  afterAll(() => lab?.stop());

  async function rollOut(stuck_for) {
    const namespace = await lab.namespace();
    await lab.create(deployment(namespace, 'web', { image, status: null }));
    return (await untild.wait('rollout', { kind: 'Deployment', namespace, name: 'web', stuck_for, timeout: 90 })).body;
  }

  it('is stuck on its sandbox where the CNI program is missing', async () => {
    const path = join(lab.sandbox.dir, 'containerd/cni/lab.conflist');
    const config = readFileSync(path, 'utf8');
    writeFileSync(path, config.replace('"type":"bridge"', '"type":"missing"'));
    onTestFinished(() => writeFileSync(path, config));
    const { reason, msg } = await rollOut(3);
    expect(reason).toBe('Stuck');
    expect(msg).toMatch(/\(sandbox creation\).*failed to find plugin "missing"/);
  });

  it('names the taint that keeps it out', async () => {
    await lab.kubectl(['taint', 'node', lab.name, 'dedicated=db:NoSchedule', 'spot:PreferNoSchedule']);
    const { reason, msg } = await rollOut(2);
    expect(reason).toBe('Stuck');
    expect(msg).toMatch(/untolerated taint\(s\); it does not tolerate dedicated=db:NoSchedule on node-1$/);
  });
});
