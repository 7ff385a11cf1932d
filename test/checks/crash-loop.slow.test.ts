import { describe, expect, it } from 'vitest';
import { deployment, pod, timestamp } from '../lab/objects.js';
import { showing } from '../lab/observe.js';
import { startRelay } from '../lab/relay.js';
import { startUntild } from '../lab/untild.js';
import { deleting, evaluate, meta, useLab } from './support.js';

const ago = (seconds) => timestamp(Date.now() - seconds * 1000);
const HOUR = 3600;

/** A ready pod whose present run began `age` seconds ago, after one of `lastRun` seconds, which may be unknown. */
function restarted({ age, lastRun = 3, restarts = 2, reason = 'Error', namespace = 'x' }) {
  const made = pod(namespace, 'web-n1', { node: 'n1', labels: { app: 'web' }, restarts, startedAt: ago(age) });
  const terminated = { exitCode: 1, reason, startedAt: ago(age + 10 + lastRun), finishedAt: ago(age + 10) };
  if (lastRun !== null) made.status.containerStatuses[0].lastState = { terminated };
  return made;
}

const lease = (age) => ({
  apiVersion: 'coordination.k8s.io/v1',
  kind: 'Lease',
  metadata: { namespace: 'kube-node-lease', name: 'n1' },
  spec: { renewTime: ago(age).replace('Z', '.000000Z') },
});

describe('a pod that is ready between two crashes', () => {
  const web = meta(deployment('x', 'web'), { generation: 1 });
  it.each([
    ['blocks after its first crash', { age: 1, restarts: 1, lastRun: 4 }, [lease(0)], {}, false],
    ['passes after one restart that ended a long run', { age: 1, restarts: 1, lastRun: 60 }, [lease(0)], {}, true],
    ['passes after one restart, with no run before it', { age: 1, restarts: 1, lastRun: null }, [lease(0)], {}, true],
    [
      'needs a minute after more, with no run before it',
      { age: 58, restarts: 7, lastRun: null },
      [lease(0)],
      {},
      false,
    ],
    ['and no longer', { age: 62, restarts: 7, lastRun: null }, [lease(0)], {}, true],
    ['blocks after its second', { age: 1 }, [lease(0)], {}, false],
    ['blocks until the margin is over', { age: 10 }, [lease(0)], {}, false],
    ['passes after that', { age: 15 }, [lease(0)], {}, true],
    ['must outlast a longer run', { age: 35, lastRun: 30 }, [lease(0)], {}, false],
    ['need not run for over a minute', { age: 62, lastRun: HOUR }, [lease(0)], {}, true],
    ['passes after reboots', { age: 1, reason: 'Unknown' }, [lease(0)], {}, true],
    ['blocks on a node whose clock is behind', { age: HOUR + 1 }, [lease(HOUR)], {}, false],
    ['passes on a node whose clock is ahead', { age: 20 - HOUR }, [lease(-HOUR)], {}, true],
    ['passes once it was seen to last', { age: 1 }, [lease(0)], { hasLasted: () => true }, true],
    ['without a Lease, passes after old crashes', { age: HOUR }, [], {}, true],
    ['without a Lease, allows for some skew', { age: 120 }, [], {}, false],
    [
      'without a Lease, distrusts an old run that is new to it',
      { age: HOUR },
      [],
      { hasChangedWhileWatched: () => true },
      false,
    ],
  ])('%s', (_, run, leases, sight, passes) => {
    const subject = restarted(run);
    const reasons = [
      evaluate('pods', {}, [subject], leases, sight),
      evaluate('static-pod', { name: 'web', namespace: 'x', on_nodes: 'n1' }, [subject], leases, sight),
      evaluate('rollout', { kind: 'deploy' }, [web], [subject, ...leases], sight),
    ].map(({ reason }) => reason);
    expect(reasons).toEqual(Array(3).fill(passes ? 'Satisfied' : 'CrashLooping'));
  });

  it('blocks a workload whose counts have not caught up with the next crash, unless it is on its way out', () => {
    const crashed = pod('x', 'p', { labels: { app: 'web' }, restarts: 1, waiting: 'CrashLoopBackOff' });
    expect(evaluate('rollout', { kind: 'deploy' }, [web], [crashed]).reason).toBe('CrashLoopBackOff');
    expect(evaluate('rollout', { kind: 'deploy' }, [web], [deleting(crashed)]).reason).toBe('Satisfied');
  });
});

describe.concurrent('a brief run on a cluster', () => {
  const lab = useLab();
  async function arrange() {
    const namespace = await lab.cluster.namespace();
    await lab.cluster.create(deployment(namespace, 'web'));
    return { namespace, made: await lab.cluster.create(restarted({ age: 0, lastRun: 0, namespace })) };
  }

  it('passes by itself once it has lasted', async () => {
    const { namespace } = await arrange();
    const { status, body } = await lab.untild.wait('ready', { namespace, objects: 'deploy/web', timeout: 60 });
    expect([status, body.elapsed >= 9]).toEqual([200, true]);
    expect(body.timeline[0].msg).toMatch(/CrashLooping: pod web-n1: .*restarted 2 times.*last exit 1/);
  });

  it('does not pass on a watch that has missed the next crash', async ({ onTestFinished }) => {
    const { namespace, made } = await arrange();
    const relay = await startRelay(lab.cluster);
    const untild = await startUntild({ kubeconfig: relay.kubeconfig });
    onTestFinished(() => untild.stop().then(relay.stop));
    relay.lag(30_000);
    const reply = untild.wait('pods', { namespace, timeout: 13 });
    await showing(untild, /CrashLooping/);
    await lab.cluster.setStatus(made, pod(namespace, 'web-n1', { restarts: 2, waiting: 'CrashLoopBackOff' }).status);
    expect((await reply).body.ok).toBe(false);
  });

  it('passes with a note where pods may not be read', async ({ onTestFinished }) => {
    const { namespace } = await arrange();
    const rule = { apiGroups: ['apps'], resources: ['deployments'], verbs: ['get', 'list', 'watch'] };
    const kubeconfig = lab.cluster.writeKubeconfig({ token: await lab.cluster.userWith([rule]) });
    const untild = await startUntild({ kubeconfig });
    onTestFinished(() => untild.stop());
    const { status, body } = await untild.wait('rollout', { kind: 'deploy', namespace });
    expect([status, body.msg]).toEqual([200, expect.stringContaining('may not read the pods of web')]);
  });
});
