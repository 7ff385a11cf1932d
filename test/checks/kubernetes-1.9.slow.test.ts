// The Kubernetes of OpenShift 3.9, with its controllers. No kubelet runs, so the test reports for the nodes and pods.
import { expect, it } from 'vitest';
import { INFRA, MD5SUM } from '../incidents/reports.js';
import { kubeletRequest } from '../lab/certificate-request.js';
import { eventually } from '../lab/eventually.js';
import { needs } from '../lab/needs.js';
import { deployment, node, pod } from '../lab/objects.js';
import { useLab } from './support.js';

needs('kubernetes-1.9')('Kubernetes 1.9', () => {
  const lab = useLab({ version: '1.9', controllers: true });
  const report = (name, options) => lab.cluster.setStatus(node(name), node(name, options).status);

  async function passesAfter(check, params, verdict, change) {
    const { reply } = await lab.open(check, params, verdict);
    await change();
    const { status, body } = await reply;
    expect(status, body.msg).toBe(200);
  }

  it("has the README's four waits", async () => {
    const runtime = 'cri-o://1.9.12';
    const made = await lab.cluster.create(node('infra-1', { ready: false, runtime }));
    const name = 'infra-1';
    await passesAfter('node-ready', { name }, /KubeletNotReady/, () => report(name, { runtime }));
    await passesAfter('node-annotations', { name }, /AnnotationMissing/, () =>
      lab.cluster.patch(made, { metadata: { annotations: MD5SUM } }),
    );
    await passesAfter('node-selector', { selector: 'node-role.kubernetes.io/infra=true' }, /TooFew/, () =>
      lab.cluster.patch(made, { metadata: { labels: INFRA } }),
    );
    await passesAfter('image-pulled', { name, runtime: 'cri-o', image: 'openshift/node:v3.9' }, /infra-1/, () =>
      report(name, { runtime, images: ['docker.io/openshift/node:v3.9'] }),
    );
  });

  it('follows a rollout, and names the pod that holds it up', async () => {
    const namespace = await lab.cluster.namespace();
    await lab.cluster.create(deployment(namespace, 'web', { status: null }));
    const { reply, says } = await lab.open('rollout', { kind: 'deploy', namespace, name: 'web' }, /PodsUnavailable/);
    const [made] = (await lab.cluster.api('GET', `/api/v1/namespaces/${namespace}/pods`)).items;
    const become = (options) => {
      const wanted = pod(namespace, made.metadata.name, options);
      return lab.cluster.setStatus(wanted, wanted.status);
    };
    await become({ phase: 'Pending', waiting: 'ImagePullBackOff' });
    await says(/pod web-.*ImagePullBackOff/);
    await become();
    expect((await reply).status).toBe(200);
  });

  it('follows a drain, and names the budget that holds it', async () => {
    const namespace = await lab.cluster.namespace();
    await lab.cluster.create(node('worker-1', { unschedulable: true }));
    await lab.cluster.create(pod(namespace, 'db-0', { node: 'worker-1', labels: { app: 'db' } }));
    await lab.cluster.create({
      apiVersion: 'policy/v1beta1',
      kind: 'PodDisruptionBudget',
      metadata: { namespace, name: 'db' },
      spec: { minAvailable: 1, selector: { matchLabels: { app: 'db' } } },
    });
    const cause = /disruption budget \S+\/db .* keeps pod db-0/;
    const { reply, says } = await lab.open('node-drained', { name: 'worker-1' }, /db-0/);
    await says(cause);
    expect((await lab.untild.check('node-drained', { name: 'worker-1' })).body.msg).toMatch(cause);
    await lab.cluster.api('DELETE', `/api/v1/namespaces/${namespace}/pods/db-0?gracePeriodSeconds=0`);
    expect((await reply).status).toBe(200);
  });

  it('names the pending certificate request of a node that has not registered', async () => {
    await lab.cluster.create({
      apiVersion: 'certificates.k8s.io/v1beta1',
      kind: 'CertificateSigningRequest',
      metadata: { name: 'node-csr-1' },
      spec: { request: kubeletRequest(lab.cluster.dir, 'joining'), usages: ['client auth'] },
    });
    const { body } = await lab.untild.check('node-ready', { name: 'joining' });
    expect(body.msg).toContain('its certificate request node-csr-1 is Pending');
  });

  it('outlives a restart of the API server', async () => {
    await lab.cluster.create(node('worker-2', { ready: false }));
    await passesAfter('node-ready', { name: 'worker-2' }, /KubeletNotReady/, async () => {
      await lab.cluster.stopApiServer();
      await eventually(async () => (await lab.untild.check('api-ready')).status !== 200, { what: 'the outage' });
      await lab.cluster.startApiServer();
      await report('worker-2');
    });
    expect((await lab.untild.wait('api-ready')).status).toBe(200);
  });
});
