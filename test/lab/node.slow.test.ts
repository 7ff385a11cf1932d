import { existsSync } from 'node:fs';
import { basename } from 'node:path';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { eventually } from './eventually.js';
import { request } from './http.js';
import { needs } from './needs.js';
import { startNode } from './node/node.js';
import { daemonSet, pod } from './objects.js';
import { run } from './processes.js';

needs('whole-node', 'curl')('the whole node', () => {
  let lab;
  beforeAll(async () => {
    lab = await startNode();
  });
  afterAll(() => lab?.stop());

  const list = async (resource) => (await lab.api('GET', `/api/v1/namespaces/default/${resource}`)).items;
  const running = (prefix) =>
    eventually(
      async () => (await list('pods')).find((p) => p.metadata.name.startsWith(prefix) && p.status.phase === 'Running'),
      { timeout: 60_000, interval: 250, what: `${prefix} to run` },
    );

  it("runs a DaemonSet's pod once its pull is released, while Podman has the image before", async () => {
    const image = await lab.pushImage('sync:1');
    lab.stall(image);
    const set = await lab.create(daemonSet('default', 'sync', { image, status: null }));
    await eventually(async () => (await list('events')).some(({ reason }) => reason === 'Pulling'));
    await lab.podmanPull(image);
    const socketPath = lab.outsidePath(lab.podmanSocket);
    expect((await request(`http://localhost/images/${image}/json`, { socketPath })).status).toBe(200);
    expect((await lab.run(['ctr', '-n', 'k8s.io', 'images', 'list'])).stdout).not.toContain(image);
    lab.release();
    await running('sync');
    await eventually(async () => (await lab.read(set)).status.numberReady === 1);
  });

  it('gives a pod in-cluster credentials that work from its own network', async () => {
    const { metadata, status } = await running('sync');
    const inPod = async (...argv) => (await lab.kubectl(['exec', metadata.name, '--', ...argv])).stdout;
    const secrets = '/var/run/secrets/kubernetes.io/serviceaccount';
    expect(status.podIP).not.toBe(status.hostIP);
    expect(await inPod('cat', `${secrets}/ca.crt`)).toBe(lab.ca);
    await lab.api('GET', '/api', undefined, { token: await inPod('cat', `${secrets}/token`) });
    const plainRequest = 'printf "GET / HTTP/1.0\\r\\n\\r\\n" | nc $KUBERNETES_SERVICE_HOST $KUBERNETES_SERVICE_PORT';
    expect(await inPod('sh', '-c', plainRequest)).toContain('HTTP request to an HTTPS server');
  });

  it('mirrors a static pod that starts while the API server is down', async () => {
    await lab.stopApiServer();
    lab.writeStaticPod(pod('default', 'static', { image: lab.imageName('sync:1') }));
    await lab.startApiServer();
    await running(`static-${lab.name}`);
    expect((await lab.run(['curl', '-sS', '--cacert', lab.caFile, `${lab.server}/readyz`])).output).toBe('ok');
  });

  it('leaves nothing behind', async () => {
    await lab.stop();
    expect([lab.dir, lab.sandbox.dir, `/proc/${lab.pid}`].filter(existsSync)).toEqual([]);
    expect((await run(['find', '/sys/fs/cgroup', '-name', basename(lab.sandbox.dir)])).stdout).toBe('');
  });
});
