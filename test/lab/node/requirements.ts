import { spawnSync } from 'node:child_process';
import { accessSync, constants } from 'node:fs';
import { which } from '../cache.js';

/** The programs that any sandbox takes. */
export const SANDBOX_PROGRAMS = ['unshare', 'nsenter', 'mount', 'ip'];

/** The programs that a whole node takes besides Kubernetes's own. */
export const NODE_PROGRAMS = ['containerd', 'ctr', 'runc', 'docker-registry', 'buildah', 'podman', 'busybox'];

/** Where Debian puts the CNI plugins. */
export const CNI_PLUGINS = '/usr/lib/cni';

/** The path of systemd itself, if it is installed. */
export const findSystemd = () => which('systemd', ['/usr/lib/systemd', '/lib/systemd']);

/** Whether this process may make namespaces and cgroups, which root in an unprivileged container may not. */
export function canUnshare() {
  try {
    accessSync('/sys/fs/cgroup', constants.W_OK);
  } catch {
    return false;
  }
  return spawnSync('unshare', ['--net', '--mount', '--pid', '--cgroup', '--fork', '--mount-proc', 'true']).status === 0;
}
