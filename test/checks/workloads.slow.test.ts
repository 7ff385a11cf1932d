import { beforeEach, describe, expect, it } from 'vitest';
import { needs } from '../lab/needs.js';
import { daemonSet, deployment, job, node, pod, statefulSet } from '../lab/objects.js';
import { OK, useLab } from './support.js';

const HELD = { finalizers: ['example.com/hold'] };

describe('workloads whose status a test writes', () => {
  const lab = useLab();
  let namespace;
  beforeEach(async () => (namespace = await lab.cluster.namespace()));

  it('waits for a Job that does not exist yet', async () => {
    const { reply, says } = await lab.open('job', { namespace, selector: 'step=migrate' }, /TooFew/);
    const made = await lab.cluster.create(job(namespace, 'j', { state: 'running', labels: { step: 'migrate' } }));
    await says(/1 pods active/);
    await lab.cluster.setStatus(made, { ...job(namespace, 'j').status, startTime: made.status.startTime });
    expect((await reply).status).toBe(200);
  });

  it('answers a failed Job at once, with its reason', async () => {
    await lab.cluster.create(job(namespace, 'j', { state: 'failed', reason: 'DeadlineExceeded', message: 'Too long' }));
    const { status, body } = await lab.untild.wait('job', { namespace, name: 'j', timeout: '1h' });
    expect([status, body.reason, body.blockers[0].namespace]).toEqual([424, 'DeadlineExceeded', namespace]);
  });

  it('does not pass on a selector that never matches', async () => {
    const { status, body } = await lab.untild.wait('pods', { namespace, selector: 'app=typo', timeout: 0.3 });
    expect([status, body.reason, body.msg]).toEqual([
      412,
      'TooFew',
      expect.stringContaining(`none match in namespace ${namespace}`),
    ]);
  });

  it('does not pass on a Ready pod that is being deleted', async () => {
    await lab.cluster.remove(await lab.cluster.create(pod(namespace, 'p', HELD)));
    expect(await lab.look('pods', { namespace })).toEqual([412, 'TooFew']);
    expect(await lab.look('pods', { namespace, name: 'p' })).toEqual([412, 'Terminating']);
  });

  it('gives three stuck pods one timeout, not three', async () => {
    for (const name of ['a', 'b', 'c']) await lab.cluster.create(pod(namespace, name, { ready: false }));
    const { status, body } = await lab.untild.wait('pods', { namespace, timeout: 3 });
    expect([status, body.blockers.length]).toEqual([412, 3]);
    expect(body.elapsed).toBeGreaterThanOrEqual(3);
    expect(body.elapsed).toBeLessThan(6);
  });

  it('passes a complete Deployment beside a terminating pod, unless old pods must be gone', async () => {
    await lab.cluster.create(deployment(namespace, 'web'));
    const old = await lab.cluster.create(pod(namespace, 'web-old', { labels: { app: 'web' }, ...HELD }));
    await lab.cluster.remove(old);
    const params = { namespace, kind: 'deploy', name: 'web' };
    expect(await lab.look('rollout', params)).toEqual(OK);
    expect(await lab.look('rollout', { ...params, old_pods_gone: true })).toEqual([412, 'OldPodsRemain']);
    const { reply } = await lab.open('rollout', { ...params, old_pods_gone: true }, /web-old/);
    await lab.cluster.patch(old, { metadata: { finalizers: null } });
    expect((await reply).status).toBe(200);
  });

  it('says that a DaemonSet selects no node', async () => {
    await lab.cluster.create(daemonSet(namespace, 'd', { desired: 0 }));
    const params = { namespace, kind: 'DaemonSet', name: 'd' };
    const { status, body } = await lab.untild.check('rollout', params);
    expect([status, body.msg]).toEqual([412, expect.stringContaining('selects no node')]);
    expect(await lab.look('rollout', { ...params, min_pods: 0 })).toEqual(OK);
  });

  it('does not pass a DaemonSet that its controller has not seen', async () => {
    await lab.cluster.create(daemonSet(namespace, 'd', { status: null }));
    expect(await lab.look('rollout', { namespace, kind: 'ds', name: 'd', min_pods: 0 })).toEqual([412, 'StaleStatus']);
  });

  it('names the pod and the NotReady node that hold a DaemonSet at 2 of 3', async () => {
    const owner = await lab.cluster.create(daemonSet(namespace, 'd', { desired: 3, ready: 2 }));
    for (const n of [1, 2, 3]) {
      await lab.cluster.create(node(`n${n}`, { ready: n < 3 || 'Unknown' }));
      await lab.cluster.create(pod(namespace, `d-${n}`, { owner, labels: { app: 'd' }, node: `n${n}`, ready: n < 3 }));
    }
    const { status, body } = await lab.untild.wait('rollout', { namespace, kind: 'ds', name: 'd', timeout: 0.3 });
    expect(status).toBe(412);
    expect(body.msg).toMatch(/2 of 3 pods are available; pod d-3 on n3: .*node n3 is not Ready: NodeStatusUnknown/);
  });

  it('chooses pods across namespaces', async () => {
    const other = await lab.cluster.namespace();
    await lab.cluster.create(pod(namespace, 'twin', { labels: { twin: 'yes' } }));
    const late = await lab.cluster.create(pod(other, 'twin', { labels: { twin: 'yes' }, ready: false }));
    expect(await lab.look('pods', { namespace: '*', name: 'twin' })).toEqual([412, 'NotReady']);
    const { reply } = await lab.open('pods', { namespace: '*', selector: 'twin=yes' }, /^1 of 2/);
    await lab.cluster.setStatus(late, pod(other, 'twin').status);
    expect((await reply).body.matched.map((match) => match.namespace).sort()).toEqual([namespace, other].sort());
  });

  it('catches a restart since a mark, and waits for one', async () => {
    const made = await lab.cluster.create(pod(namespace, 'controllers'));
    const { mark } = (await lab.untild.wait('pods', { namespace, mark: true })).body;
    const { reply } = await lab.open('pods', { namespace, restarted_since: mark }, /NotRestarted/);
    await lab.cluster.setStatus(
      made,
      pod(namespace, 'controllers', { restarts: 1, startedAt: '2026-01-05T08:00:00Z' }).status,
    );
    expect((await reply).status).toBe(200);
    const { status, body } = await lab.untild.wait('pods', { namespace, not_restarted_since: mark });
    expect([status, body.msg]).toEqual([
      424,
      expect.stringMatching(/controllers: Restarted: .*started 2026-01-05T08:00:00Z/),
    ]);
  });
});

needs('controllers')('rollouts under the real kube-controller-manager', () => {
  const lab = useLab({ controllers: true });
  let namespace;
  beforeEach(async () => (namespace = await lab.cluster.namespace()));

  /** Plays the kubelet until `reply` comes: each pod that `may` start becomes Ready, and deleted ones go. */
  async function runPods(reply, may = () => true) {
    let over = false;
    void reply.finally(() => (over = true));
    while (!over) {
      const { items } = await lab.cluster.api('GET', `/api/v1/namespaces/${namespace}/pods`);
      for (const item of items.map((each) => ({ ...each, apiVersion: 'v1', kind: 'Pod' }))) {
        const gone = () => {};
        if (item.metadata.deletionTimestamp) await lab.cluster.remove(item).catch(gone);
        else if (item.status.phase === 'Pending' && may(item))
          await lab.cluster.setStatus(item, pod('', '').status).catch(gone);
      }
      await new Promise((resolve) => setTimeout(resolve, 50));
    }
    return reply;
  }
  const images = async () => {
    const { items } = await lab.cluster.api('GET', `/api/v1/namespaces/${namespace}/pods`);
    return items.map(({ spec, status }) => `${spec.containers[0].image} ${status.phase}`);
  };
  const setImage = (workload, image, spec) =>
    lab.cluster.patch(workload, { spec: { ...spec, template: { spec: { containers: [{ name: 'main', image }] } } } });
  const rolledOut = (kind, params) =>
    lab.untild.wait('rollout', { namespace, kind, name: 'w', timeout: 60, ...params });

  it('passes a Deployment only once every pod is new, when asked right after the change', async () => {
    const made = await lab.cluster.create(deployment(namespace, 'w', { replicas: 3, image: 'app:1', status: null }));
    expect((await runPods(rolledOut('Deployment'))).status).toBe(200);
    await setImage(made, 'app:2');
    expect((await runPods(rolledOut('Deployment', { old_pods_gone: true }))).status).toBe(200);
    expect(await images()).toEqual(Array(3).fill('app:2 Running'));
  });

  it('fails a Deployment at its progress deadline and names the stuck pod; a fix is not failed by the old status', async () => {
    const made = await lab.cluster.create(
      deployment(namespace, 'w', { status: null, spec: { progressDeadlineSeconds: 2 } }),
    );
    const { status, body } = await rolledOut('Deployment');
    expect([status, body.reason]).toEqual([424, 'ProgressDeadlineExceeded']);
    expect(body.msg).toMatch(/pod w-\S+: Pending: it is not scheduled yet/);
    await setImage(made, 'app:2', { progressDeadlineSeconds: 600 });
    expect(
      (await runPods(rolledOut('Deployment'), ({ spec }) => spec.containers[0].image === 'app:2')).body.outcome,
    ).toBe('satisfied');
  });

  it('stops at a StatefulSet’s partition', async () => {
    const made = await lab.cluster.create(statefulSet(namespace, 'w', { replicas: 3, image: 'app:1', status: null }));
    expect((await runPods(rolledOut('sts'))).status).toBe(200);
    await setImage(made, 'app:2', { updateStrategy: { rollingUpdate: { partition: 2 } } });
    expect((await runPods(rolledOut('sts'))).status).toBe(200);
    expect(await images()).toEqual(['app:1 Running', 'app:1 Running', 'app:2 Running']);
  });

  it('holds a DaemonSet at 1 of 1 until the second node has joined, and through an update', async () => {
    await lab.cluster.create(node('first'));
    const made = await lab.cluster.create(daemonSet(namespace, 'w', { image: 'app:1', status: null }));
    // There is no scheduler, so each pod is bound to the node that its controller chose.
    const bind = ({ metadata: { name }, spec }) => {
      const [target] =
        spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms[0].matchFields[0]
          .values;
      const binding = { apiVersion: 'v1', kind: 'Binding', metadata: { name }, target: { kind: 'Node', name: target } };
      if (!spec.nodeName)
        lab.cluster.api('POST', `/api/v1/namespaces/${namespace}/pods/${name}/binding`, binding).catch(() => {});
      return spec.nodeName !== undefined;
    };
    const both = { on_nodes: 'first,second' };
    expect((await runPods(rolledOut('ds'), bind)).status).toBe(200);
    expect((await rolledOut('ds', { ...both, timeout: 0.3 })).body.msg).toMatch(
      /no pod on second; node second has not registered/,
    );
    await lab.cluster.create(node('second'));
    expect((await runPods(rolledOut('ds', both), bind)).status).toBe(200);
    await setImage(made, 'app:2');
    expect((await runPods(rolledOut('ds', { ...both, old_pods_gone: true }), bind)).status).toBe(200);
    expect(await images()).toEqual(['app:2 Running', 'app:2 Running']);
  });
});
