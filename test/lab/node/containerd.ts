import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { CNI_PLUGINS } from './requirements.js';

/** Where containerd listens inside the sandbox. */
export const CONTAINERD_SOCKET = '/run/containerd/containerd.sock';

/** A CNI configuration with a bridge for the pods of one node. */
export const podNetwork = (subnet = '10.244.0.0/24') => ({
  cniVersion: '0.4.0',
  name: 'lab',
  plugins: [{ type: 'bridge', bridge: 'pods', isDefaultGateway: true, ipam: { type: 'host-local', subnet } }],
});

/** Without `cni`, it looks for the network in /etc/cni/net.d and /opt/cni/bin. */
export const containerdConfig = ({ dir, pauseImage, cni = '' }) => `
version = 2
root = "${dir}/root"
disabled_plugins = ["io.containerd.internal.v1.opt"]

[plugins."io.containerd.grpc.v1.cri"]
sandbox_image = "${pauseImage}"
restrict_oom_score_adj = true
disable_apparmor = true
disable_hugetlb_controller = true
containerd.snapshotter = "native"
${cni}
`;

/** Starts containerd in the sandbox, with a bridge network for pods. Resolves to its process. */
export async function startContainerd(sandbox, { pauseImage }) {
  const dir = join(sandbox.dir, 'containerd');
  mkdirSync(join(dir, 'cni'), { recursive: true });
  writeFileSync(join(dir, 'cni/lab.conflist'), JSON.stringify(podNetwork()));
  const cni = `cni.bin_dir = "${CNI_PLUGINS}"\ncni.conf_dir = "${dir}/cni"`;
  writeFileSync(join(dir, 'config.toml'), containerdConfig({ dir, pauseImage, cni }));
  const containerd = sandbox.start(['containerd', `--config=${join(dir, 'config.toml')}`]);
  await containerd.until(() => containerd.output().includes('successfully booted'), 'containerd to boot');
  return containerd;
}
