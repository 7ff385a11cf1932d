// An upgrade's root cause, and OpenShift's kinds under `ready`. The statuses follow the operators' source.
import { createServer } from 'node:http';
import { once } from 'node:events';
import { beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { imageStream } from '../../src/checks/ready/image-stream.js';
import { untildFor } from '../faults/rig.js';
import { clusterOperator, clusterVersion, pool, release } from '../incidents/reports.js';
import { needs } from '../lab/needs.js';
import { condition, crd, installOpenShiftKinds, node } from '../lab/objects.js';
import { evaluate, OK, useLab } from './support.js';

const [OLD, NEW] = ['4.15.2', '4.16.8'];
const DONE = { [NEW]: 'Completed' };
const MCO = 'machineconfiguration.openshift.io';
const FAILING = condition('Failing', true, {
  reason: 'ClusterOperatorDegraded',
  message: 'Cluster operator etcd is degraded',
});
const rendered = (hash, version) => ({
  apiVersion: `${MCO}/v1`,
  kind: 'MachineConfig',
  metadata: { name: `rendered-worker-${hash}`, annotations: version && { [`${MCO}/release-image-version`]: version } },
});

describe('a move to multi-arch', () => {
  const accepted = (status, message) => [condition('ReleaseAccepted', status, { message })];
  const loaded = (image, architecture) =>
    accepted(true, `Payload loaded version="${NEW}" image="${image}" architecture="${architecture}"`);
  it.each([
    ['not noticed yet', loaded(release(NEW).image, 'amd64'), 'pending'],
    ['refused', accepted(false, 'Retrieving payload failed'), 'pending'],
    ['loaded, and not in the history yet', loaded('other', 'Multi'), 'pending'],
    ['complete', loaded(release(NEW).image, 'Multi'), 'satisfied'],
  ])('%s', (_title, conditions, state) => {
    const object = clusterVersion(DONE, { desiredUpdate: { version: NEW, architecture: 'Multi' }, conditions });
    for (const params of [{}, { version: NEW }])
      expect(evaluate('cluster-version', params, [object]).state).toBe(state);
  });
});

it.each([
  [[rendered('b', NEW)], {}, 'satisfied', ''],
  [[rendered('b', NEW)], { has: 'a', updatedMachineCount: 1 }, 'pending', '1 of 3 machines'],
  [[rendered('b', OLD), rendered('c', NEW)], {}, 'pending', `it has not rendered ${NEW} yet, and is at ${OLD}`],
  [[rendered('b', OLD)], { paused: true }, 'pending', 'the pool is paused'],
  [[rendered('b')], {}, 'pending', 'names no release'],
  [[], {}, 'pending', 'does not exist'],
])('a pool at a version (%#)', (configs, options, state, says) => {
  const result = evaluate('machine-config-pool', { version: `v${NEW}` }, [pool('worker', options)], configs);
  expect(result).toMatchObject({ state, line: expect.stringContaining(says) });
});

it('operators come degraded, then at work, then those that have not had their turn', () => {
  const operators = [
    clusterOperator('authentication', OLD, { degraded: true }),
    clusterOperator('baremetal', OLD),
    clusterOperator('etcd', OLD, { progressing: true }),
    clusterOperator('ingress', OLD, { degraded: true }),
    clusterOperator('storage', OLD, { available: false }),
  ];
  for (const allow of [false, true]) {
    const { blockers } = evaluate('cluster-operators', { version: NEW, allow_progressing: allow }, operators);
    expect(blockers.map(({ name }) => name).join(' ')).toBe('ingress authentication storage etcd baremetal');
  }
});

it.each([
  ['DockerImage', undefined, 'NotImported'],
  ['DockerImage', { items: [{ generation: 1 }] }, 'NotImported'],
  ['DockerImage', { items: [{ generation: 2 }] }, 'Satisfied'],
  ['DockerImage', { items: null, conditions: [condition('ImportSuccess', false)] }, 'ImportFailed'],
  ['ImageStreamTag', undefined, 'Satisfied'],
])('an ImageStream with a tag from a %s that has %j', (kind, seen, reason) => {
  const spec = { tags: [{ name: 'a', generation: 2, from: { kind } }] };
  expect(imageStream({ spec, status: { tags: seen && [{ tag: 'a', ...seen }] } }).reason).toBe(reason);
});

needs('kubernetes-1.34')('OpenShift on a cluster', () => {
  const lab = useLab();
  const script = (object) => lab.cluster.setStatus(object, object.status);
  const msg = async (check, params) => (await lab.untild.check(check, params)).statusMessage;
  const daemon = (said) => Object.fromEntries(Object.entries(said).map(([key, value]) => [`${MCO}/${key}`, value]));

  /** A node that lasts for one test. */
  async function machine(name, said, options) {
    const [role] = name.split('-');
    const annotations = daemon({ currentConfig: `rendered-${role}-a`, desiredConfig: `rendered-${role}-a`, ...said });
    const labels = { [`node-role.kubernetes.io/${role === 'infra' ? 'worker' : role}`]: '' };
    const made = await lab.cluster.create(node(name, { labels, annotations, ...options }));
    onTestFinished(() => lab.cluster.remove(made));
  }

  beforeAll(async () => {
    await installOpenShiftKinds(lab.cluster);
    await lab.cluster.create(crd(MCO, 'MachineConfig', { scope: 'Cluster' }));
    const workers = pool('worker');
    workers.spec.nodeSelector = { matchLabels: { 'node-role.kubernetes.io/worker': '' } };
    const operators = ['authentication', 'etcd', 'machine-config'].map((name) => clusterOperator(name, NEW));
    for (const object of [clusterVersion(DONE), workers, rendered('b', OLD), ...operators])
      await lab.cluster.create(object);
  });

  it('ready passes a healthy cluster, and not a failing release, which allow_failing only mentions', async () => {
    const objects = 'clusterversion/version,co/etcd,mcp/worker';
    expect(await lab.look('ready', { objects })).toEqual(OK);
    await script(clusterVersion(DONE, { conditions: [FAILING] }));
    expect((await lab.look('ready', { objects }))[0]).toBe(412);
    const { status, body } = await lab.untild.check('cluster-version', { allow_failing: true });
    expect([status, body.msg]).toEqual([200, expect.stringContaining('Failing=True: Cluster operator etcd')]);
  });

  it("ready reads OpenShift 3's apiVersion: v1 in the kind's group", async () => {
    const objects = [{ apiVersion: 'v1', kind: 'DeploymentConfig', metadata: { name: 'web' } }];
    expect(await lab.look('ready', { objects })).toEqual([412, 'NotFound']);
  });

  it('a pool waits for the release to be rendered', async () => {
    const { reply } = await lab.open('machine-config-pool', { version: NEW }, /has not rendered/);
    await lab.cluster.patch(rendered('b'), rendered('b', NEW));
    expect((await reply).status).toBe(200);
  });

  it('a pool names its nodes that are at work', async () => {
    const working = { desiredConfig: 'rendered-worker-b', state: 'Working', desiredDrain: 'drain-rendered-worker-b' };
    await machine('worker-0', {});
    await machine('worker-1', working);
    await machine('worker-2', { ...working, lastAppliedDrain: working.desiredDrain });
    await machine('worker-3', working, { ready: 'Unknown' });
    await machine('infra-1', {}, { unschedulable: true });
    await script(pool('worker', { has: 'a', updatedMachineCount: 0 }));
    expect(await msg('machine-config-pool', { current: true })).toMatch(
      /0 of 3 machines .*worker-3 is rebooting.*worker-1 is draining; node worker-2 is updating\./,
    );
  });

  it('so does the operator that updates them', async () => {
    await machine('master-1', { desiredConfig: 'rendered-master-b', desiredDrain: 'drain-rendered-master-b' });
    await script(clusterOperator('machine-config', OLD, { progressing: { message: `Working towards ${NEW}` } }));
    expect(await msg('cluster-operators', {})).toContain(`Working towards ${NEW}; node master-1 is draining`);
    await script(clusterOperator('machine-config', NEW));
  });

  describe('while operators are degraded', () => {
    const members = `[${'{Member:ID:123456789 name:"master-1" peerURLs:"https://10.0.0.1:2380" Healthy:true} '.repeat(6)}]`;
    const message = [
      `EtcdEndpointsDegraded: quorum is not fault tolerant: ${members}`,
      'EtcdMembersDegraded: 2 of 3 members are available, master-0 is unhealthy',
    ].join('\n');
    const BOTH = ['cluster-version', 'cluster-operators'];
    beforeAll(async () => {
      await script(clusterVersion({ [NEW]: 'Partial' }, { conditions: [FAILING] }));
      await script(clusterOperator('etcd', NEW, { degraded: { message } }));
      await script(
        clusterOperator('authentication', NEW, { degraded: { message: '1 of 3 instances are unavailable' } }),
      );
    });

    it.each(BOTH)(
      '%s leads with the line that tells, and not with a worker that etcd does not run on',
      async (check) => {
        await machine('worker-1', {}, { ready: 'Unknown' });
        const shown = await msg(check, {});
        expect(shown).toMatch(/^[^:]+: etcd: Degraded: EtcdMembersDegraded: 2 of 3 members/);
        expect(shown).not.toContain('peerURLs');
      },
    );

    it.each(BOTH)('%s leads with a master that is down, and lists it once', async (check) => {
      await machine('master-0', {}, { ready: 'Unknown' });
      const { body } = await lab.untild.check(check, {});
      expect(body.msg).toMatch(/^[^:]+: master-0: NodeStatusUnknown: .*Kubelet stopped posting/);
      expect(body.blockers.map(({ name }) => name).join(' ')).toMatch(/^master-0 etcd authentication( version)?$/);
    });

    it.each(BOTH)('%s leads with a master that cannot pull its OS image', async (check) => {
      await machine('master-0', { state: 'Degraded', reason: 'failed to update OS: manifest unknown' });
      expect(await msg(check, {})).toMatch(/^[^:]+: master-0: Degraded: .*failed to update OS: manifest unknown/);
    });

    it('a Role without nodes gets the same outcome, and the operator', async (test) => {
      const rules = [{ apiGroups: ['config.openshift.io'], resources: ['*'], verbs: ['get', 'list', 'watch'] }];
      const kubeconfig = lab.cluster.writeKubeconfig({ token: await lab.cluster.userWith(rules) });
      const { status, body } = await (await untildFor(test, { kubeconfig })).check('cluster-operators', {});
      expect([status, body.msg]).toEqual([412, expect.stringContaining('EtcdMembersDegraded')]);
    });
  });

  describe('a Project that the list does not have yet', () => {
    const ROOT = '/apis/project.openshift.io';
    const GROUP = { name: 'project.openshift.io', versions: [{ version: 'v1' }] };
    const resources = (name, kind) => ({
      resources: [{ name, kind, namespaced: false, verbs: ['get', 'list', 'watch'] }],
    });

    it.for([1, 30])('is not gone until a GET says so, among %i names', async (count, test) => {
      // As OpenShift's API server answers: the list has no resourceVersion, and comes from a cache.
      const answers = {
        '/api/v1': resources('pods', 'Pod'),
        '/apis': { groups: [GROUP] },
        [ROOT]: GROUP,
        [`${ROOT}/v1`]: resources('projects', 'Project'),
        [`${ROOT}/v1/projects`]: { metadata: {}, items: [] },
        [`${ROOT}/v1/projects/p0`]: { metadata: { name: 'p0', resourceVersion: '7' } },
      };
      const server = createServer(({ url }, response) => {
        const answer = answers[url.split('?')[0]];
        response.writeHead(answer ? 200 : 404).end(JSON.stringify(answer ?? {}));
      }).listen(0, '127.0.0.1');
      test.onTestFinished(() => server.close());
      await once(server, 'listening');
      const kubeconfig = lab.cluster.writeKubeconfig({ server: `http://127.0.0.1:${server.address().port}` });
      const untild = await untildFor(test, { kubeconfig });

      const gone = { kind: 'project', name: Array.from({ length: count }, (_, n) => `p${n}`), for: 'delete' };
      expect((await untild.wait('resource', { ...gone, timeout: 2 })).body).toMatchObject({ reason: 'StillExists' });
      delete answers[`${ROOT}/v1/projects/p0`];
      expect((await untild.wait('resource', gone)).status).toBe(200);
    });
  });
});
