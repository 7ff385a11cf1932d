import { describe, expect, it, onTestFinished } from 'vitest';
import { Planner } from '../../src/wait/plan.js';
import { meta, useLab } from '../checks/support.js';
import { eventually } from '../lab/eventually.js';
import { daemonSet, deployment, job, node, pod } from '../lab/objects.js';
import { metric, requestsOf, showing } from '../lab/observe.js';
import { startUntild } from '../lab/untild.js';

describe('the check of two requests', () => {
  const cluster = { id: 1, tryConnect() {} };
  const follower = { onChange() {} };
  const onNode = { namespace: 'x', on_nodes: 'n' };
  async function share(check, first, second) {
    const planner = new Planner({ default: () => cluster });
    const plan = async (given) => (await planner.prepare(check, given, { trusted: true })).plan;
    const one = await plan(first);
    const open = one.shared.open(follower, one.onlyName);
    const other = await plan(second);
    const joined = other.shared.open({ ...follower }, other.onlyName);
    if (joined === open) return 'the evaluation';
    return other.shared === one.shared ? 'the check' : 'nothing';
  }

  it.each([
    ['node-ready', { name: 'a' }, { name: 'A', title: 'again', timeout: 5 }, 'the evaluation'],
    ['node-ready', { name: 'a' }, { name: 'b' }, 'the check'],
    ['node-ready', { name: 'a' }, { name: 'b', schedulable: true }, 'nothing'],
    ['node-ready', { name: 'a' }, { name: 'a,b' }, 'nothing'],
    ['node-ready', { name: 'a', min_count: 1 }, { min_count: 1 }, 'nothing'],
    ['node-ready', { name: 'a', mark: true }, { name: 'b', mark: true }, 'nothing'],
    ['pods', { name: 'a' }, { name: 'a', namespace: 'other' }, 'nothing'],
    ['static-pod', { name: 'a', ...onNode }, { name: 'b', ...onNode }, 'nothing'],
    ['ready', { objects: 'deploy/a' }, { objects: 'deploy/a' }, 'the evaluation'],
  ])('for %s with %j and %j shares %s', async (check, first, second, shared) => {
    expect(await share(check, first, second)).toBe(shared);
  });
});

describe('waits that differ only in the name', () => {
  const lab = useLab();

  it('each answer for their own object, whatever befalls the others', async () => {
    const namespace = await lab.cluster.namespace();
    const names = ['first', 'fails', 'missing', 'passes'];
    const made = (name, state) => meta(job(namespace, name), { labels: { state } });
    for (const name of ['first', 'fails', 'passes']) await lab.cluster.create(made(name, 'new'));
    const [until, fail_when] = ['done', 'broken'].map((state) => `self.metadata.labels.state == "${state}"`);
    const waits = {};
    for (const name of names) {
      waits[name] = await lab.open(
        'resource',
        { kind: 'job', namespace, name, until, fail_when },
        RegExp(`/${name}: `),
      );
    }
    async function end(name, state) {
      await lab.cluster.patch(made(name), { metadata: { labels: { state } } });
      const { outcome, total, matched, blockers } = (await waits[name].reply).body;
      return [outcome, total, ...[...matched, ...blockers].map((each) => each.name)];
    }
    expect(await end('first', 'done')).toEqual(['satisfied', 1, 'first']);
    expect(await end('fails', 'broken')).toEqual(['failed', 1, 'fails']);
    expect(await end('passes', 'done')).toEqual(['satisfied', 1, 'passes']);
    await waits.missing.says(/^0 of 1 .*missing: NotFound/);
    await lab.cluster.create(made('missing', 'new'));
    expect(await end('missing', 'done')).toEqual(['satisfied', 1, 'missing']);
  });

  it('are not refused for a name that RBAC hides from another', async () => {
    await lab.cluster.create(node('allowed', { ready: false }));
    const rule = { apiGroups: [''], resources: ['nodes'], verbs: ['get', 'list', 'watch'], resourceNames: ['allowed'] };
    const untild = await startUntild({
      kubeconfig: lab.cluster.writeKubeconfig({ token: await lab.cluster.userWith([rule]) }),
    });
    onTestFinished(() => untild.stop());
    untild.wait('node-ready', { name: 'hidden' }).catch(() => {});
    await showing(untild, /Forbidden/);
    const reply = untild.wait('node-ready', { name: 'allowed' });
    await showing(untild, /allowed: /);
    await lab.cluster.setStatus(node('allowed'), node('allowed').status);
    expect((await reply).status).toBe(200);
  });

  it('and hosts that all reach their pods at once share a few reads of them', async () => {
    const namespace = await lab.cluster.namespace();
    const hosts = Array.from({ length: 100 }, (_, index) => `host-${index}`);
    const owner = await lab.cluster.create(daemonSet(namespace, 'sync', { desired: hosts.length, ready: 0 }));
    const labels = { app: 'sync' };
    await Promise.all(hosts.map((host) => lab.cluster.create(pod(namespace, host, { node: host, labels, owner }))));
    const ask = (host) => lab.untild.wait('rollout', { kind: 'ds', namespace, name: 'sync', on_nodes: host });
    const replies = Promise.all(hosts.map(ask));
    await showing(lab.untild, /0 of 100 pods are available/, hosts.length);
    const before = await requestsOf(lab.untild, 'watch');
    await lab.cluster.setStatus(owner, daemonSet('', '', { desired: hosts.length }).status);
    expect(new Set((await replies).map(({ status }) => status))).toEqual(new Set([200]));
    expect((await requestsOf(lab.untild, 'watch')) - before).toBeLessThan(hosts.length / 2);
  });

  it('leave nothing watched once they have ended', async () => {
    const namespace = await lab.cluster.namespace();
    await lab.cluster.create(deployment(namespace, 'a', { ready: 0 }));
    await Promise.all(
      ['a', 'b'].map((name) => lab.untild.wait('rollout', { kind: 'deploy', namespace, name, timeout: 0.5 })),
    );
    await eventually(async () => (await metric(lab.untild, 'untild_watches')) === 0, { timeout: 30_000 });
  });
});
