import { mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { CONTAINERD_SOCKET } from './containerd.js';

/** The node's address inside the sandbox. */
export const NODE_IP = '192.0.2.1';

/** The kernel settings that the kubelet insists on. It is shown plain files that have them already. */
const SETTINGS = {
  'kernel/panic': 10,
  'kernel/panic_on_oops': 1,
  'kernel/keys/root_maxkeys': 1_000_000,
  'kernel/keys/root_maxbytes': 25_000_000,
  'vm/overcommit_memory': 1,
  'vm/panic_on_oom': 0,
};

const pretend = ([name, value], index) =>
  `echo ${value} >/run/setting-${index} && mount --bind /run/setting-${index} /proc/sys/${name}`;

/** Shell commands that make a sandbox fit for a kubelet. */
export const kubeletSetup = (address = NODE_IP) => `
${Object.entries(SETTINGS).map(pretend).join('\n')}
ip link add node type bridge
ip address add ${address}/24 dev node
ip link set node up
mkdir -p /var/lib/kubelet
mount -t tmpfs tmpfs /var/lib/kubelet`;

/** What a kubelet needs to run in a sandbox, on a machine whose disk may be nearly full. */
export const SMALL_KUBELET = {
  apiVersion: 'kubelet.config.k8s.io/v1beta1',
  kind: 'KubeletConfiguration',
  volumePluginDir: '/var/lib/kubelet/volume-plugins',
  cgroupsPerQOS: false,
  enforceNodeAllocatable: ['none'],
  failSwapOn: false,
  makeIPTablesUtilChains: false,
  localStorageCapacityIsolation: false,
  imageGCHighThresholdPercent: 100,
  evictionHard: { 'memory.available': '0%', 'nodefs.available': '0%', 'imagefs.available': '0%' },
  serializeImagePulls: false,
  nodeStatusUpdateFrequency: '2s',
  nodeStatusReportFrequency: '5m',
};

const configuration = (staticPodPath) => ({
  ...SMALL_KUBELET,
  containerRuntimeEndpoint: `unix://${CONTAINERD_SOCKET}`,
  address: NODE_IP,
  authentication: { anonymous: { enabled: true }, webhook: { enabled: false } },
  authorization: { mode: 'AlwaysAllow' },
  staticPodPath,
  fileCheckFrequency: '1s',
});

/** Prepares the real kubelet for the node `name`. Gives the functions that control it and its static pods. */
export function prepareKubelet(sandbox, cluster, name, settings) {
  const manifests = join(sandbox.dir, 'manifests');
  const config = join(sandbox.dir, 'kubelet.json');
  mkdirSync(manifests);
  writeFileSync(config, JSON.stringify({ ...configuration(manifests), ...settings }));
  const argv = [
    cluster.bin.kubelet,
    `--config=${config}`,
    `--kubeconfig=${cluster.kubeconfig}`,
    `--hostname-override=${name}`,
    `--node-ip=${NODE_IP}`,
  ];
  const isReady = async () => {
    const { status } = await cluster.api('GET', `/api/v1/nodes/${name}`);
    return status.conditions.some((condition) => condition.type === 'Ready' && condition.status === 'True');
  };
  let kubelet;

  return {
    staticPodDir: manifests,
    /** Resolves once the node reads Ready, which after a restart may still be its old status. */
    async startKubelet() {
      kubelet ??= sandbox.start(argv);
      await kubelet.until(isReady, `${name} to be Ready`);
    },
    async stopKubelet() {
      await kubelet?.stop();
      kubelet = undefined;
    },
    freezeKubelet: () => kubelet.freeze(),
    thawKubelet: () => kubelet.thaw(),
    /** The end of the kubelet's log. */
    kubeletLog: () => kubelet?.output(),
    /** Adds or replaces a static pod, in one step. Its mirror pod is `<name>-<node>`. */
    writeStaticPod(manifest) {
      const draft = join(sandbox.dir, 'manifest.json');
      writeFileSync(draft, JSON.stringify({ ...manifest, status: undefined }));
      renameSync(draft, join(manifests, `${manifest.metadata.name}.json`));
    },
    removeStaticPod: (podName) => rmSync(join(manifests, `${podName}.json`)),
  };
}
