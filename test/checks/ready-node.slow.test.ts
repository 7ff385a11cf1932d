import yaml from 'js-yaml';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { eventually } from '../lab/eventually.js';
import { needs } from '../lab/needs.js';
import { startNode } from '../lab/node/node.js';
import { condition, crd, deployment, job } from '../lab/objects.js';
import { waiting } from '../playbooks/plays.js';

const YAML = { headers: { 'content-type': 'application/yaml' } };
const READY = { conditions: [condition('Ready', true, { observedGeneration: 1 })] };

needs('whole-node')('ready and node-drained on a whole node', { timeout: 150_000 }, () => {
  let lab, untild, image;
  beforeAll(async () => {
    lab = await startNode();
    image = await lab.pushImage('shop:1');
    untild = await lab.startUntild({ args: ['--trust-local'] });
    await lab.create({
      apiVersion: 'storage.k8s.io/v1',
      kind: 'StorageClass',
      metadata: { name: 'late' },
      provisioner: 'kubernetes.io/no-provisioner',
      volumeBindingMode: 'WaitForFirstConsumer',
    });
  });
  afterAll(() => lab?.stop());

  /** Applies the shop in a namespace of its own, with one part changed. Gives a function that waits for it. */
  async function applyShop(name, { group = `${name}.example.com`, ...broken } = {}) {
    const { webImage = image, selector = 'web', storageClass = name, command = 'true', status = READY } = broken;
    const namespace = await lab.namespace(name);
    const size = { storage: '1Mi' };
    const accessModes = ['ReadWriteOnce'];
    const volume = { storageClassName: name, capacity: size, accessModes, hostPath: { path: '/run' } };
    await lab.create({ apiVersion: 'v1', kind: 'PersistentVolume', metadata: { name }, spec: volume });

    const definition = crd(group, 'Widget', { plural: broken.plural });
    const widget = { apiVersion: `${group}/v1`, kind: 'Widget', metadata: { name: 'w', namespace } };
    const containers = [{ name: 'main', image, command: ['sh', '-c', command] }];
    const others = [
      deployment(undefined, 'web', { image: webImage, status: null, podSpec: { terminationGracePeriodSeconds: 1 } }),
      {
        apiVersion: 'v1',
        kind: 'Service',
        metadata: { name: 'web' },
        spec: { selector: { app: selector }, ports: [{ port: 80 }] },
      },
      {
        apiVersion: 'v1',
        kind: 'PersistentVolumeClaim',
        metadata: { name: 'data' },
        spec: { storageClassName: storageClass, accessModes, resources: { requests: size } },
      },
      job(undefined, 'migrate', { status: null, podSpec: { containers }, spec: { backoffLimit: 0 } }),
    ];
    const toYaml = (objects) => objects.map((object) => yaml.dump(object, { skipInvalid: true })).join('---\n');
    const applied = await lab.kubectl(['apply', '-n', namespace, '-f', '-'], {
      input: toYaml([definition, ...others]),
    });
    expect(applied.code, applied.output).toBe(0);
    // The test plays the Widget's operator.
    if (!broken.plural) await eventually(() => lab.create({ ...widget, status: status ?? undefined }));
    const manifest = toYaml([definition, widget, ...others]);
    return (query) => untild.request('POST', `/v1/wait/ready?namespace=${namespace}&${query}`, manifest, YAML);
  }

  /** The reply once only `count` objects block, which the rest take a while to allow. */
  const settled = (wait, count) =>
    eventually(
      async () => {
        const reply = await wait('timeout=3&fail_fast=false');
        return reply.body.passed === reply.body.total - count && reply;
      },
      { timeout: 100_000, what: 'the healthy parts to be ready' },
    );

  it('passes a healthy manifest, also with a claim that waits for a pod that does not exist', async () => {
    const waits = [await applyShop('healthy'), await applyShop('unused', { storageClass: 'late' })];
    for (const wait of waits) expect((await wait('timeout=100')).body).toMatchObject({ ok: true, passed: 6, total: 6 });
  });

  it.concurrent.each([
    [
      'crd',
      { group: 'healthy.example.com', plural: 'others' },
      /CustomResourceDefinition others\S+: .*already in use/,
      2,
    ],
    ['unseen', { status: null }, /Widget unseen\/w: NoReadySignal: no controller has written its status/],
    ['selector', { selector: 'wbe' }, /Service selector\/web: NoEndpoints: .*selector app=wbe matches no pod/],
    ['claim', { storageClass: 'absent' }, /PersistentVolumeClaim claim\/data: NotBound: .*no StorageClass absent/],
  ])('names the broken part: %s', async (name, broken, cause, blocking = 1) => {
    const { status, body } = await settled(await applyShop(name, broken), blocking);
    expect([status, body.msg]).toEqual([412, expect.stringMatching(cause)]);
  });

  it.concurrent.each([
    ['stalled', { status: { conditions: [condition('Stalled', true, { message: 'bad spec' })] } }, /Widget .*bad spec/],
    ['job', { command: 'echo no such table; exit 3' }, /Job job\/migrate: BackoffLimitExceeded: .*no such table/],
    ['image', { webImage: 'localhost:5000/absent:1' }, /Deployment image\/web: .*absent:1.*Hint: /],
  ])('fails early with the cause: %s', async (name, broken, cause) => {
    const { status, body } = await (await applyShop(name, broken))('timeout=120&stuck_for=5');
    expect([status, body.msg]).toEqual([424, expect.stringMatching(cause)]);
  });

  it('follows a real drain that a budget holds up', async () => {
    const spec = { minAvailable: 1, selector: { matchLabels: { app: 'web' } } };
    const metadata = { name: 'keep-web', namespace: 'healthy' };
    const budget = await lab.create({ apiVersion: 'policy/v1', kind: 'PodDisruptionBudget', metadata, spec });
    const { body: before } = await untild.check('node-drained', { name: lab.name });
    const web = before.blockers[0].workloads.filter(({ namespace }) => namespace === 'healthy');
    expect(web).toMatchObject([{ kind: 'Deployment', name: 'web' }]);

    const drain = lab.kubectl(['drain', lab.name, '--ignore-daemonsets', '--timeout=100s']);
    const drained = untild.wait('node-drained', { name: lab.name, timeout: 100 });
    await waiting(untild, /PodsRemain: it still runs healthy\/web-\S+;.*keep-web/);
    await lab.remove(budget);
    expect([(await drained).status, (await drain).code]).toEqual([200, 0]);
    expect((await untild.check('ready', { objects: web })).status).toBe(412);
    await lab.kubectl(['uncordon', lab.name]);
    expect((await untild.wait('ready', { objects: web, timeout: 60 })).status).toBe(200);
  });
});
