import { beforeEach, describe, expect, it, onTestFinished } from 'vitest';
import { useLab } from '../checks/support.js';
import { condition, daemonSet, deployment, event, job, node, pod } from '../lab/objects.js';
import { startRelay } from '../lab/relay.js';
import { startUntild } from '../lab/untild.js';

const minutesAgo = (minutes) => Date.now() - minutes * 60_000;

describe('a blocker says why', () => {
  const lab = useLab();
  let namespace;
  beforeEach(async () => (namespace = await lab.cluster.namespace()));
  const create = (object) => lab.cluster.create(object);
  const msg = async (check, params) => (await lab.untild.check(check, params)).body.msg;
  const pulling = (object, at) =>
    event(object, { type: 'Normal', reason: 'Pulling', message: 'Pulling image "registry.example.com/node:3"', at });

  it('leads from a workload to its stuck pod and that container’s last exit', async () => {
    await create(deployment(namespace, 'web', { replicas: 2, ready: 1 }));
    await create(pod(namespace, 'web-fine', { labels: { app: 'web' } }));
    const stuck = pod(namespace, 'web-stuck', { labels: { app: 'web' }, waiting: 'CrashLoopBackOff', restarts: 4 });
    stuck.status.containerStatuses[0].lastState = { terminated: { exitCode: 137, reason: 'OOMKilled' } };
    await create(stuck);
    expect(await msg('rollout', { namespace, kind: 'Deployment' })).toMatch(
      /pod web-stuck: CrashLoopBackOff: .*last exit 137 \(OOMKilled\)/,
    );
  });

  it('leads from a failed Job to its pod’s exit', async () => {
    const made = await create(job(namespace, 'j', { state: 'failed' }));
    await create(pod(namespace, 'j-1', { labels: made.spec.template.metadata.labels, owner: made, phase: 'Failed' }));
    expect(await msg('job', { namespace })).toMatch(
      /BackoffLimitExceeded.*pod j-1: Error: container main exited with 1/,
    );
  });

  it('leads from a workload with no pod to its own warning', async () => {
    const made = await create(daemonSet(namespace, 'd', { ready: 0 }));
    await create(event(made, { reason: 'FailedCreate', message: 'serviceaccount "sync" not found' }));
    expect(await msg('rollout', { namespace, kind: 'ds' })).toMatch(
      /event FailedCreate .*serviceaccount "sync" not found/,
    );
  });

  it('gives the scheduler’s message, once', async () => {
    const message = '0/3 nodes are available: 3 Insufficient cpu.';
    const made = await create(
      pod(namespace, 'p', {
        phase: 'Pending',
        conditions: [condition('PodScheduled', false, { reason: 'Unschedulable', message })],
      }),
    );
    await create(event(made, { reason: 'FailedScheduling', message }));
    expect(await msg('pods', { namespace })).toBe(`0 of 1 pods ready: ${namespace}/p: Unschedulable: ${message}`);
  });

  it('leads from a missing annotation to the sync pod’s pull, until that has ended', async () => {
    await create(node('infra-1'));
    const owner = await create(daemonSet(namespace, 'sync'));
    const params = { name: 'infra-1', daemonset: `${namespace}/sync` };
    expect(await msg('node-annotations', params)).toContain('has no pod on it');
    const made = await create(pod(namespace, 'sync-x7', { owner, node: 'infra-1', phase: 'Pending' }));
    await create(pulling(made, minutesAgo(29)));
    expect(await msg('node-annotations', params)).toMatch(
      /infra-1: AnnotationMissing: .*pod sync-x7 .*pulling image "registry.example.com\/node:3" for 29m/,
    );
    await create(event(made, { type: 'Normal', reason: 'Pulled' }));
    expect(await msg('node-annotations', params)).not.toContain('pulling');
  });

  it('ignores the events of an earlier pod of the same name', async () => {
    const earlier = await create(pod(namespace, 'p'));
    await create(event(earlier, { message: 'long ago' }));
    await lab.cluster.remove(earlier);
    await create(pod(namespace, 'p', { ready: false }));
    expect(await msg('pods', { namespace })).toMatch(/running and not ready$/);
  });

  it('leads from a node to its Warning event', async () => {
    const made = await create(node('sick', { ready: false }));
    await create(event(made, { reason: 'KubeletSetupFailed', message: 'no space left on device' }));
    expect(await msg('node-ready', { name: 'sick' })).toMatch(
      /container runtime is down; event KubeletSetupFailed .*no space left/,
    );
  });

  it('leads from a missing node to one with a like name, either way round', async () => {
    await Promise.all([create(node('long.example.com')), create(node('short'))]);
    expect(await msg('node-ready', { name: 'long' })).toContain('registered as long.example.com');
    expect(await msg('node-ready', { name: 'short.example.com' })).toContain('registered as short,');
  });

  it('leads from a namespace that won’t go to its finalizers and what remains', async () => {
    const made = { apiVersion: 'v1', kind: 'Namespace', metadata: { name: namespace } };
    await lab.cluster.remove(made);
    await lab.cluster.setStatus(made, {
      conditions: [
        condition('NamespaceContentRemaining', true, { message: 'widgets.example.com has 2 resource instances' }),
      ],
    });
    expect(await msg('resource', { kind: 'ns', name: namespace, for: 'delete' })).toMatch(
      /finalizers are kubernetes; widgets.example.com has 2/,
    );
  });

  it('reads events only for a non-200, and lets the outcome stand when they are slow or forbidden', async () => {
    const relay = await startRelay(lab.cluster);
    const untild = await startUntild({ kubeconfig: relay.kubeconfig });
    onTestFinished(() => untild.stop().then(relay.stop));
    await create(pod(namespace, 'fine'));
    await create(pulling(await create(pod(namespace, 'stuck', { phase: 'Pending' })), minutesAgo(1)));
    expect((await untild.check('pods', { namespace, min_passing: 1 })).status).toBe(200);
    expect(relay.requests.filter(({ url }) => url.includes('/events'))).toEqual([]);
    expect((await untild.check('pods', { namespace })).body.msg).toContain('pulling image');
    for (const fault of [
      () => relay.delay(120_000, '/events'),
      () => relay.throttle({ status: 403, match: '/events' }),
    ]) {
      fault();
      const { status, body } = await untild.check('pods', { namespace });
      expect([status, body.reason, body.msg.includes('pulling')]).toEqual([412, 'ContainerCreating', false]);
      relay.heal();
    }
  });
});
