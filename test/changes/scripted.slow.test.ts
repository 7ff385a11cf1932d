// The moment after a change, through the service and a real API server. The tests write the statuses.
import { setTimeout as sleep } from 'node:timers/promises';
import yaml from 'js-yaml';
import { beforeAll, describe, expect, it } from 'vitest';
import { OK, useLab } from '../checks/support.js';
import { cleanEnvironment } from '../lab/environment.js';
import { eventually } from '../lab/eventually.js';
import { condition, crd, deployment, event, job, node, pod, statefulSet } from '../lab/objects.js';
import { showing } from '../lab/observe.js';
import { run } from '../lab/processes.js';
import { startRelay } from '../lab/relay.js';
import { startUntild, UNTILD } from '../lab/untild.js';

const lab = useLab();

/** An untild of its own, behind a relay. With `rules`, it has only those rights. */
async function relayed(onTestFinished, { rules, ...options } = {}) {
  const relay = await startRelay(lab.cluster);
  const kubeconfig = rules
    ? lab.cluster.writeKubeconfig({ token: await lab.cluster.userWith(rules) })
    : relay.kubeconfig;
  const untild = await startUntild({ kubeconfig, ...options });
  onTestFinished(() => untild.stop().then(relay.stop));
  return { relay, untild };
}

const command = (words, objects) =>
  run([...UNTILD, 'wait', ...words], {
    env: cleanEnvironment({ KUBECONFIG: lab.cluster.kubeconfig }),
    input: objects?.map((each) => yaml.dump(each, { skipInvalid: true })).join('---\n'),
  });

describe('what the caller applied', () => {
  const web = (namespace, image) => deployment(namespace, 'web', { image, conditions: [condition('Available', true)] });

  it("waits for a manifest's image to be delivered, and names both", async () => {
    const namespace = await lab.cluster.namespace();
    const live = await lab.cluster.create(web(namespace, 'app:1'));
    const objects = [web(namespace, 'app:2')];
    expect(await lab.look('ready', { objects, match_images: false })).toEqual(OK);
    expect((await command(['-f', '-', '--timeout=0', '--for=condition=Available'], objects)).code).toBe(0);
    const { code, stdout } = await command(['-f', '-', '--timeout=0'], objects);
    expect([code, stdout]).toEqual([1, expect.stringMatching(/NotApplied: .*app:1.*app:2.*match_images=false/)]);

    const { reply } = await lab.open('ready', { objects }, /NotApplied/);
    await lab.cluster.patch(live, { spec: web(namespace, `mirror.example/app:2@sha256:${'a'.repeat(64)}`).spec });
    await lab.cluster.setStatus(live, { observedGeneration: 2 });
    expect((await reply).status).toBe(200);
  });

  it("never passes a namesake of the object in a task's result, also in a large body", async () => {
    const namespace = await lab.cluster.namespace();
    const live = await lab.cluster.create(web(namespace));
    const elsewhere = { ...live, metadata: { ...live.metadata, uid: 'of-another-cluster' } };
    expect(await lab.look('ready', { objects: { result: live } })).toEqual(OK);
    expect(await lab.look('ready', { objects: [elsewhere] })).toEqual(OK);
    for (const diff of ['', 'x'.repeat(100_000)]) {
      const { status, body } = await lab.untild.check('ready', { objects: { result: elsewhere, diff } });
      expect([status, body.msg]).toEqual([
        412,
        expect.stringMatching(/OtherObject: it is another object.*same cluster/),
      ]);
    }
  });
});

describe('a Job that is gone', () => {
  async function gone(...events) {
    const once = job(await lab.cluster.namespace(), 'once', { spec: { ttlSecondsAfterFinished: 0 } });
    for (const [reason, fields] of events) {
      const about = { ...once, ...fields, metadata: { ...once.metadata, uid: 'earlier' } };
      await lab.cluster.create(event(about, { type: 'Normal', reason }));
    }
    return once;
  }

  it("counts only its own events, if it is a task's result", async () => {
    const once = await gone(['Completed']);
    const look = (uid) => lab.look('ready', { objects: { result: { ...once, metadata: { ...once.metadata, uid } } } });
    expect([await look('earlier'), await look('later')]).toEqual([OK, [412, 'NotFound']]);
  });

  it("counts only the Job controller's events about a Job of batch", async () => {
    const volcano = await gone(['Completed', { apiVersion: 'batch.volcano.sh/v1alpha1' }]);
    expect(await lab.look('ready', { objects: [volcano] })).toEqual([412, 'NotFound']);
    expect(await lab.look('ready', { objects: [await gone(['Completed'], ['FinishedWorkload'])] })).toEqual(OK);
  });

  it.each([
    ['Completed', 'condition=Complete', 0],
    ['Completed', 'condition=Failed', 1],
    ['Completed', 'jsonpath={.status.succeeded}=3', 1],
    ['BackoffLimitExceeded', 'condition=Failed', 0],
  ])('after %s, exits under --for=%s with %i', async (reason, form, code) => {
    expect((await command(['-f', '-', '--timeout=0', `--for=${form}`], [await gone([reason])])).code).toBe(code);
  });
});

describe('a finished pod that is deleted during the wait', () => {
  it.each([
    ['condition=Ready', 'Succeeded', 'Running', 200],
    ['condition=Ready', 'Failed', 'Running', 200],
    ['jsonpath={.status.phase}=Succeeded', 'Failed', 'Succeeded', 412],
  ])('under %s, as %s beside a %s one, gives %i', async (form, phase, otherPhase, status) => {
    const namespace = await lab.cluster.namespace();
    const finished = await lab.cluster.create(pod(namespace, 'once', { phase, spec: { restartPolicy: 'Never' } }));
    await lab.cluster.create(pod(namespace, 'other', { phase: otherPhase }));
    const params = { kind: 'pods', namespace, rules: { pods: form }, timeout: status === 200 ? 60 : 3 };
    const { reply } = await lab.open('ready', params, /once/);
    await lab.cluster.remove(finished);
    expect((await reply).status).toBe(status);
  });
});

describe('a custom object', () => {
  const READY = { conditions: [condition('Ready', true)] };
  const create = async (apiVersion, kind, status) =>
    lab.cluster.create({
      apiVersion,
      kind,
      metadata: { name: 'a', namespace: await lab.cluster.namespace() },
      spec: { size: 1 },
      status,
    });
  const named = ({ kind, metadata: { name, namespace } }) => ({ objects: `${kind}/${name}`, namespace });
  beforeAll(async () => {
    await lab.cluster.create(crd('example.com', 'Widget'));
    await lab.cluster.create(crd('monitoring.coreos.com', 'Prometheus', { plural: 'prometheuses' }));
  });

  it("with no generation waits five seconds from an edit, by the server's clock, and keeps its note", async () => {
    const widget = await create('example.com/v1', 'Widget', READY);
    const editedAt = performance.now();
    await lab.cluster.patch(widget, { spec: { size: 2 } });
    const byCondition = { kind: 'Widget', namespace: widget.metadata.namespace, for: 'condition=Ready' };
    expect(await lab.look('resource', byCondition)).toEqual([412, 'JustEdited']);
    const { status, body } = await lab.untild.wait('ready', { ...named(widget), timeout: 60 });
    expect([status, body.msg]).toEqual([200, expect.stringContaining('keeps no generation')]);
    expect(performance.now() - editedAt).toBeGreaterThanOrEqual(5000);

    await sleep(2000);
    await lab.cluster.setStatus(widget, { seen: true });
    expect(await lab.look('ready', named(widget))).toEqual(OK);
  });

  it('does not pass after those seconds on a watch that has missed what its operator said', async ({
    onTestFinished,
  }) => {
    const { relay, untild } = await relayed(onTestFinished);
    const widget = await create('example.com/v1', 'Widget', READY);
    relay.lag(60_000);
    await lab.cluster.patch(widget, { spec: { size: 2 } });
    const reply = untild.wait('ready', { ...named(widget), timeout: 9 });
    await showing(untild, /JustEdited/);
    await lab.cluster.setStatus(widget, { conditions: [condition('Ready', false)] });
    expect((await reply).body.reason).toBe('NotReady');
  });

  it('waits for the workloads that it owns, unless its rule says not to', async () => {
    const owner = await create('example.com/v1', 'Widget', READY);
    await lab.cluster.create(deployment(owner.metadata.namespace, 'web', { owner, ready: 0 }));
    expect(await lab.look('ready', named(owner))).toEqual([412, 'PodsUnavailable']);
    expect(await lab.look('ready', { ...named(owner), rules: { Widget: { owned_workloads: false } } })).toEqual(OK);
  });

  it('reads those together with the object, and nothing twice', async ({ onTestFinished }) => {
    const { relay, untild } = await relayed(onTestFinished);
    await untild.check('ready', named(await create('example.com/v1', 'Widget', READY)));
    const params = named(await create('example.com/v1', 'Widget', READY));
    const isOwn = ({ url }) => url.includes(`/namespaces/${params.namespace}/`);
    relay.delay(5000, '/widgets/');
    expect((await untild.wait('ready', params)).status).toBe(200);
    const sentAt = relay.requests.filter(isOwn).map(({ at }) => at);
    expect([sentAt.length, sentAt.at(-1) - sentAt[0] < 5000]).toEqual([4, true]);
  });

  it("waits for a Prometheus's StatefulSet, though its conditions have the new generation", async () => {
    const statusAt = (observedGeneration) => ({
      replicas: 1,
      updatedReplicas: 1,
      conditions: ['Available', 'Reconciled'].map((type) => condition(type, true, { observedGeneration })),
    });
    const owner = await create('monitoring.coreos.com/v1', 'Prometheus', statusAt(1));
    const members = await lab.cluster.create(statefulSet(owner.metadata.namespace, 'db', { owner }));
    // The times of edits are in whole seconds.
    await sleep(1100);
    await lab.cluster.patch(owner, { spec: { image: 'prometheus:2' } });
    await lab.cluster.setStatus(owner, statusAt(2));
    expect(await lab.look('ready', named(owner))).toEqual([412, 'JustEdited']);
    await lab.cluster.patch(members, { spec: { minReadySeconds: 1 } });
    expect(await lab.look('ready', named(owner))).toEqual([412, 'StaleStatus']);
    await lab.cluster.setStatus(members, { observedGeneration: 2 });
    expect(await lab.look('ready', named(owner))).toEqual(OK);
  });
});

describe("a node's Lease", () => {
  const OVERDUE = [412, 'LeaseNotRenewed'];
  const spec = (leaseDurationSeconds, skewMs = 0) => ({
    leaseDurationSeconds,
    renewTime: new Date(Date.now() + skewMs).toISOString().replace('Z', '000Z'),
  });
  async function join(name, seconds, { skewMs, ...options } = {}) {
    const metadata = { name, namespace: 'kube-node-lease' };
    const made = await lab.cluster.create(node(name, { labels: { pool: name.split('-')[0] }, ...options }));
    const lease = { apiVersion: 'coordination.k8s.io/v1', kind: 'Lease', metadata, spec: spec(seconds, skewMs) };
    return { made, lease: await lab.cluster.create(lease) };
  }
  const overdue = (name) => eventually(async () => (await lab.look('node-ready', { name }))[0] === 412);
  const aboutLeases = (relay) => relay.requests.filter(({ url }) => url.includes('/leases'));

  it('blocks each check on readiness once it is overdue, until it is renewed', async () => {
    const { lease } = await join('dead', 4);
    await overdue('dead');
    expect(await lab.look('node-ready', { name: 'dead' })).toEqual(OVERDUE);
    expect(await lab.look('node-selector', { selector: 'pool=dead' })).toEqual(OVERDUE);
    expect(await lab.look('ready', { objects: 'node/dead' })).toEqual(OVERDUE);
    const { reply } = await lab.open('node-ready', { name: 'dead' }, /LeaseNotRenewed/);
    await lab.cluster.patch(lease, { spec: spec(600) });
    expect((await reply).status).toBe(200);
  });

  it("goes by the API server's clock, and not the node's", async () => {
    await join('behind', 600, { skewMs: -3600_000 });
    await join('ahead', 4, { skewMs: 3600_000 });
    await overdue('ahead');
    expect(await lab.look('node-ready', { name: 'behind' })).toEqual(OK);
  });

  it('takes one request, and no watch, while it is renewed', async ({ onTestFinished }) => {
    const { relay, untild } = await relayed(onTestFinished);
    await join('up-1', 600);
    const { made } = await join('up-2', 600, { ready: false });
    const reply = untild.wait('node-ready', { selector: 'pool=up', min_count: 2, timeout: 60 });
    await showing(untild, /up-2/);
    await lab.cluster.setStatus(made, node('up-2').status);
    expect((await reply).status).toBe(200);
    expect(aboutLeases(relay).map(({ watch }) => watch)).toEqual([false]);
  });

  it('is not read again when its node turns Ready after a long time away', async ({ onTestFinished }) => {
    const { relay, untild } = await relayed(onTestFinished);
    const { made } = await join('back', 12, { ready: false });
    await sleep(7000);
    const reply = untild.wait('node-ready', { name: 'back', timeout: 60 });
    await showing(untild, /KubeletNotReady/);
    await lab.cluster.setStatus(made, node('back').status);
    expect([(await reply).status, aboutLeases(relay).length]).toEqual([200, 1]);
  });

  it('is noticed when it lapses while the wait is for another node', async () => {
    const { lease } = await join('pair-1', 8);
    const { made } = await join('pair-2', 600, { ready: false });
    const { reply, says } = await lab.open('node-ready', { name: ['pair-1', 'pair-2'] }, /pair-2/);
    await says(/LeaseNotRenewed/);
    await lab.cluster.setStatus(made, node('pair-2').status);
    await says(/^1 of 2 .*pair-1: LeaseNotRenewed/);
    await lab.cluster.patch(lease, { spec: spec(600) });
    expect((await reply).status).toBe(200);
  });

  it('is read again before its node passes by a new label', async () => {
    const { made } = await join('spare', 6);
    const { reply } = await lab.open('node-selector', { selector: 'pool=infra', timeout: 8 }, /TooFew/);
    await overdue('spare');
    await sleep(1000);
    await lab.cluster.patch(made, { metadata: { labels: { pool: 'infra' } } });
    expect((await reply).status).toBe(412);
  });

  it('does not restart stable_for as it is renewed', async () => {
    const { lease } = await join('steady', 12);
    const renewing = setInterval(() => lab.cluster.patch(lease, { spec: spec(12) }), 300);
    const waits = [1, 2, 3].map(() => lab.untild.wait('node-ready', { name: 'steady', stable_for: 7, timeout: 13 }));
    const replies = await Promise.all(waits).finally(() => clearInterval(renewing));
    expect(replies.map(({ status }) => status)).toEqual([200, 200, 200]);
  });

  it('has no say without the right to read it, and is no pass while it cannot be read', async ({ onTestFinished }) => {
    await join('hidden', 4);
    await overdue('hidden');
    const rules = [{ apiGroups: [''], resources: ['nodes'], verbs: ['get', 'list', 'watch'] }];
    const limited = await relayed(onTestFinished, { rules });
    expect((await limited.untild.check('node-ready', { name: 'hidden' })).status).toBe(200);
    const { relay, untild } = await relayed(onTestFinished);
    relay.throttle({ status: 500, match: '/leases' });
    expect((await untild.wait('node-ready', { name: 'hidden', timeout: 1 })).status).toBe(502);
  });
});
