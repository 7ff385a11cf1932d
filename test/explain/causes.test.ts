import { beforeEach, describe, expect, it, onTestFinished } from 'vitest';
import { useLab } from '../checks/support.js';
import { kubeletRequest } from '../lab/certificate-request.js';
import {
  condition,
  daemonSet,
  deployment,
  event,
  installOpenShiftKinds,
  job,
  node,
  pod,
  statefulSet,
} from '../lab/objects.js';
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

  it('names the memory limit, and a missing load balancer', async () => {
    const containers = [{ name: 'main', image: 'app', resources: { limits: { memory: '64Mi' } } }];
    const killed = pod(namespace, 'a', { waiting: 'CrashLoopBackOff', spec: { containers } });
    killed.status.containerStatuses[0].lastState = { terminated: { exitCode: 137, reason: 'OOMKilled' } };
    await create(killed);
    expect(await msg('pods', { namespace })).toMatch(/\(OOMKilled\) at its memory limit of 64Mi/);
    const spec = { type: 'LoadBalancer', ports: [{ port: 80 }] };
    await create({ apiVersion: 'v1', kind: 'Service', metadata: { namespace, name: 'lb' }, spec });
    expect(await msg('ready', { namespace, objects: 'svc/lb' })).toMatch(/Hint: The cluster may have no load balancer/);
  });

  it("tells a StatefulSet's pod of an abandoned revision from a bad image", async () => {
    const owner = await create(statefulSet(namespace, 'db', { ready: 0, updated: 0 }));
    const labels = { app: 'db', 'controller-revision-hash': 'db-typo' };
    await create(pod(namespace, 'db-0', { owner, labels, phase: 'Pending', waiting: 'ImagePullBackOff' }));
    expect(await msg('rollout', { namespace, kind: 'sts' })).toMatch(
      /db-0 is of the abandoned revision db-typo.*Hint: Delete that pod/,
    );
  });

  it('names the namespace of a namesake, also while it waits', async () => {
    const other = await lab.cluster.namespace();
    await create(deployment(other, 'astray'));
    const said = new RegExp(
      `NotFound: no such Deployment exists; there is one in namespace ${other}\\. Hint: .*namespace`,
    );
    expect(await msg('ready', { namespace, objects: 'deploy/astray' })).toMatch(said);
    expect(await msg('rollout', { namespace, kind: 'deploy', name: 'nowhere' })).toMatch(/no such Deployment exists$/);
    expect(await msg('rollout', { namespace: other, kind: 'deploy', name: 'astray', selector: 'a=b' })).toMatch(
      /no such Deployment matches$/,
    );
    const { reply } = await lab.open('rollout', { namespace, kind: 'deploy', name: 'astray' }, said);
    await create(deployment(namespace, 'astray'));
    expect((await reply).status).toBe(200);
  });

  it('names no namesake in a namespace that untild may not read', async () => {
    await create(deployment(await lab.cluster.namespace(), 'hidden'));
    const rules = [{ apiGroups: ['apps'], resources: ['deployments'], verbs: ['get', 'list', 'watch'] }];
    const untild = await startUntild({
      kubeconfig: lab.cluster.writeKubeconfig({ token: await lab.cluster.userWith(rules, { namespace }) }),
    });
    onTestFinished(() => untild.stop());
    const { status, body } = await untild.check('rollout', { namespace, kind: 'deploy', name: 'hidden' });
    expect([status, body.blockers[0].message]).toEqual([412, 'no such Deployment exists']);
  });

  it('names the nearest label where no node matches, also while it waits', async () => {
    await create(
      node('cp-1', { labels: { 'node-role.kubernetes.io/control-plane': '', 'node-role.kubernetes.io/waster': '' } }),
    );
    const selector = 'node-role.kubernetes.io/master';
    const nearest = /none match; there are \d+ nodes, and the nearest label is \S+\/control-plane, on 1 of them$/;
    expect((await lab.untild.check('node-selector', { selector })).body).toMatchObject({
      reason: 'TooFew',
      blockers: [],
      msg: expect.stringMatching(nearest),
    });
    const { reply } = await lab.open('node-selector', { selector }, nearest);
    await create(node('cp-2', { labels: { [selector]: '' } }));
    expect((await reply).status).toBe(200);
  });

  it('names the object whose finalizer holds a namespace', async () => {
    await create({
      apiVersion: 'v1',
      kind: 'ConfigMap',
      metadata: { namespace, name: 'kept', finalizers: ['example.com/hold'] },
    });
    const held = { apiVersion: 'v1', kind: 'Namespace', metadata: { name: namespace } };
    await lab.cluster.remove(held);
    const message = 'Some resources are remaining: configmaps. has 1 resource instances';
    await lab.cluster.setStatus(held, {
      phase: 'Terminating',
      conditions: [condition('NamespaceContentRemaining', true, { message })],
    });
    expect(await msg('resource', { kind: 'ns', name: namespace, for: 'delete' })).toContain(
      'configmaps/kept is held by example.com/hold',
    );
  });

  it('names both budgets that select one pod', async () => {
    await create(node('doubled', { unschedulable: true }));
    await create(pod(namespace, 'p', { node: 'doubled', labels: { app: 'p' } }));
    for (const name of ['one', 'two']) {
      const spec = { maxUnavailable: 1, selector: { matchLabels: { app: 'p' } } };
      const status = { disruptionsAllowed: 1, currentHealthy: 1, desiredHealthy: 0, expectedPods: 1 };
      await create({
        apiVersion: 'policy/v1',
        kind: 'PodDisruptionBudget',
        metadata: { namespace, name },
        spec,
        status,
      });
    }
    expect(await msg('node-drained', { name: 'doubled' })).toMatch(
      /budgets \S+\/one and \S+\/two all select pod p .*two budgets/,
    );
  });

  it('gives namesakes their namespaces, and the other parts of a failed all their state', async () => {
    const other = await lab.cluster.namespace();
    const objects = await Promise.all([namespace, other].map((each) => create(deployment(each, 'web', { ready: 0 }))));
    expect(await msg('ready', { objects })).toMatch(/\(also Deployment test-\w+\/web: /);
    await create(job(namespace, 'broken', { state: 'failed' }));
    await create(deployment(namespace, 'fine'));
    const checks = [
      { check: 'job', namespace, name: 'broken' },
      { check: 'rollout', namespace, kind: 'deploy', name: 'fine' },
    ];
    const { body } = await lab.untild.wait('all', { checks });
    expect(body.results.map(({ outcome }) => outcome)).toEqual(['failed', 'satisfied']);
  });

  it('gives a pull that has just begun no hint', async () => {
    await create(pulling(await create(pod(namespace, 'new', { node: 'a', phase: 'Pending' })), Date.now()));
    const [blocker] = (await lab.untild.check('pods', { namespace })).body.blockers;
    expect([blocker.message, blocker.hint]).toEqual([expect.stringContaining('has been pulling'), undefined]);
  });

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

  const object = (apiVersion, kind, name, spec, status) => ({
    apiVersion,
    kind,
    metadata: { namespace, name },
    spec,
    status,
  });
  const claim = () =>
    object('v1', 'PersistentVolumeClaim', 'data', {
      accessModes: ['ReadWriteOnce'],
      resources: { requests: { storage: '1Gi' } },
    });
  const bound = () => ({ kind: 'pvc', namespace, name: 'data', for: 'jsonpath={.status.phase}=Bound' });

  it('leads from a claim to its Normal event, and to a failure that the next attempt would hide', async () => {
    const made = await create(claim());
    const message = 'waiting for first consumer to be created before binding';
    await create(event(made, { type: 'Normal', reason: 'WaitForFirstConsumer', message }));
    expect(await msg('resource', bound())).toMatch(
      /WaitForFirstConsumer .*before binding\. Hint: .*once a pod uses it/,
    );
    await create(event(made, { reason: 'ProvisioningFailed', message: 'out of capacity' }));
    await create(event(made, { type: 'Normal', reason: 'Provisioning' }));
    expect(await msg('resource', bound())).toMatch(/out of capacity$/);
  });

  it('gives the selector that keeps a pod unscheduled, and not an old event about a claim that has since bound', async () => {
    await create({ ...claim(), status: { phase: 'Bound' } });
    const message = "0/1 nodes are available: 1 node(s) didn't match Pod's node affinity/selector.";
    const conditions = [condition('PodScheduled', false, { reason: 'Unschedulable', message })];
    const spec = {
      nodeSelector: { disk: 'ssd' },
      volumes: [{ name: 'data', persistentVolumeClaim: { claimName: 'data' } }],
    };
    const made = await create(pod(namespace, 'p', { phase: 'Pending', conditions, spec }));
    await create(event(made, { reason: 'FailedScheduling', message: 'pod has unbound PersistentVolumeClaims' }));
    expect(await msg('pods', { namespace })).toMatch(/affinity\/selector; its nodeSelector is disk=ssd$/);
  });

  it('leaves out what a stopped kubelet warned of while it was well', async () => {
    const made = await create(node('quiet', { ready: 'Unknown', heartbeat: minutesAgo(2) }));
    await create(event(made, { reason: 'CgroupV1', message: 'cgroup v1 support is in maintenance mode' }));
    await create(event(made, { reason: 'ImageGCFailed', message: 'it freed 0 bytes', at: minutesAgo(30) }));
    expect(await msg('node-ready', { name: 'quiet' })).toMatch(/stopped posting node status\. Hint: The node is down/);
  });

  it('leaves out a warning that the controller has got past', async () => {
    const made = await create(daemonSet(namespace, 'd', { ready: 0 }));
    await create(event(made, { reason: 'FailedCreate', at: minutesAgo(5) }));
    await create(event(made, { type: 'Normal', reason: 'SuccessfulCreate' }));
    expect(await msg('rollout', { namespace, kind: 'ds' })).not.toContain('FailedCreate');
  });

  it('leads from a workload whose newest pod looks merely slow to the evictions before it', async () => {
    await create(deployment(namespace, 'web', { ready: 0 }));
    const status = { reason: 'Evicted', message: 'Pod ephemeral local storage usage exceeds the total limit' };
    const labels = { app: 'web' };
    for (const name of ['web-1', 'web-2']) await create(pod(namespace, name, { labels, phase: 'Failed', status }));
    await create(pod(namespace, 'web-3', { labels, phase: 'Pending' }));
    expect(await msg('rollout', { namespace, kind: 'deploy' })).toMatch(
      /2 of its pods have ended as Evicted.*total limit/,
    );
  });

  it('leads from a Service to a selector that matches nothing, and then to the pod that is not ready', async () => {
    await create(object('v1', 'Service', 'web', { selector: { app: 'wbe' }, ports: [{ port: 80 }] }));
    const params = { kind: 'svc', namespace, name: 'web', until: 'false' };
    expect(await msg('resource', params)).toContain('its selector app=wbe matches no pod. Hint: Compare');
    await create(pod(namespace, 'p', { labels: { app: 'wbe' }, ready: false }));
    expect(await msg('resource', params)).toMatch(/pod p: NotReady: container main is running and not ready$/);
  });

  it('leads from a pod, a cordoned node or its pool to the budget that keeps the pod there, while it does', async () => {
    const draining = await create(node('draining', { labels: { role: 'worker' } }));
    await create(pod(namespace, 'db-0', { labels: { app: 'db' }, node: 'draining' }));
    const spec = { minAvailable: 1, selector: { matchLabels: { app: 'db' } } };
    const counts = { disruptionsAllowed: 0, currentHealthy: 1, desiredHealthy: 1, expectedPods: 1 };
    const budget = await create(object('policy/v1', 'PodDisruptionBudget', 'db', spec, counts));
    const gone = { kind: 'pod', namespace, name: 'db-0', for: 'delete' };
    expect(await msg('resource', gone)).not.toContain('budget');

    await lab.cluster.patch(draining, { spec: { unschedulable: true } });
    const cause = `disruption budget ${namespace}/db (1 healthy, 1 needed) keeps pod db-0 on cordoned node draining`;
    expect(await msg('resource', gone)).toContain(cause);
    expect(await msg('node-ready', { name: 'draining', schedulable: true })).toContain(cause);
    await installOpenShiftKinds(lab.cluster);
    const pool = {
      apiVersion: 'machineconfiguration.openshift.io/v1',
      kind: 'MachineConfigPool',
      metadata: { name: 'worker' },
    };
    await create({ ...pool, spec: { nodeSelector: { matchLabels: { role: 'worker' } } } });
    expect(await msg('resource', { kind: 'mcp', name: 'worker', for: 'condition=Updated' })).toContain(cause);
    await lab.cluster.setStatus(budget, { disruptionsAllowed: 1 });
    expect(await msg('resource', gone)).not.toContain('budget');
  });

  it('leads from a node that has not registered to its own certificate request', async () => {
    for (const host of ['joining', 'joining-2']) {
      const signerName = 'kubernetes.io/kube-apiserver-client-kubelet';
      const spec = { request: kubeletRequest(lab.cluster.dir, host), signerName, usages: ['client auth'] };
      await create({
        apiVersion: 'certificates.k8s.io/v1',
        kind: 'CertificateSigningRequest',
        metadata: { name: `csr-${host}` },
        spec,
      });
    }
    expect(await msg('node-ready', { name: 'joining' })).toMatch(/request csr-joining is Pending\. Hint: .*approve/);
    expect(await msg('node-ready', { name: 'join' })).not.toContain('request');
  });

  it('names each broken check under all', async () => {
    await create(job(namespace, 'migrate', { state: 'running' }));
    const checks = [
      { check: 'pods', namespace, name: 'absent' },
      { check: 'job', namespace },
    ];
    expect(await msg('all', { checks })).toMatch(/pods: .*absent: NotFound.* \(also job migrate: NotComplete\)$/);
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
