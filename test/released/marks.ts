// The objects and calls with which the release made its marks.
import { node, pod } from '../lab/objects.js';

const STARTED = Date.UTC(2026, 0, 5, 8);
const MIRROR = { 'kubernetes.io/config.mirror': 'hash' };

/** Each object as it was when the marks were made, or after a restart. */
export function markedObjects({ restarted }) {
  const life = restarted ? 2 : 1;
  const running = (name, options) => {
    const made = pod('default', name, { node: 'master', startedAt: STARTED + life * 60_000, ...options });
    made.status.containerStatuses[0].containerID = `containerd://${name}-${life}`;
    return made;
  };
  const objects = [
    node('master', { bootID: `boot-${life}`, labels: { role: 'master' }, annotations: { config: `v${life}` } }),
    running('web', { labels: { app: 'web' }, restarts: life }),
    running('etcd-master', { annotations: MIRROR, restarts: life }),
  ];
  return objects.map((object) => ({
    ...object,
    metadata: { ...object.metadata, uid: `uid-of-${object.metadata.name}` },
  }));
}

/** Writes an object straight into etcd. A mark holds its UID, which the API server would choose anew. */
export async function store(cluster, object) {
  const { namespace, name } = object.metadata;
  const key = object.kind === 'Node' ? `/registry/minions/${name}` : `/registry/pods/${namespace}/${name}`;
  const base64 = (text) => Buffer.from(text).toString('base64');
  const body = JSON.stringify({ key: base64(key), value: base64(JSON.stringify(object)) });
  const response = await fetch(`${cluster.etcdUrl}/v3/kv/put`, { method: 'POST', body });
  if (!response.ok) throw new Error(`etcd refused ${key}: ${await response.text()}`);
}

const RESTARTS = { renewed: 'restarted_since', same: 'not_restarted_since' };
const REBOOTS = { renewed: 'rebooted_since', same: 'not_rebooted_since' };
const etcd = { name: 'etcd', namespace: 'default' };

/** Each call, with the parameters that wait for a restart and that forbid one. */
export const MARKED_CALLS = {
  'pods by name': ['pods', { name: 'web' }, RESTARTS],
  'pods by selector and node': ['pods', { namespace: '*', selector: 'app=web', on_nodes: 'master' }, RESTARTS],
  'pods by field and expression': [
    'pods',
    { field_selector: 'spec.nodeName=master', where: 'has(self.spec)' },
    RESTARTS,
  ],
  'static-pod by node': ['static-pod', { ...etcd, on_nodes: 'master' }, RESTARTS],
  'static-pod by node selector': ['static-pod', { ...etcd, node_selector: 'role=master', min_count: 1 }, RESTARTS],
  'node-ready by name': ['node-ready', { name: 'master' }, REBOOTS],
  'node-ready by selector': ['node-ready', { selector: { role: 'master' }, min_count: 1 }, REBOOTS],
  'node-annotations': ['node-annotations', { name: 'master', annotation: 'config' }, { renewed: 'changed_since' }],
};

/** What systemd says of a unit: with an invocation ID, and as version 219 does, without one. */
export const MARKED_UNITS = {
  'systemd-unit': (life) => ({ InvocationID: `invocation-${life}` }),
  'systemd-unit on systemd 219': (life) => ({ ExecMainStartTimestampMonotonic: `${life}000` }),
};

/** Runs `systemd-unit` on given properties, since a unit's mark is bound to its host and its boot. */
export function judgeUnit({ systemdUnit, readParams }, properties, params) {
  const check = systemdUnit(readParams('systemd-unit', { unit: 'kubelet.service', ...params }), 'master');
  const unit = { Id: 'kubelet.service', LoadState: 'loaded', ActiveState: 'active', ...properties };
  const matches = [{ pattern: 'kubelet.service', glob: false, units: [{ properties: unit, processes: 0 }] }];
  // The release calls it `judge`.
  const evaluate = check.evaluate ?? check.judge;
  return evaluate({ bootId: 'boot-1', matches });
}
