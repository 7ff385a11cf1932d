import { describe, expect, it } from 'vitest';
import { needs } from '../lab/needs.js';
import { node, pod } from '../lab/objects.js';
import { deleting, evaluate, meta, OK, useLab } from './support.js';

const FALLBACK = 'startup-monitor.static-pods.openshift.io/fallback-';
const STARTED = Date.parse('2026-01-05T08:00:00Z');

function mirror({ on = 'a', namespace = 'control', revision = '8', uid, container = 'c1', annotations, ...rest } = {}) {
  const labels = revision === null ? {} : { revision };
  const made = pod(namespace, `api-${on}`, {
    node: on,
    labels,
    annotations: { 'kubernetes.io/config.mirror': 'hash', ...annotations },
    startedAt: STARTED,
    ...rest,
  });
  made.status.containerStatuses[0].containerID = `containerd://${container}`;
  return meta(made, { uid });
}
const fellBack = (from, revision = '7') => mirror({ revision, annotations: { [`${FALLBACK}for-revision`]: from } });
const initialising = { initContainerStatuses: [{ name: 'setup', state: { running: {} } }] };
const nodes = ['a', 'b'].map((name) => node(name, { labels: name === 'a' ? { master: '' } : {} }));

const BASE = { name: 'api', namespace: 'control' };
const WAYS = {
  on_nodes: (params, pods) => evaluate('static-pod', { ...BASE, on_nodes: 'A', ...params }, pods),
  node_selector: (params, pods) =>
    evaluate('static-pod', { ...BASE, node_selector: 'master', min_count: 1, ...params }, nodes, pods),
};

describe.each(Object.entries(WAYS))('static-pod with %s', (_, look) => {
  it.each([
    ['a ready pod at the revision passes', 8, [mirror()], 'satisfied Satisfied'],
    ['a later revision passes, compared as a number', 8, [mirror({ revision: '10' })], 'satisfied Satisfied'],
    [
      'with no revision asked, a pod without one passes',
      undefined,
      [mirror({ revision: null })],
      'satisfied Satisfied',
    ],
    ['no pod blocks', 8, [], 'pending NotFound'],
    ["another node's pod does not stand in", 8, [mirror({ on: 'b' })], 'pending NotFound'],
    ['a ready pod at an old revision blocks', 8, [mirror({ revision: '7' })], 'pending OldRevision'],
    ['no revision label blocks, even for revision 0', 0, [mirror({ revision: null })], 'pending OldRevision'],
    ['a label that is no number blocks', 8, [mirror({ revision: '9x' })], 'pending OldRevision'],
    ['a slow init container blocks', 8, [mirror({ phase: 'Pending', status: initialising })], 'pending Initializing'],
    ['a crash loop is not failed', 8, [mirror({ waiting: 'CrashLoopBackOff' })], 'pending CrashLoopBackOff'],
    ['an ended pod is not failed, as the kubelet starts it again', 8, [mirror({ phase: 'Failed' })], 'pending Error'],
    ['a ready pod that is being deleted blocks', 8, [deleting(mirror())], 'pending Terminating'],
    ['a fallback from the revision is not failed', 8, [fellBack('8')], 'pending RolledBack'],
    ['a fallback from a later revision blocks', 8, [fellBack('9', '8')], 'pending RolledBack'],
    ['a fallback from an earlier revision is only old', 9, [fellBack('8')], 'pending OldRevision'],
  ])('%s', (_title, revision, pods, expected) => {
    const { state, reason } = look(revision === undefined ? {} : { revision }, pods);
    expect(`${state} ${reason}`).toBe(expected);
  });

  it.each([
    ['k8s.example/api:v2', 'satisfied Satisfied'],
    ['k8s.example/api:v1', 'pending OldImage'],
    ['k8s.example/api:v22', 'pending OldImage'],
  ])('waits for an image, when the pod has %s', (image, expected) => {
    const { state, reason } = look({ image: 'k8s.example/api:v2' }, [mirror({ image })]);
    expect(`${state} ${reason}`).toBe(expected);
  });

  it('tells a replacement from a restart', () => {
    const { mark } = look({ mark: true }, [mirror()]);
    const line = (pod) => look({ not_restarted_since: mark }, [pod]).line;
    expect(line(mirror({ container: 'c2' }))).toMatch(/it was replaced since the mark.*Hint: Its manifest/);
    expect(line(mirror({ container: 'c2', restarts: 1 }))).toMatch(/Hint: Read why it exited/);
  });

  it('says why it fell back', () => {
    const said = { 'for-revision': '8', reason: 'NeverStartedUp', message: 'waiting for port 6443' };
    const annotations = Object.fromEntries(Object.entries(said).map(([key, value]) => [FALLBACK + key, value]));
    expect(look({ revision: 8 }, [mirror({ revision: '7', annotations })]).line).toContain(
      'control/api-a: RolledBack: it fell back from revision 8: NeverStartedUp: waiting for port 6443',
    );
  });

  const before = { uid: 'u1' };
  it.each([
    ['nothing happened', before, 'pending NotRestarted', 'satisfied Satisfied'],
    ['its status changed without a restart', { ...before, since: 0 }, 'pending NotRestarted', 'satisfied Satisfied'],
    ['it turned unready without a restart', { ...before, ready: false }, 'pending NotRestarted', 'pending NotReady'],
    ['only the mirror was made anew', { uid: 'u2' }, 'pending NotRestarted', 'satisfied Satisfied'],
    ['a container restarted', { ...before, restarts: 1, container: 'c2' }, 'satisfied Satisfied', 'failed Restarted'],
    [
      'its manifest went and came back unseen, which keeps the UID and the count',
      { ...before, container: 'c2' },
      'satisfied Satisfied',
      'failed Restarted',
    ],
    [
      'its container exited and has not started again',
      { ...before, phase: 'Failed' },
      'pending NotRestarted',
      'pending Error',
    ],
    ['it was replaced', { uid: 'u2', container: 'c2' }, 'satisfied Satisfied', 'failed Restarted'],
    ['the new one is not ready', { uid: 'u2', container: 'c2', ready: false }, 'pending NotReady', 'failed Restarted'],
    ['it has gone', undefined, 'pending NotFound', 'failed Restarted'],
  ])('compares with a mark when %s', (_title, after, ...expected) => {
    const { mark } = look({ mark: true }, [mirror(before)]);
    const results = ['restarted_since', 'not_restarted_since'].map((key) =>
      look({ [key]: mark }, after ? [mirror(after)] : []),
    );
    expect(results.map(({ state, reason }) => `${state} ${reason}`)).toEqual(expected);
  });

  it('gives no mark of no pod, and refuses the mark of another', () => {
    expect(look({ mark: true }, []).mark).toBeUndefined();
    const { mark } = look({ mark: true }, [mirror()]);
    for (const other of [{ name: 'etcd' }, { namespace: 'other' }])
      expect(() => look({ restarted_since: mark, ...other }, [])).toThrow('taken elsewhere');
  });
});

describe('static-pod', () => {
  it('says that a pod exists which "where" rules out', () => {
    expect(WAYS.on_nodes({ where: 'false' }, [mirror()]).line).toMatch(/^0 of 1 .*api-a: NotMatched: it exists, but/);
  });

  it.each([
    [{}, /^on_nodes: give either/],
    [{ on_nodes: 'a', node_selector: 'master', min_count: 1 }, /^on_nodes: give either/],
    [{ node_selector: 'master' }, /^min_count: is required/],
    [{ node_selector: 'a in (', min_count: 1 }, /^node_selector: /],
    [{ on_nodes: 'a', min_count: 2 }, /^min_count: /],
    [{ on_nodes: 'a', namespace: '*' }, /^namespace: /],
  ])('refuses %j', (params, message) => {
    expect(() => evaluate('static-pod', { ...BASE, ...params }, [])).toThrow(message);
  });
});

needs('kubernetes-1.34')('static-pod on a cluster', () => {
  const lab = useLab();

  it('waits for the nodes to join, and then for the pod of each', async () => {
    const namespace = await lab.cluster.namespace();
    const params = { name: 'api', namespace, node_selector: 'master', min_count: 2, revision: 8 };
    const join = (name) => lab.cluster.create(node(name, { labels: { master: '' } }));
    await join('a');
    await lab.cluster.create(mirror({ namespace }));
    await lab.cluster.create(pod(namespace, 'installer-8-a', { phase: 'Succeeded' }));
    const { reply, says } = await lab.open('static-pod', params, /1 of 2 .*TooFew/);
    await join('b');
    await says(/api-b: NotFound/);
    const old = await lab.cluster.create(mirror({ namespace, on: 'b', revision: '7' }));
    await says(/api-b: OldRevision/);
    await lab.cluster.remove(old);
    await lab.cluster.create(mirror({ namespace, on: 'b' }));
    expect((await reply).body).toMatchObject({ ok: true, matched: [{ name: 'api-a' }, { name: 'api-b' }] });
    expect(await lab.look('static-pod', { name: 'api', namespace, on_nodes: 'a,b' })).toEqual(OK);
    expect(await lab.look('static-pod', { name: 'api', namespace, on_nodes: 'a,b,c' })).toEqual([412, 'NotFound']);
  });
});
