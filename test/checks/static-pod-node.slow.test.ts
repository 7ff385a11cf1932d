import { afterAll, beforeAll, expect, it } from 'vitest';
import { eventually } from '../lab/eventually.js';
import { needs } from '../lab/needs.js';
import { startNode } from '../lab/node/node.js';
import { pod } from '../lab/objects.js';

needs('whole-node')('static-pod on a whole node', { timeout: 200_000 }, () => {
  let lab;
  beforeAll(async () => (lab = await startNode()));
  afterAll(() => lab?.stop());

  it('sees the restart of a pod whose manifest went and came back while the API server was down', async () => {
    const image = await lab.pushImage('static:1');
    const manifest = pod('default', 'api', { image, spec: { terminationGracePeriodSeconds: 1 } });
    lab.writeStaticPod(manifest);
    const untild = await lab.startUntild();
    const params = { name: 'api', namespace: 'default', on_nodes: lab.name, timeout: 100 };
    const { mark } = (await untild.wait('static-pod', { ...params, mark: true })).body;
    const containers = async () => (await lab.run(['ctr', '-n', 'k8s.io', 'containers', 'list'])).stdout;
    const patience = { timeout: 100_000, interval: 500 };

    await lab.stopApiServer();
    lab.removeStaticPod('api');
    // Once the old container is removed, the new one starts with a restart count of 0.
    await eventually(async () => !(await containers()).includes(image), patience);
    // The kubelet remembers the old container for a moment longer, and would count on from it.
    await lab.stopKubelet();
    lab.writeStaticPod(manifest);
    const kubelet = lab.startKubelet();
    await eventually(async () => (await containers()).includes(image), patience);
    await lab.startApiServer();
    await kubelet;

    expect((await untild.wait('static-pod', { ...params, restarted_since: mark })).status).toBe(200);
    expect((await untild.wait('static-pod', { ...params, not_restarted_since: mark })).status).toBe(424);
    const { status } = await lab.read(pod('default', `api-${lab.name}`));
    expect(status.containerStatuses[0].restartCount).toBe(0);
  });
});
