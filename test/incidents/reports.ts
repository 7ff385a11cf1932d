// What the real programs print in the incidents, for the parts that the lab has to script.
import { condition } from '../lab/objects.js';

const NO_QOS = 'Failed to start ContainerManager failed to initialise top level QOS containers';

export const SLICE_EXISTS = `${NO_QOS}: failed to create top level Burstable QOS cgroup : Unit kubepods-burstable.slice already exists.`;

export const READ_ONLY = `${NO_QOS}: failed to create top level Burstable QOS cgroup : mkdir /sys/fs/cgroup/cpuacct,cpu: read-only file system`;

export const MISSING_STATIC_POD = {
  reason: 'MissingStaticPodController_SyncError',
  message: [
    'MissingStaticPodControllerDegraded: static pod lifecycle failure - static pod: "kube-apiserver" in namespace: "openshift-kube-apiserver" for revision: 8 on node: "master-1" didn\'t show up, waited: 4m45s',
    'StaticPodFallbackRevisionDegraded: a static pod kube-apiserver-master-1 was rolled back to revision 8 due to waiting for kube-apiserver static pod to listen on port 6443',
  ].join('\n'),
};

export const MD5SUM = { 'node.openshift.io/md5sum': '9e107d9d372bb6826bd81d3542a419d6' };
export const INFRA = { 'node-role.kubernetes.io/infra': 'true' };

const CONFIG = 'config.openshift.io/v1';

/** A ClusterOperator. `degraded` and `progressing` are a boolean, `'Unknown'`, or the words of a true condition. */
export function clusterOperator(name, version, { available = true, degraded = false, progressing = false } = {}) {
  const said = (type, value) => (typeof value === 'object' ? condition(type, true, value) : condition(type, value));
  return {
    apiVersion: CONFIG,
    kind: 'ClusterOperator',
    metadata: { name },
    spec: {},
    status: {
      conditions: [said('Available', available), said('Degraded', degraded), said('Progressing', progressing)],
      versions: [{ name: 'operand', version: '1.23.3' }, ...(version ? [{ name: 'operator', version }] : [])],
    },
  };
}

export const release = (version) => ({ version, image: `registry.example.com/release:${version}` });

/** The ClusterVersion, Available throughout. `history` is `{ version: state }`, newest first. */
export function clusterVersion(history, { desiredUpdate, conditions = [] } = {}) {
  const entries = Object.entries(history).map(([version, state]) => ({ ...release(version), state }));
  return {
    apiVersion: CONFIG,
    kind: 'ClusterVersion',
    metadata: { name: 'version' },
    spec: { desiredUpdate },
    status: {
      observedGeneration: 1,
      desired: entries[0] && release(entries[0].version),
      history: entries,
      conditions: [condition('Available', true), ...conditions],
    },
  };
}

/** A MachineConfigPool of three machines that says Updated=True, whatever its counts. */
export function pool(
  name,
  { wants = 'b', has = wants, sources = ['00-base'], paused, conditions = [], ...counts } = {},
) {
  const rendered = (hash) => ({ name: `rendered-${name}-${hash}`, source: sources.map((each) => ({ name: each })) });
  return {
    apiVersion: 'machineconfiguration.openshift.io/v1',
    kind: 'MachineConfigPool',
    metadata: { name },
    spec: { paused, configuration: rendered(wants) },
    status: {
      observedGeneration: 1,
      configuration: rendered(has),
      machineCount: 3,
      updatedMachineCount: 3,
      readyMachineCount: 3,
      conditions: [condition('Updated', true), ...conditions],
      ...counts,
    },
  };
}
