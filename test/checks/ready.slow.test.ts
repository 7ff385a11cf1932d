import yaml from 'js-yaml';
import { beforeAll, beforeEach, describe, expect, it, onTestFinished } from 'vitest';
import { needs } from '../lab/needs.js';
import { condition, crd, deployment, job, node, pod, statefulSet } from '../lab/objects.js';
import { requestsOf } from '../lab/observe.js';
import { startUntild } from '../lab/untild.js';
import { OK, useLab } from './support.js';

const SECRET = 'hunter2-very-secret';
const YAML = { headers: { 'content-type': 'application/yaml' } };
const toYaml = (objects) => objects.map((object) => yaml.dump(object, { skipInvalid: true })).join('---\n');

describe('ready', () => {
  const lab = useLab();
  let namespace;
  const object = (apiVersion, kind, name, fields) => ({ apiVersion, kind, metadata: { name, namespace }, ...fields });
  const createAll = (objects) => Promise.all(objects.map((each) => lab.cluster.create(each)));
  beforeAll(() => lab.cluster.create(crd('example.com', 'Gadget', { shortNames: ['gd'] })));
  beforeEach(async () => (namespace = await lab.cluster.namespace()));

  it('waits for a manifest from before its CRD exists, and shows nothing of it but names', async () => {
    const definition = crd('example.com', 'Widget');
    const widget = object('example.com/v1', 'Widget', 'w');
    const secret = object('v1', 'Secret', 'key', { stringData: { password: SECRET } });
    const service = object('v1', 'Service', 'web', { spec: { selector: { app: 'web' }, ports: [{ port: 80 }] } });
    const web = deployment(namespace, 'web');
    await createAll([secret, service, web]);
    const objects = toYaml([widget, definition, secret, service, web]);
    const { reply, says } = await lab.open('ready', { objects }, /2 of 5 objects ready: Widget w: KindNotServed/);
    await lab.cluster.create(definition);
    await lab.cluster.create(widget);
    await says(/3 of 5 .*Widget \S+: NoReadySignal: no controller has written its status.*Service web: NoEndpoints/);
    await lab.cluster.setStatus(widget, { conditions: [condition('Ready', true, { observedGeneration: 1 })] });
    await says(/4 of 5 .*Service \S+: NoEndpoints/);
    await lab.cluster.create({
      ...object('discovery.k8s.io/v1', 'EndpointSlice'),
      metadata: { name: 'web-1', namespace, labels: { 'kubernetes.io/service-name': 'web' } },
      addressType: 'IPv4',
      endpoints: [{ addresses: ['192.0.2.1'], conditions: { ready: true } }],
    });
    const { body, text } = await reply;
    expect(body).toMatchObject({ ok: true, passed: 5, total: 5 });
    expect([text, (await lab.untild.get('/v1/waits')).text, JSON.stringify(lab.untild.logs)].join()).not.toContain(
      SECRET,
    );
  });

  it('takes a long YAML body, with the default namespace in the query', async () => {
    await lab.cluster.create(deployment(namespace, 'web'));
    const body = `${toYaml([deployment(undefined, 'web')])}# ${'-'.repeat(2_000_000)}\n`;
    const post = (query) => lab.untild.request('POST', `/v1/check/ready?${query}`, body, YAML);
    expect((await post(`namespace=${namespace}`)).status).toBe(200);
    expect((await post('')).body.blockers).toMatchObject([
      { kind: 'Deployment', namespace: 'default', reason: 'NotFound' },
    ]);
  });

  it('fails at once on one failed object, and works under all', async () => {
    const objects = await createAll([
      deployment(namespace, 'web', { ready: 0 }),
      job(namespace, 'once', { state: 'failed' }),
    ]);
    const { status, body } = await lab.untild.wait('ready', { objects });
    expect([status, body.blockers.map(({ kind }) => kind)]).toEqual([424, ['Job', 'Deployment']]);
    expect(await lab.look('all', { checks: [{ check: 'ready', objects }] })).toEqual([424, 'BackoffLimitExceeded']);
  });

  it('keeps counting a Job that is cleaned up', async () => {
    const [once, web] = await createAll([job(namespace, 'once'), deployment(namespace, 'web', { ready: 0 })]);
    const { reply, says } = await lab.open('ready', { objects: [once, web] }, /1 of 2/);
    await lab.cluster.remove(once);
    await says(/1 of 2/);
    await lab.cluster.setStatus(web, deployment(namespace, 'web').status);
    expect((await reply).body).toMatchObject({ ok: true, total: 2 });
  });

  it('counts over several kinds together', async () => {
    const labels = { app: 'shop' };
    await createAll([
      deployment(namespace, 'a', { labels }),
      statefulSet(namespace, 'b', { labels }),
      job(namespace, 'c', { state: 'failed' }),
    ]);
    const look = (params) => lab.look('ready', { kind: 'deploy,sts,ds,jobs', namespace, ...params });
    expect(await look({ selector: labels })).toEqual(OK);
    expect(await look({ selector: labels, exact_count: 2 })).toEqual(OK);
    expect(await look({ selector: labels, exact_count: 1 })).toEqual([412, 'TooMany']);
    expect(await look({ selector: labels, min_count: 3 })).toEqual([412, 'TooFew']);
    expect(await look({ selector: 'app=none' })).toEqual([412, 'TooFew']);
    expect(await look({ selector: 'app=none', exact_count: 0 })).toEqual(OK);
    expect(await look({})).toEqual([424, 'BackoffLimitExceeded']);
    expect(await look({ min_passing: 2 })).toEqual(OK);
    expect(await look({ min_passing: 3 })).toEqual([412, 'BackoffLimitExceeded']);
    expect(await look({ name: 'a' })).toEqual([412, 'NotFound']);
    expect(await look({ selector: labels, kind: 'deploy,deplyo' })).toEqual([412, 'KindNotServed']);
  });

  it('passes a custom kind without a signal only by a rule, such as the one that it suggests', async () => {
    const status = { phase: 'Up', conditions: [condition('Available', true)] };
    const objects = await createAll([object('example.com/v1', 'Gadget', 'g', { status })]);
    const { body } = await lab.untild.check('ready', { objects });
    expect(await lab.look('ready', { objects, rules: /rules=(\S+)\./.exec(body.msg)[1] })).toEqual(OK);
    for (const [rules, expected] of [
      [{ Gadget: 'exists' }, OK],
      [{ gd: { until: 'self.status.phase == "Up"' } }, OK],
      [{ Gadget: 'exists', 'gadgets.example.com': { for: 'jsonpath={.status.phase}=Down' } }, [412, 'ValueMismatch']],
      [{ 'gadgets.other.example.com': 'exists' }, [412, 'NoReadySignal']],
    ]) {
      expect(await lab.look('ready', { objects, rules })).toEqual(expected);
    }
  });

  it('passes a custom kind that has no status once it exists', async () => {
    const definition = crd('example.com', 'Setting');
    delete definition.spec.versions[0].subresources;
    await lab.cluster.create(definition);
    const objects = await createAll([object('example.com/v1', 'Setting', 's')]);
    expect((await lab.untild.wait('ready', { objects, timeout: 30 })).status).toBe(200);
  });

  it('reads a kind once, however many objects it has', async () => {
    const objects = await createAll(Array.from({ length: 40 }, (_, index) => deployment(namespace, `d${index}`)));
    const requests = async () => (await requestsOf(lab.untild, 'get')) + (await requestsOf(lab.untild, 'list'));
    const before = await requests();
    expect(await lab.look('ready', { objects })).toEqual(OK);
    // The Deployments, their pods, and the Deployments again to show that both are of one instant.
    expect((await requests()) - before).toBeLessThanOrEqual(3);
  });

  it('lets only a trusted caller read contents through rules', async () => {
    const untild = await startUntild({ kubeconfig: lab.cluster.kubeconfig });
    onTestFinished(() => untild.stop());
    const status = async (rule) => (await untild.check('ready', { objects: 'ns/default', rules: { ns: rule } })).status;
    const revealing = [
      'jsonpath={.a}',
      ' jsonpath={.a}',
      { for: "['jsonpath={.a}']" },
      { until: 'true' },
      { for: 'create', fail_when: 'true' },
    ];
    for (const rule of revealing) expect(await status(rule)).toBe(403);
    expect([await status('exists'), await status('condition=Ready')]).toEqual([200, 412]);
  });

  it.each([
    [{}, /^objects: is required/],
    [{ objects: null }, /^objects: is null/],
    [{ objects: '# nothing\n---\n' }, /^objects: no document holds an object/],
    [{ objects: [] }, /^objects: no document holds an object/],
    [{ objects: [{ kind: 'Secret', stringData: { a: SECRET } }] }, /^objects: document 1, a Secret, has no name$/],
    [{ objects: 'pod/a', selector: 'a=b' }, /^selector: cannot be given with objects/],
    [{ objects: 'pod/a', namespace: '*' }, /^namespace: /],
    [{ objects: 'pod/a', rules: { Pod: 'ready' } }, /^rules: Pod: for: "ready" must be/],
    [{ objects: 'pod/a', rules: { Pod: 'delete' } }, /^rules: Pod: for: a deletion/],
    [{ objects: 'pod/a', rules: { Pod: { name: 'b' } } }, /^rules: Pod: "name" is not part of a rule/],
    [{ objects: 'secret/a', rules: { Secret: { until: 'has(self.data.a)' } } }, /dataKeys/],
  ])('refuses %j', async (params, message) => {
    const { status, body } = await lab.untild.check('ready', params);
    expect([status, body.msg]).toEqual([400, expect.stringMatching(message)]);
  });

  it('node-drained names the pod and the budget that holds it, until the pod has gone', async () => {
    const labels = { app: 'web' };
    const [, web] = await createAll([
      node('draining', { unschedulable: true }),
      pod(namespace, 'web-1', { node: 'draining', labels }),
      object('policy/v1', 'PodDisruptionBudget', 'keep', {
        spec: { minAvailable: 1, selector: { matchLabels: labels } },
        status: { disruptionsAllowed: 0, currentHealthy: 1, desiredHealthy: 1, expectedPods: 1 },
      }),
    ]);
    const { body } = await lab.untild.check('node-drained', { name: 'draining' });
    expect(body.msg).toMatch(/draining: PodsRemain: .*web-1.*keep/);
    const { reply } = await lab.open('node-drained', { name: 'draining' }, /PodsRemain/);
    await lab.cluster.remove(web);
    expect((await reply).status).toBe(200);
  });
});

needs('kubernetes-1.20')('ready on Kubernetes 1.20', () => {
  const lab = useLab({ version: '1.20' });

  it('reads a Service’s Endpoints, where EndpointSlices are not served at v1', async () => {
    const metadata = { name: 'web', namespace: 'default' };
    const ports = [{ port: 80 }];
    await lab.cluster.create({
      apiVersion: 'v1',
      kind: 'Service',
      metadata,
      spec: { selector: { app: 'web' }, ports },
    });
    const { reply } = await lab.open('ready', { objects: 'svc/web' }, /NoEndpoints/);
    const subsets = [{ addresses: [{ ip: '192.0.2.1' }], ports }];
    await lab.cluster.create({ apiVersion: 'v1', kind: 'Endpoints', metadata, subsets });
    expect((await reply).status).toBe(200);
  });
});
