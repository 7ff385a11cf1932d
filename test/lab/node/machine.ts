import { writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { stoppable } from '../cleanup.js';
import { mustRun } from '../processes.js';
import { kubernetesBin } from '../programs.js';
import { CONTAINERD_SOCKET, containerdConfig, podNetwork } from './containerd.js';
import { kubeletSetup } from './kubelet.js';
import { imageName } from './registry.js';
import { CNI_PLUGINS } from './requirements.js';
import { startSystemd } from './systemd.js';

export const PAUSE = 'pause:3.10.1';

/** The control plane's hostPath volumes make folders under /usr. kubeadm looks for a default route. */
const packages = (bin, number) => `
${kubeletSetup(`192.0.2.${number}`)}
ip route add default dev node
echo 1 >/proc/sys/net/ipv4/ip_forward
for path in /usr /opt; do
  mkdir -p /run/layers$path/upper /run/layers$path/work
  mount -t overlay -o lowerdir=$path,upperdir=/run/layers$path/upper,workdir=/run/layers$path/work overlay $path
done
for program in kubeadm kubelet kubectl; do ln -sf ${bin}/$program /usr/bin/$program; done
rm -rf /etc/cni /opt/cni
mkdir -p /var/lib/etcd /etc/kubernetes/manifests /etc/containerd /etc/cni/net.d /opt/cni/bin /etc/lab
cp -s ${CNI_PLUGINS}/* /opt/cni/bin
mount -t tmpfs -o mode=700 tmpfs /var/lib/etcd`;

/** As the packages of Kubernetes and containerd have them, with shorter pauses. */
const UNITS = {
  'kubelet.service': `
[Unit]
StartLimitIntervalSec=0
[Service]
EnvironmentFile=-/var/lib/kubelet/kubeadm-flags.env
ExecStart=/usr/bin/kubelet --bootstrap-kubeconfig=/etc/kubernetes/bootstrap-kubelet.conf \\
  --kubeconfig=/etc/kubernetes/kubelet.conf --config=/var/lib/kubelet/config.yaml $KUBELET_KUBEADM_ARGS
Restart=always
RestartSec=2
`,
  'containerd.service': `
[Unit]
StartLimitIntervalSec=0
[Service]
Type=notify
ExecStart=/usr/bin/containerd
Delegate=yes
KillMode=process
Restart=always
RestartSec=2
`,
};

/**
 * Starts a machine as the packages leave it for kubeadm: systemd with a journal, a running containerd, and a kubelet's
 * unit. Its `number` gives its address and its pods' range. Resolves to the sandbox, with `sh(script)` and `reset()`.
 */
export function startMachine({ hostname, number = 1, setup = '' }) {
  return stoppable(async (defer) => {
    const bin = dirname((await kubernetesBin()).kubelet);
    const machine = await startSystemd(UNITS, { journal: true, hostname, setup: packages(bin, number) + setup });
    defer(machine.stop);
    const sh = (script) => mustRun(['sh', '-ec', script], { prefix: machine.prefix });

    const config = containerdConfig({ dir: machine.dir, pauseImage: imageName(PAUSE) });
    writeFileSync(machine.outsidePath('/etc/containerd/config.toml'), config);
    // The network's pod copies this into /etc/cni/net.d.
    writeFileSync(machine.outsidePath('/etc/lab/lab.conflist'), JSON.stringify(podNetwork(`10.244.${number}.0/24`)));
    await sh('systemctl start containerd');
    const reset = () => sh(`kubeadm reset --force --cri-socket=unix://${CONTAINERD_SOCKET}; rm -f /etc/cni/net.d/*`);
    return { ...machine, sh, reset };
  });
}
