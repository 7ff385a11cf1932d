import { mkdirSync, realpathSync, renameSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { stoppable } from '../cleanup.js';
import { daemonSet } from '../objects.js';
import { mustRun } from '../processes.js';
import { kubernetesBin } from '../programs.js';
import { CONTAINERD_SOCKET, startContainerd } from './containerd.js';
import { startImageTools } from './images.js';
import { KUBELET_SETUP, NODE_IP, SMALL_KUBELET } from './kubelet.js';
import { REGISTRY, startRegistry } from './registry.js';
import { startSystemd } from './systemd.js';

export const VERSION = 'v1.34.3';
const ETCD_VERSION = '3.4.16';
const PROGRAMS = ['kube-apiserver', 'kube-controller-manager', 'kube-scheduler'];
/** conda-forge's programs need it, though ldd calls them static. */
const LOADER = '/lib64/ld-linux-x86-64.so.2';

/** The control plane's hostPath volumes make folders under /usr. kubeadm looks for a default route. */
const setup = (bin) => `
${KUBELET_SETUP}
ip route add default dev node
for path in /usr /opt; do
  mkdir -p /run/layers$path/upper /run/layers$path/work
  mount -t overlay -o lowerdir=$path,upperdir=/run/layers$path/upper,workdir=/run/layers$path/work overlay $path
done
for program in kubeadm kubelet kubectl; do ln -sf ${bin}/$program /usr/bin/$program; done
mkdir -p /var/lib/etcd /etc/kubernetes/manifests
mount -t tmpfs -o mode=700 tmpfs /var/lib/etcd`;

/** As the packages of Kubernetes have it, with a shorter pause. */
const KUBELET_UNIT = `
[Unit]
StartLimitIntervalSec=0
[Service]
EnvironmentFile=-/var/lib/kubelet/kubeadm-flags.env
ExecStart=/usr/bin/kubelet --kubeconfig=/etc/kubernetes/kubelet.conf --config=/var/lib/kubelet/config.yaml $KUBELET_KUBEADM_ARGS
Restart=always
RestartSec=2
`;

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
function holdBackNetwork(sandbox, image) {
  const dir = join(sandbox.dir, 'containerd');
  renameSync(join(dir, 'cni/lab.conflist'), join(dir, 'lab.conflist'));
  const command = ['sh', '-c', 'cp /host/lab.conflist /host/cni && exec sleep 1000000'];
  const podSpec = {
    hostNetwork: true,
    tolerations: [{ operator: 'Exists' }],
    terminationGracePeriodSeconds: 0,
    containers: [{ name: 'main', image, command, volumeMounts: [{ name: 'host', mountPath: '/host' }] }],
    volumes: [{ name: 'host', hostPath: { path: dir } }],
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
 * Starts a machine on which `kubeadm init` can run: systemd with a journal, containerd, a kubelet's unit, and a
 * registry with the control plane's images. Resolves to the sandbox, with `networkManifest`, `configure`, `reset` and `tagImage`.
 */
export function startKubeadmHost(hostname = 'cp-1') {
  return stoppable(async (defer) => {
    const bin = await kubernetesBin();
    const options = { journal: true, hostname, setup: setup(dirname(bin.kubelet)) };
    const host = await startSystemd({ 'kubelet.service': KUBELET_UNIT }, options);
    defer(host.stop);
    const registry = await startRegistry(host);
    defer(registry.stop);
    const tools = await startImageTools(host);
    const pauseImage = await tools.pushImage('pause:3.10.1');
    await startContainerd(host, { pauseImage });
    await pushImages(host, tools, bin);
    const must = (argv) => mustRun(argv, { prefix: host.prefix });

    const patches = join(host.dir, 'patches');
    mkdirSync(patches);
    writeFileSync(join(patches, 'etcd+json.json'), JSON.stringify(ETCD_PATCH));
    return {
      ...host,
      networkManifest: holdBackNetwork(host, pauseImage),
      /** Writes kubeadm's configuration, with changes to that of the `cluster` or the `kubelet`. Returns its path. */
      configure(changes = {}) {
        const path = join(host.dir, 'kubeadm.yaml');
        writeFileSync(path, configuration(patches, changes));
        return path;
      },
      reset: () => must(['kubeadm', 'reset', '--force', `--cri-socket=unix://${CONTAINERD_SOCKET}`]),
      /** Gives an image of the registry a second name there. */
      async tagImage(from, to) {
        const { code, output } = await tools.buildah(['push', `${REGISTRY}/${from}`, `${REGISTRY}/${to}`]);
        if (code !== 0) throw new Error(output);
      },
    };
  });
}
