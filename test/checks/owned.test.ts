// Rules that reach from an object to those that it owns, against a real API server. The tests play the operators.
import { beforeAll, beforeEach, describe, expect, it } from 'vitest';
import { condition, crd, deployment, job, pod } from '../lab/objects.js';
import { startUntild } from '../lab/untild.js';
import { OK, useLab } from './support.js';

const READY = { conditions: [condition('Ready', true)] };
const NO_IMAGE = { phase: 'Pending', waiting: { reason: 'ImagePullBackOff', message: 'manifest unknown' } };

describe('owned objects', () => {
  const lab = useLab();
  let namespace;
  const check = async (params) => (await lab.untild.check('ready', params)).body;
  const create = (apiVersion, kind, name, { owner, annotations, ...fields } = {}) => {
    const { ownerReferences } = job(namespace, name, { owner }).metadata;
    return lab.cluster.create({
      apiVersion,
      kind,
      metadata: { name, namespace, annotations, ownerReferences },
      ...fields,
    });
  };
  const gadget = (name, fields) => create('example.com/v1', 'Gadget', name, fields);
  const part = (name, fields) => create('example.com/v1', 'Part', name, fields);

  beforeAll(() => {
    const definitions = [
      crd('example.com', 'Gadget'),
      crd('example.com', 'Part'),
      crd('helm.cattle.io', 'HelmChart'),
      ...['Certificate', 'CertificateRequest', 'Issuer'].map((kind) => crd('cert-manager.io', kind)),
      ...['Order', 'Challenge'].map((kind) => crd('acme.cert-manager.io', kind)),
      ...['Subscription', 'ClusterServiceVersion'].map((kind) =>
        crd('operators.coreos.com', kind, { version: 'v1alpha1' }),
      ),
    ];
    return Promise.all(definitions.map((definition) => lab.cluster.create(definition)));
  });
  beforeEach(async () => (namespace = await lab.cluster.namespace()));

  it('waits for a HelmChart to get its Job, and for that Job to complete', async () => {
    const owner = await create('helm.cattle.io/v1', 'HelmChart', 'web', { spec: { chart: 'web' } });
    await lab.cluster.create(job(namespace, 'of-another'));
    const { reply, says } = await lab.open('ready', { objects: [owner] }, /NothingOwned: it has no Job/);
    const install = await lab.cluster.create(job(namespace, 'install', { owner, state: 'running' }));
    await says(/its Job install: 1 pods active/);
    const { startTime } = install.status;
    await lab.cluster.setStatus(install, { ...job(namespace, 'install').status, startTime });
    expect((await reply).status).toBe(200);
  });

  it('follows a Certificate down to its Challenge, and shows each change there', async () => {
    const waiting = { conditions: [condition('Ready', false, { reason: 'Pending' })] };
    const certificate = await create('cert-manager.io/v1', 'Certificate', 'tls', { status: waiting });
    const annotations = { 'cert-manager.io/certificate-revision': '1' };
    const request = await create('cert-manager.io/v1', 'CertificateRequest', 'tls-1', {
      owner: certificate,
      annotations,
      status: waiting,
    });
    const order = await create('acme.cert-manager.io/v1', 'Order', 'o', {
      owner: request,
      status: { state: 'pending' },
    });
    const challenge = await create('acme.cert-manager.io/v1', 'Challenge', 'c', {
      owner: order,
      status: { state: 'pending' },
    });
    const { reply, says } = await lab.open('ready', { objects: [certificate] }, /its Challenge c/);
    await lab.cluster.setStatus(challenge, { state: 'pending', reason: "wrong status code '404'" });
    await says(/its Challenge c: .*wrong status code '404'/);
    expect((await check({ objects: [certificate] })).blockers[0].cause).toMatch(/^its Challenge c: .*'404'$/);
    await lab.cluster.setStatus(certificate, READY);
    expect((await reply).status).toBe(200);
  });

  it("ends a Subscription's wait as stuck, with its operator's pod", async () => {
    const olm = (kind, name, status) => create('operators.coreos.com/v1alpha1', kind, name, { status });
    const objects = [await olm('Subscription', 'db', { state: 'AtLatestKnown', installedCSV: 'db.v1' })];
    const csv = await olm('ClusterServiceVersion', 'db.v1', { phase: 'Installing', reason: 'InstallWaiting' });
    const operator = await lab.cluster.create(deployment(namespace, 'db', { owner: csv, ready: 0 }));
    const labels = { app: 'db', 'pod-template-hash': '1' };
    const pods = {
      ...deployment(namespace, 'db-1', { owner: operator, labels, podLabels: labels, status: null }),
      kind: 'ReplicaSet',
    };
    await lab.cluster.create(pod(namespace, 'db-1-a', { owner: await lab.cluster.create(pods), labels, ...NO_IMAGE }));
    const { status, body } = await lab.untild.wait('ready', { objects, stuck_for: 1, timeout: 60 });
    expect([status, body.reason]).toEqual([424, 'Stuck']);
    expect(body.msg).toMatch(/pod db-1-a: ImagePullBackOff/);
  });

  it("judges a Subscription's CSV that a failed resolution named first", async () => {
    const olm = (kind, name, status) => create('operators.coreos.com/v1alpha1', kind, name, { status });
    const message = 'clusterserviceversion db.v1 exists and is not referenced by a subscription';
    await olm('ClusterServiceVersion', 'db.v1', { phase: 'Succeeded' });
    const subscription = await olm('Subscription', 'db', {
      conditions: [condition('ResolutionFailed', true, { message })],
    });
    const { reply } = await lab.open('ready', { objects: [subscription] }, /ResolutionFailed/);
    await lab.cluster.setStatus(subscription, { state: 'AtLatestKnown', installedCSV: 'db.v1', conditions: [] });
    const { status, body } = await reply;
    expect(status, body.msg).toBe(200);
  });

  it("judges them by the caller's rules, and lets none of them fail its owner", async () => {
    const owner = await gadget('g', { spec: { revision: 2 }, status: READY });
    await part('old', { owner, spec: { revision: 1 }, status: { phase: 'Failed' } });
    const present = await part('new', { owner, spec: { revision: 2 }, status: { phase: 'Failed' } });
    const rules = {
      gadgets: { owned: { kind: 'parts', where: 'owned.spec.revision == self.spec.revision' } },
      parts: { fail_when: { cel: 'self.status.phase == "Failed"', says: 'it is {.status.phase}' }, for: 'create' },
    };
    expect(await check({ objects: [owner], rules })).toMatchObject({
      outcome: 'pending',
      msg: expect.stringMatching(/its Part new: it is Failed/),
    });
    await lab.cluster.setStatus(present, { phase: 'Up' });
    expect(await check({ objects: [owner], rules })).toMatchObject({
      ok: true,
      msg: expect.not.stringMatching(/nothing/),
    });
  });

  it('finds none of a kind that is not served', async () => {
    const objects = [await gadget('g', { status: READY })];
    const look = (owned) => lab.look('ready', { objects, rules: { gadgets: { owned } } });
    expect(await look({ kind: 'things.example.org', optional: true })).toEqual(OK);
    expect(await look('things.example.org')).toEqual([412, 'NothingOwned']);
  });

  it('blocks on objects that own each other', async () => {
    const first = await gadget('a', { status: READY });
    const owner = await gadget('b', { owner: first, status: READY });
    await lab.cluster.patch(first, {
      metadata: { ownerReferences: job(namespace, 'a', { owner }).metadata.ownerReferences },
    });
    const { msg } = await check({ objects: [first], rules: { gadgets: { owned: 'gadgets' } } });
    expect(msg).toMatch(/nested more than 8 deep/);
  });

  it('needs the right to a kind only for a pass that rests on it', async ({ onTestFinished }) => {
    const token = await lab.cluster.userWith([
      { apiGroups: ['example.com'], resources: ['gadgets'], verbs: ['get', 'list', 'watch'] },
    ]);
    const untild = await startUntild({ kubeconfig: lab.cluster.writeKubeconfig({ token }), args: ['--trust-local'] });
    onTestFinished(() => untild.stop());
    const look = (object, owned) => untild.check('ready', { objects: [object], rules: { gadgets: { owned } } });
    const [up, down] = [
      await gadget('up', { status: READY }),
      await gadget('down', { status: { conditions: [condition('Ready', false)] } }),
    ];
    expect(await look(up, 'parts')).toMatchObject({
      status: 502,
      body: { reason: 'Forbidden', msg: expect.stringMatching(/parts/) },
    });
    expect(await look(up, { kind: 'parts', optional: true })).toMatchObject({
      status: 200,
      body: { msg: expect.stringMatching(/may not read the parts/) },
    });
    expect(await look(down, 'parts')).toMatchObject({ status: 412, body: { reason: 'NotReady' } });
  });

  it('shows the values of a status that no rule knows only to a trusted caller', async ({ onTestFinished }) => {
    const objects = [
      await gadget('g', { status: { ClusterStatus: 'CreateFailed', url: 'postgres://shop:hunter2@db' } }),
    ];
    const { msg } = await check({ objects });
    expect(msg).toContain('its status: "ClusterStatus=CreateFailed');
    expect(msg).not.toContain('hunter2');
    expect(JSON.stringify(lab.untild.logs)).not.toContain('CreateFailed');

    const untild = await startUntild({ kubeconfig: lab.cluster.kubeconfig });
    onTestFinished(() => untild.stop());
    expect(JSON.stringify((await untild.check('ready', { objects })).body)).not.toContain('CreateFailed');
    for (const rule of [{ owned: 'parts' }, { observed_when: 'true' }, { unless: { cel: 'true' } }]) {
      expect((await untild.check('ready', { objects, rules: { gadgets: rule } })).status).toBe(403);
    }
  });

  it('suggests no rule for a kind that has one', async () => {
    const { blockers } = await check({ objects: [await create('cert-manager.io/v1', 'Issuer', 'ca')] });
    expect(blockers[0]).toMatchObject({ reason: 'NoReadySignal', hint: 'Check that its operator runs.' });
  });
});
