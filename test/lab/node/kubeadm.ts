import { mkdirSync, realpathSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { stoppable } from '../cleanup.js';
import { daemonSet } from '../objects.js';
import { kubernetesBin } from '../programs.js';
import { CONTAINERD_SOCKET } from './containerd.js';
import { startImageTools } from './images.js';
import { NODE_IP, SMALL_KUBELET } from './kubelet.js';
import { PAUSE, startMachine } from './machine.js';
import { REGISTRY, startRegistry } from './registry.js';

export const VERSION = 'v1.34.3';
const ETCD_VERSION = '3.4.16';
const PROGRAMS = ['kube-apiserver', 'kube-controller-manager', 'kube-scheduler'];
/** conda-forge's programs need it, though ldd calls them static. */
const LOADER = '/lib64/ld-linux-x86-64.so.2';

/** This etcd is older than /livez and /readyz. */
const ETCD_PATCH = ['livenessProbe', 'readinessProbe', 'startupProbe'].map((probe) => ({
  op: 'replace',
  path: `/spec/containers/0/${probe}/httpGet/path`,
  value: '/health',
}));

function configuration(patches, { cluster, kubelet }) {
  const apiVersion = 'kubeadm.k8s.io/v1beta4';
  const documents = [
    {
      apiVersion,
      kind: 'InitConfiguration',
      localAPIEndpoint: { advertiseAddress: NODE_IP },
      nodeRegistration: { criSocket: `unix://${CONTAINERD_SOCKET}`, ignorePreflightErrors: ['all'] },
      patches: { directory: patches },
      skipPhases: ['addon/kube-proxy'],
    },
    {
      apiVersion,
      kind: 'ClusterConfiguration',
      kubernetesVersion: VERSION,
      imageRepository: REGISTRY,
      encryptionAlgorithm: 'ECDSA-P256',
      etcd: { local: { imageTag: ETCD_VERSION } },
      dns: { imageTag: 'stand-in' },
      ...cluster,
    },
    { ...SMALL_KUBELET, cgroupDriver: 'cgroupfs', resolvConf: '/etc/resolv.conf', ...kubelet },
  ];
  return documents.map((document) => JSON.stringify(document)).join('\n---\n');
}

/** Answers CoreDNS's two probes, and no query. */
const COREDNS = `#!/bin/sh
httpd -p 8080 -h /probes
exec httpd -f -p 8181 -h /probes
`;

/** Stands in for a network plugin: the node is Ready only once its pod has put the CNI's configuration in place. */
function writeNetworkManifest(sandbox, image) {
  const command = ['sh', '-c', 'cp /lab/lab.conflist /cni && exec sleep 1000000'];
  const folders = { lab: '/etc/lab', cni: '/etc/cni/net.d' };
  const volumeMounts = Object.keys(folders).map((name) => ({ name, mountPath: `/${name}` }));
  const podSpec = {
    hostNetwork: true,
    tolerations: [{ operator: 'Exists' }],
    terminationGracePeriodSeconds: 0,
    containers: [{ name: 'main', image, command, volumeMounts }],
    volumes: Object.entries(folders).map(([name, path]) => ({ name, hostPath: { path } })),
  };
  const manifest = join(sandbox.dir, 'network.json');
  writeFileSync(manifest, JSON.stringify(daemonSet('kube-system', 'network', { podSpec, status: null })));
  return manifest;
}

async function pushImages(sandbox, tools, bin) {
  const write = (name, text) => {
    writeFileSync(join(sandbox.dir, name), text, { mode: 0o755 });
    return join(sandbox.dir, name);
  };
  const ok = write('ok', 'OK');
  const standIn = { coredns: write('coredns', COREDNS), 'probes/health': ok, 'probes/ready': ok };
  await tools.pushImage('coredns:stand-in', { files: standIn, entrypoint: '/coredns' });
  for (const [name, tag] of [['etcd', ETCD_VERSION], ...PROGRAMS.map((name) => [name, VERSION])]) {
    await tools.pushImage(`${name}:${tag}`, { files: { [`bin/${name}`]: bin[name], [LOADER]: realpathSync(LOADER) } });
  }
}

/**
 * Starts a machine on which `kubeadm init` can run, with a registry that has the control plane's images. Resolves to the
 * machine, with `registry`, `networkManifest`, `configure` and `tagImage`. `options` are those of `startMachine`.
 */
export function startKubeadmHost(options) {
  return stoppable(async (defer) => {
    const host = await startMachine({ hostname: 'cp-1', ...options });
    defer(host.stop);
    const registry = await startRegistry(host);
    defer(registry.stop);
    const tools = await startImageTools(host);
    const pauseImage = await tools.pushImage(PAUSE);
    await pushImages(host, tools, await kubernetesBin());

    const patches = join(host.dir, 'patches');
    mkdirSync(patches);
    writeFileSync(join(patches, 'etcd+json.json'), JSON.stringify(ETCD_PATCH));
    return {
      ...host,
      registry,
      patches,
      networkManifest: writeNetworkManifest(host, pauseImage),
      /** Writes kubeadm's configuration, with changes to that of the `cluster` or the `kubelet`. Returns its path. */
      configure(changes = {}) {
        const path = join(host.dir, 'kubeadm.yaml');
        writeFileSync(path, configuration(patches, changes));
        return path;
      },
      /** Gives an image of the registry a second name there. */
      async tagImage(from, to) {
        const { code, output } = await tools.buildah(['push', `${REGISTRY}/${from}`, `${REGISTRY}/${to}`]);
        if (code !== 0) throw new Error(output);
      },
    };
  });
}
