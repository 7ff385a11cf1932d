import { describe, expect, it } from 'vitest';
import { condition, node, pod } from '../lab/objects.js';
import { evaluate } from './support.js';

const T = Date.parse('2026-01-05T08:00:00Z');
const DIGEST = `sha256:${'ab'.repeat(32)}`;
const lease = (renewed) => ({
  kind: 'Lease',
  metadata: { name: 'a' },
  spec: { renewTime: new Date(renewed).toISOString() },
});
const taint = (effect) => ({ taints: [{ key: 'dedicated', effect }] });
const tainted = (key, effect = 'NoSchedule') => ({ taints: [{ key, effect }] });
const reporting = (type, status = true) => ({ conditions: [condition(type, status)] });
const SCHEDULABLE = { schedulable: true };
const others = (count) => Array.from({ length: count }, (_, index) => `registry.example.com/other-${index}:1`);

function table(check, base, rows) {
  describe(check, () => {
    it.each(rows)('%s', (_title, params, options, expected, related) => {
      const { state, reason } = evaluate(check, { ...base, ...params }, [node('a', options)], related);
      expect(`${state} ${reason}`).toBe(expected ?? 'satisfied Satisfied');
    });
  });
}

table('node-ready', { name: 'A' }, [
  ['Ready passes', {}, {}],
  ['NotReady gives the kubelet’s reason', {}, { ready: false }, 'pending KubeletNotReady'],
  ['Unknown blocks', {}, { ready: 'Unknown' }, 'pending NodeStatusUnknown'],
  ['no Ready condition blocks', {}, { ready: null }, 'pending ConditionMissing'],
  ['a cordoned node passes', {}, { unschedulable: true }],
  ['but not if it must be schedulable', { schedulable: 'yes' }, { unschedulable: true }, 'pending Cordoned'],
  ['no network yet', SCHEDULABLE, tainted('node.kubernetes.io/network-unavailable'), 'pending Tainted'],
  ['no cloud provider yet', SCHEDULABLE, tainted('node.cloudprovider.kubernetes.io/uninitialized'), 'pending Tainted'],
  ['an agent’s startup taint', SCHEDULABLE, tainted('node.cilium.io/agent-not-ready', 'NoExecute'), 'pending Tainted'],
  ['a role’s taint', SCHEDULABLE, tainted('node-role.kubernetes.io/control-plane')],
  ['a dedicated node', SCHEDULABLE, taint('NoSchedule')],
  ['pressure with no taint', SCHEDULABLE, reporting('DiskPressure'), 'pending DiskPressure'],
  ['tolerated pressure', { ...SCHEDULABLE, tolerate: 'node.kubernetes.io/disk-pressure' }, reporting('DiskPressure')],
  ['taints matter only if it must be schedulable', {}, tainted('node.kubernetes.io/network-unavailable')],
  ['1.34 is v1.34.3', { kubelet_version: '1.34' }, {}],
  ['1.3 is not v1.34.3', { kubelet_version: '1.3' }, {}, 'pending VersionMismatch'],
  ['a build suffix may be left out', { kubelet_version: 'v1.11.0' }, { kubeletVersion: 'v1.11.0+d4cacc0' }],
  ['a suffix whose + became a space', { kubelet_version: '1.11.0 d4cacc0' }, { kubeletVersion: 'v1.11.0+d4cacc0' }],
  ['another suffix', { kubelet_version: '1.30.1+k3s2' }, { kubeletVersion: 'v1.30.1+k3s1' }, 'pending VersionMismatch'],
  ['a later heartbeat', { reported_after: T / 1000 }, { heartbeat: T + 1000 }],
  ['a heartbeat of the same second', { reported_after: T / 1000 }, { heartbeat: T }, 'pending NotReported'],
  [
    'a Lease renewed 19 s later',
    { reported_after: T / 1000 },
    { heartbeat: T },
    'pending NotReported',
    [lease(T + 19_000)],
  ],
  ['a Lease renewed 20 s later', { reported_after: T / 1000 }, { heartbeat: T }, undefined, [lease(T + 20_000)]],
  [
    'a Lease does not make up for NotReady',
    { reported_after: T / 1000 },
    { ready: false },
    'pending KubeletNotReady',
    [lease(T + 60_000)],
  ],
]);

table('node-annotations', { name: 'a' }, [
  ['the default key', {}, { annotations: { 'node.openshift.io/md5sum': 'x' } }],
  ['an empty value is missing', {}, { annotations: { 'node.openshift.io/md5sum': '' } }, 'pending AnnotationMissing'],
  ['no annotations', {}, {}, 'pending AnnotationMissing'],
  ['a key that every object inherits', { annotation: 'constructor' }, { annotations: {} }, 'pending AnnotationMissing'],
  ['a value with = and a comma', { annotation: 'k=a=b,c' }, { annotations: { k: 'a=b,c' } }],
  ['another value', { annotation: { k: 'new' } }, { annotations: { k: 'old' } }, 'pending AnnotationMismatch'],
  ['a boolean in a map', { annotation: { k: true } }, { annotations: { k: 'true' } }],
  ['every key is needed', { annotation: ['k', 'l'] }, { annotations: { k: '1' } }, 'pending AnnotationMissing'],
]);

table('node-selector', { selector: '!nothing' }, [
  ['a free node', {}, {}],
  ['no match', { selector: 'infra=true' }, { labels: { infra: 'false' } }, 'pending TooFew'],
  ['NotReady', {}, { ready: false }, 'pending KubeletNotReady'],
  ['cordoned, whatever is tolerated', { tolerate: '*' }, { unschedulable: true }, 'pending Cordoned'],
  ['NoSchedule', {}, taint('NoSchedule'), 'pending Tainted'],
  ['NoExecute', { tolerate: 'other' }, taint('NoExecute'), 'pending Tainted'],
  ['PreferNoSchedule', {}, taint('PreferNoSchedule')],
  ['a tolerated key', { tolerate: 'other,dedicated' }, taint('NoSchedule')],
  ['all tolerated', { tolerate: '*' }, taint('NoExecute')],
  ...['DiskPressure', 'OutOfDisk', 'NetworkUnavailable', 'MemoryPressure', 'PIDPressure'].flatMap((type) => [
    [`${type} with no taint`, {}, reporting(type), `pending ${type}`],
    [`${type}=False`, {}, reporting(type, false)],
    [`${type} tolerated by its own name`, { tolerate: type }, reporting(type)],
  ]),
  ['a condition tolerated by its taint', { tolerate: 'node.kubernetes.io/out-of-disk' }, reporting('OutOfDisk')],
  ['a condition under *', { tolerate: '*' }, reporting('DiskPressure')],
  ['two needed', { min_passing: 2 }, {}, 'pending TooFew'],
]);

const running = (options) => [pod('x', 'p', { node: 'a', image: 'nginx:1.7.9', ...options })];

table('image-pulled', { name: 'a', image: 'nginx:1.7.9' }, [
  ['listed', {}, { images: ['nginx:1.7.9'] }],
  ['another tag', {}, { images: ['nginx:1.7.10'] }, 'pending ImageMissing'],
  ['each image is needed', { image: 'nginx:1.7.9,redis' }, { images: ['nginx:1.7.9'] }, 'pending ImageMissing'],
  ['a digest wins over a tag', { image: `nginx:2@${DIGEST}` }, { images: [['nginx:1', `nginx@${DIGEST}`]] }],
  ['an entry with no names', {}, { images: [{ names: [] }] }, 'pending ImageMissing'],
  ['a short name under containerd', {}, { images: ['registry.example.com/nginx:1.7.9'] }, 'pending ImageMissing'],
  [
    'a short name under CRI-O',
    { runtime: 'crio' },
    { runtime: 'cri-o://1.11', images: ['registry.example.com/nginx:1.7.9'] },
  ],
  [
    'another runtime',
    { runtime: 'docker' },
    { runtime: 'cri-o://1.11', images: ['nginx:1.7.9'] },
    'failed RuntimeMismatch',
  ],
  ['no runtime yet', { runtime: 'docker' }, { runtime: '' }, 'pending RuntimeUnknown'],
  ['49 others', {}, { images: others(49) }, 'pending ImageMissing'],
  ['50 others', {}, { images: others(50) }, 'unknown ImageListTruncated'],
  [
    'five other names of it',
    {},
    { images: [[1, 2, 3, 4, 5].map((tag) => `nginx:${tag}`)] },
    'unknown ImageListTruncated',
  ],
  ['four other names of it', {}, { images: [[1, 2, 3, 4].map((tag) => `nginx:${tag}`)] }, 'pending ImageMissing'],
  ['five names of another image', {}, { images: [others(5)] }, 'pending ImageMissing'],
  ['a running container', {}, {}, undefined, running()],
  ['a container that waits for it', {}, {}, 'pending ImageMissing', running({ waiting: 'ErrImagePull' })],
  ['a container on another node', {}, {}, 'pending ImageMissing', running({ node: 'b' })],
]);

it('names the image that a short name matched under CRI-O', () => {
  const nodes = [node('a', { runtime: 'cri-o://1.11', images: ['registry.example.com/openshift/node:v3.11'] })];
  expect(evaluate('image-pulled', { name: 'a', image: 'openshift/node:v3.11' }, nodes).line).toBe(
    '1 of 1 nodes have the image: on a, openshift/node:v3.11 matched registry.example.com/openshift/node:v3.11',
  );
});

describe('refusals', () => {
  it.each([
    ['node-ready', {}, /name: say which nodes/],
    ['node-annotations', { selector: 'a=b' }, /registered_only/],
    ['image-pulled', { image: 'nginx', registered_only: false }, /registered_only/],
    ['node-ready', { name: 'a', kubelet_version: 1.3 }, /kubelet_version: .*quote it/],
    ['node-annotations', { name: 'a', annotation: 'k=' }, /annotation: k has an empty value/],
    ['node-annotations', { name: 'a', annotation: 'k,l' }, /annotation: "k,l" is not a key/],
    ['node-selector', {}, /selector: is required/],
    ['image-pulled', { name: 'a', image: 'nginx:' }, /image: "nginx:" is not an image reference/],
  ])('%s %j', (check, params, message) => expect(() => evaluate(check, params, [])).toThrow(message));
});
