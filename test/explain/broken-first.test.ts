import { describe, expect, it, onTestFinished } from 'vitest';
import { evaluate, useLab } from '../checks/support.js';
import { deployment, job, node, pod } from '../lab/objects.js';
import { startRelay } from '../lab/relay.js';
import { startUntild } from '../lab/untild.js';

const numbered = (count) => Array.from({ length: count }, (_, index) => `app-${String(index + 1).padStart(3, '0')}`);
const STARTING = { phase: 'Pending' };
const NO_IMAGE = { phase: 'Pending', waiting: 'ImagePullBackOff' };

describe('among objects that say by themselves what is wrong', () => {
  it.each(['ErrImagePull', 'CrashLoopBackOff', 'CreateContainerConfigError', 'InvalidImageName'])(
    'the pod with %s comes before 150 that are starting',
    (waiting) => {
      const pods = [...numbered(150).map((name) => pod('a', name, STARTING)), pod('a', 'z', { waiting })];
      const { reason, blockers } = evaluate('pods', {}, pods);
      expect([reason, blockers[0].name, blockers[1].name]).toEqual([waiting, 'z', 'app-001']);
    },
  );

  it('a pod that has failed comes before one that is broken', () => {
    const pods = [pod('a', 'a', NO_IMAGE), pod('a', 'z', { phase: 'Failed' })];
    expect(evaluate('pods', { state: 'succeeded' }, pods)).toMatchObject({ state: 'failed', reason: 'Error' });
  });

  it('a dead node comes before one that is starting', () => {
    const nodes = [node('a', { ready: false }), node('z', { ready: 'Unknown' })];
    expect(evaluate('node-ready', { min_count: 2 }, nodes).reason).toBe('NodeStatusUnknown');
  });
});

describe('among workloads, whose pods say what is wrong', () => {
  const lab = useLab();

  /** A Deployment with no available pod. Resolves to that pod. */
  async function starting(namespace, name, state = STARTING) {
    await lab.cluster.create(deployment(namespace, name, { ready: 0 }));
    const owner = { apiVersion: 'apps/v1', kind: 'ReplicaSet', metadata: { name: `${name}-abc`, uid: name } };
    const labels = { app: name, 'pod-template-hash': 'abc' };
    return lab.cluster.create(pod(namespace, `${name}-abc-xxxxx`, { owner, labels, ...state }));
  }

  it('the 16th of 40 gets its cause and comes first, with one read of the pods', async () => {
    const namespace = await lab.cluster.namespace();
    await Promise.all(numbered(40).map((name) => starting(namespace, name, name === 'app-016' ? NO_IMAGE : STARTING)));
    const relay = await startRelay(lab.cluster);
    const untild = await startUntild({ kubeconfig: relay.kubeconfig });
    onTestFinished(() => untild.stop().then(relay.stop));

    const { body } = await untild.check('rollout', { namespace, kind: 'deploy' });
    expect(body.msg).toMatch(/^0 of 40 deployments rolled out: \S+app-016: .*cannot pull image.*Hint: The image/);
    expect(body.blockers.map(({ name }) => name)).toEqual([...new Set(['app-016', ...numbered(40)])]);
    expect(relay.requests.filter(({ url }) => url.includes('/pods'))).toHaveLength(1);
  });

  it('an open wait turns to the one that breaks, and away from it once it is mended', async () => {
    const namespace = await lab.cluster.namespace();
    const pods = await Promise.all(numbered(12).map((name) => starting(namespace, name)));
    const { says } = await lab.open('ready', { namespace, kind: 'deploy' }, /app-001: .*ContainerCreating/);
    await lab.cluster.setStatus(pods[11], pod(namespace, '', NO_IMAGE).status);
    await says(/^0 of 12 objects ready: Deployment \S+app-012: .*ImagePullBackOff/);
    await lab.cluster.setStatus(pods[11], pod(namespace, '', STARTING).status);
    await says(/^0 of 12 objects ready: Deployment \S+app-001: .*ContainerCreating/);
  });

  it('the last of 12 in as many namespaces comes first', async () => {
    const namespaces = await Promise.all(numbered(12).map(() => lab.cluster.namespace()));
    await Promise.all(namespaces.map((each, index) => starting(each, 'web', index === 11 ? NO_IMAGE : STARTING)));
    const objects = namespaces.map((namespace) => deployment(namespace, 'web'));
    const { body } = await lab.untild.check('ready', { objects });
    expect(body.blockers[0]).toMatchObject({
      namespace: namespaces[11],
      message: expect.stringMatching(/cannot pull/),
    });
  });

  it('the broken part of all comes first, and a failed part before that', async () => {
    const namespace = await lab.cluster.namespace();
    await Promise.all([starting(namespace, 'slow'), starting(namespace, 'broken', NO_IMAGE)]);
    const checks = ['slow', 'broken'].map((name) => ({ check: 'rollout', namespace, kind: 'deploy', name }));
    const { body } = await lab.untild.check('all', { checks });
    expect([body.msg, body.blockers[0].name]).toEqual([expect.stringContaining('cannot pull'), 'broken']);
    await lab.open('all', { checks }, /^0 of 2 checks hold: rollout: .*broken: .*cannot pull/);

    await lab.cluster.create(job(namespace, 'migrate', { state: 'failed' }));
    checks.push({ check: 'job', namespace, name: 'migrate' });
    expect(await lab.look('all', { checks })).toEqual([424, 'BackoffLimitExceeded']);
  });
});
