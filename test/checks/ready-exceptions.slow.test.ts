import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, beforeEach, describe, expect, it } from 'vitest';
import replySchema from '../../schemas/reply.json' with { type: 'json' };
import { cleanEnvironment } from '../lab/environment.js';
import { condition, crd, deployment, event, job, pod, statefulSet } from '../lab/objects.js';
import { run } from '../lab/processes.js';
import { startUntild, UNTILD } from '../lab/untild.js';
import { OK, useLab } from './support.js';

describe('ready', () => {
  const lab = useLab();
  let namespace;
  const object = (apiVersion, kind, name, fields) => ({ apiVersion, kind, metadata: { name, namespace }, ...fields });
  const createAll = (objects) => Promise.all(objects.map((each) => lab.cluster.create(each)));
  const check = async (params) => (await lab.untild.check('ready', params)).body;
  const service = (name) => object('v1', 'Service', name, { spec: { selector: { app: name }, ports: [{ port: 80 }] } });
  const gadget = (name, status) => object('example.com/v1', 'Gadget', name, { status });
  const wait = (...words) =>
    run([...UNTILD, 'wait', ...words], { env: cleanEnvironment({ KUBECONFIG: lab.cluster.kubeconfig }) });

  beforeAll(() =>
    createAll([
      crd('example.com', 'Gadget', { shortNames: ['gd'] }),
      crd('example.com', 'Service'),
      crd('monitoring.coreos.com', 'ServiceMonitor'),
    ]),
  );
  beforeEach(async () => (namespace = await lab.cluster.namespace()));

  it('needs the count of each kind when it has names too', async () => {
    const configMap = (name) => object('v1', 'ConfigMap', name);
    await createAll([configMap('a'), configMap('b'), deployment(namespace, 'a', { ready: 0 })]);
    const params = { kind: 'cm,deploy', namespace, name: 'a,b' };
    const oneOfEach = await check({ ...params, min_passing: 1 });
    expect(oneOfEach).toMatchObject({ ok: false, passed: 2, total: 4, reason: 'PodsUnavailable' });
    await createAll([deployment(namespace, 'b')]);
    expect(await check({ ...params, min_passing: 1 })).toMatchObject({ ok: true, passed: 3, blockers: [] });
    expect(await check({ ...params, min_passing: 2 })).toMatchObject({ ok: false, blockers: [{ name: 'a' }] });
    expect(await check({ ...params, name: 'a,c', exact_count: 0 })).toMatchObject({ ok: false, passed: 2, total: 4 });
    expect(await check({ ...params, name: 'c,d', exact_count: 0 })).toMatchObject({ ok: true, passed: 4, total: 4 });
  });

  it('lists blockers in the order of the manifests, and only with the fields of the schema', async () => {
    await createAll([deployment(namespace, 'z', { ready: 0 }), service('a')]);
    const { blockers } = await check({
      namespace,
      objects: ['deploy/z', 'gadget/m', 'nothing.example.com/k', 'svc/a'],
    });
    expect(blockers.map(({ name, reason }) => `${name} ${reason}`)).toEqual([
      'z PodsUnavailable',
      'm NotFound',
      'k KindNotServed',
      'a NoEndpoints',
    ]);
    const [listed] = (await lab.untild.get('/v1/waits')).body.recent;
    const allowed = Object.keys(replySchema.properties.blockers.items.properties);
    expect(allowed).toEqual(expect.arrayContaining([...blockers, ...listed.blockers].flatMap(Object.keys)));
  });

  it('says in the reply what it has ignored since the wait began', async () => {
    await createAll([deployment(namespace, 'web', { ready: 0 })]);
    const params = { kind: 'deploy', namespace, ignore: 'deploy/late', timeout: 3 };
    const { reply } = await lab.open('ready', params, /nothing matches deploy\/late in ignore/);
    await createAll([deployment(namespace, 'late')]);
    const { body } = await reply;
    expect(body).toMatchObject({ outcome: 'timeout', ignored: [{ name: 'late' }] });
    expect(body.msg).not.toContain('nothing matches');
  });

  it('leaves out what ignore names, and says so', async () => {
    const made = await createAll([deployment(namespace, 'web'), service('metrics'), gadget('g')]);
    const objects = [...made, gadget('absent'), object('other.example.com/v1', 'Policy', 'p')];
    const reply = await check({ objects, ignore: 'svc/metrics,gd,policies,svc/metrix' });
    expect(reply).toMatchObject({
      ok: true,
      total: 1,
      msg: expect.stringContaining('nothing matches svc/metrix in ignore'),
    });
    expect(reply.ignored.map(({ name }) => name).sort()).toEqual(['absent', 'g', 'metrics', 'p']);
    expect(await lab.look('ready', { objects, ignore: 'svc/other,gd,policies' })).toEqual([412, 'NoEndpoints']);
    expect(await lab.look('ready', { kind: 'deploy,svc', namespace, ignore: 'svc/metrics' })).toEqual(OK);
  });

  it('does not pass when everything is ignored', async () => {
    const objects = await createAll([gadget('g')]);
    expect(await lab.look('ready', { objects, ignore: 'Gadget' })).toEqual([400, 'BadRequest']);
    expect(await lab.look('ready', { objects, ignore: 'gd' })).toEqual([412, 'TooFew']);
    expect(await lab.look('ready', { kind: 'gadgets', namespace, ignore: 'gd/g' })).toEqual([412, 'TooFew']);
  });

  it('takes a rule for one object, and notes a rule that matches nothing', async () => {
    const objects = await createAll([gadget('a'), gadget('b')]);
    const reply = await check({ objects, rules: { 'gd/a': 'exists', Gagdet: 'exists' } });
    expect([reply.blockers.map(({ name }) => name), reply.notes]).toEqual([['b'], ['nothing matches Gagdet in rules']]);
  });

  it('hints at one value of rules for all kinds, which passes no core Service', async () => {
    const [dead, ...objects] = await createAll([
      service('dead'),
      object('example.com/v1', 'Service', 's'),
      gadget('g', { conditions: [condition('Available', true)] }),
      pod(namespace, 'forever', { spec: { restartPolicy: 'Never' } }),
    ]);
    const rules = /rules=(\S+)\./.exec((await check({ objects })).blockers[0].hint)[1];
    expect(await lab.look('ready', { objects, rules })).toEqual(OK);
    expect(await lab.look('ready', { objects: [dead, ...objects], rules })).toEqual([412, 'NoEndpoints']);
  });

  it("lets a request's rule win over the file's, and the file's over the built-in one", async ({ onTestFinished }) => {
    const objects = await createAll([object('monitoring.coreos.com/v1', 'ServiceMonitor', 'm')]);
    expect(await lab.look('ready', { objects })).toEqual(OK);
    const file = join(lab.cluster.dir, 'rules.yaml');
    writeFileSync(file, 'servicemonitors.monitoring.coreos.com:\n  until: has(self.status)\n');
    const untild = await startUntild({ kubeconfig: lab.cluster.kubeconfig, args: ['--rules', file] });
    onTestFinished(() => untild.stop());
    expect((await untild.check('ready', { objects })).status).toBe(412);
    expect((await untild.check('ready', { objects, rules: { ServiceMonitor: 'exists' } })).status).toBe(200);
    expect((await wait('servicemonitor/m', '-n', namespace, '--timeout=0', '--rules', file)).code).toBe(1);

    writeFileSync(file, 'Gadget:\n  until: self.?status.orValue({}) != {}\n');
    const { code, stderr } = await wait('gd/g', '--rules', file);
    expect([code, stderr]).toEqual([2, expect.stringMatching(/--rules: Gadget: until: .*write has\(/)]);
  });

  it.each([
    ['Completed', OK],
    ['BackoffLimitExceeded', [424, 'BackoffLimitExceeded']],
    ['SuccessfulCreate', [412, 'NotFound']],
  ])('judges a Job that is gone by its newest event, %s', async (reason, expected) => {
    const once = job(namespace, 'once', { spec: { ttlSecondsAfterFinished: 0 } });
    await lab.cluster.create(event(once, { reason: 'Completed', at: Date.now() - 60_000 }));
    await lab.cluster.create(event(once, { reason }));
    expect(await lab.look('ready', { objects: [once] })).toEqual(expected);
    expect(await lab.look('ready', { objects: [job(namespace, 'once')] })).toEqual([412, 'NotFound']);
  });

  it('waits for a hook that has left no event, and names ignore', async () => {
    const hook = job(namespace, 'hook', { annotations: { 'helm.sh/hook': 'pre-install' } });
    const { reply } = await lab.open('ready', { objects: [hook] }, /Helm hook.*ignore=job\/hook/);
    await lab.cluster.create(hook);
    expect((await reply).status).toBe(200);
  });

  it('follows a custom resource to the pod of its StatefulSet', async () => {
    const [owner] = await createAll([gadget('db', { conditions: [condition('Ready', false)] })]);
    const [members] = await createAll([statefulSet(namespace, 'db', { owner, ready: 0 })]);
    const waiting = { reason: 'ErrImagePull', message: 'manifest unknown' };
    await createAll([pod(namespace, 'db-0', { owner: members, labels: { app: 'db' }, phase: 'Pending', waiting })]);
    const { reply } = await lab.open('ready', { objects: [owner] }, /pod db-0: ErrImagePull.*no such image/);
    await lab.cluster.setStatus(owner, { conditions: [condition('Ready', true)] });
    await lab.cluster.setStatus(members, statefulSet(namespace, 'db').status);
    expect((await reply).status).toBe(200);
  });

  it('prints no warning of its own over many objects', async () => {
    await createAll(Array.from({ length: 13 }, (_, index) => gadget(`g${index}`)));
    const { code, stderr } = await wait('gadgets', '--all', '-n', namespace, '--timeout=0');
    expect([code, stderr]).toEqual([1, expect.not.stringContaining('Warning')]);
  });
});
