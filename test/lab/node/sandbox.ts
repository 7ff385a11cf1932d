import { existsSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { runPlaybook } from '../ansible.js';
import { stoppable, tempDir } from '../cleanup.js';
import { cleanEnvironment } from '../environment.js';
import { run, startProcess } from '../processes.js';
import { startUntild } from '../untild.js';
import { startBridge } from './bridge.js';
import { createCgroups } from './cgroups.js';

/** A first process that only reaps orphans. Under cgroup v2 it has to leave the root, or no child gets controllers. */
const IDLE = `
if [ -e /sys/fs/cgroup/cgroup.controllers ]; then
  mkdir /sys/fs/cgroup/init && echo 0 >/sys/fs/cgroup/init/cgroup.procs
fi
sleep infinity &
wait`;

/** systemd removes the empty cgroups that it finds, even one that was made a moment ago. */
const JOIN = `
join_once() { mkdir -p "$1" && echo 0 >"$1/cgroup.procs"; }
join_cgroup() {
  for _ in 1 2 3 4 5 6 7 8 9; do join_once "$1" 2>/dev/null && return; done
  join_once "$1"
}`;

/**
 * Whatever is written to the system's directories lands in memory, and the kernel's settings can't be changed. If the
 * machine is a node itself, its manifests and logs are out of sight.
 */
const isolation = (hostname) => `
mount --no-mtab -t tmpfs -o mode=755 tmpfs /run
mount -t tmpfs tmpfs /dev/shm
for path in /etc /var/lib /var/log /var/cache; do
  layers=/run/layers$path
  mkdir -p $layers/upper $layers/work
  mount -t overlay -o lowerdir=$path,upperdir=$layers/upper,workdir=$layers/work overlay $path
done
for path in /etc/kubernetes /var/log/pods /var/log/journal; do
  if [ -d $path ]; then mount -t tmpfs -o mode=755 tmpfs $path; fi
done
echo ${hostname} >/proc/sys/kernel/hostname
echo ${hostname} >/etc/hostname
echo '127.0.0.1 localhost ${hostname}' >/etc/hosts
rm -f /etc/resolv.conf && touch /etc/resolv.conf
mount --bind /proc/sys/net /proc/sys/net
mount --rbind /proc/sys /proc/sys
mount -o remount,bind,ro /proc/sys
mount -o remount,bind,ro /sys
ip link set lo up`;

function writeScript(dir, name, ...parts) {
  writeFileSync(join(dir, name), ['set -eu', ...parts, ''].join('\n'));
  return ['sh', join(dir, name)];
}

/**
 * Starts private network, mount, PID, UTS, IPC and cgroup namespaces; takes root. The shell commands `setup` run in
 * them first, and `init` then becomes their first process. When that ends, the kernel ends all the rest.
 */
export function startSandbox({ hostname = 'lab', setup = '', init = IDLE } = {}) {
  return stoppable(async (defer) => {
    const { dir, remove } = tempDir('sandbox');
    defer(remove);
    const cgroups = createCgroups(basename(dir));
    defer(cgroups.remove);
    const eachCgroup = (command) => cgroups.paths.map(command).join('\n');

    const ready = join(dir, 'ready');
    const steps = [isolation(hostname), cgroups.mounts, setup, 'mount --make-rshared /', `touch '${ready}'`, init];
    const boot = writeScript(
      dir,
      'boot',
      eachCgroup((path) => `echo 0 >'${path}/cgroup.procs'`),
      'exec unshare --cgroup "$@"',
    );
    const first = startProcess([...boot, ...writeScript(dir, 'init', ...steps)], {
      prefix: ['unshare', '--net', '--mount', '--pid', '--uts', '--ipc', '--fork', '--kill-child', '--mount-proc'],
      env: { PATH: process.env.PATH },
    });
    defer(() => first.stop());
    await first.until(() => existsSync(ready), 'the sandbox to be set up');

    const { pid } = first;
    const prefix = writeScript(
      dir,
      'enter',
      JOIN,
      eachCgroup((path) => `join_cgroup '${path}/entered'`),
      `exec nsenter --target ${pid} --net --mount --pid --uts --ipc --cgroup env --chdir="$PWD" "$@"`,
    );
    const { stop: stopBridge, ...bridge } = startBridge({ dir, prefix });
    defer(stopBridge);

    return {
      dir,
      pid,
      prefix,
      ...bridge,
      until: first.until,
      /** The path under which a file or socket inside is seen from outside. */
      outsidePath: (path) => `/proc/${pid}/root${path}`,
      run: (argv, { env, ...options } = {}) => run(argv, { ...options, env: cleanEnvironment(env), prefix }),
      /** Starts a long-running program inside, as `startProcess` does. It ends with the sandbox at the latest. */
      start: (argv, { env, ...options } = {}) => startProcess(argv, { ...options, env: cleanEnvironment(env), prefix }),
      runPlaybook: (file, options) => runPlaybook(file, { ...options, prefix }),
      async startUntild(options) {
        const untild = await startUntild({ ...options, sandbox: { prefix, ...bridge } });
        defer(() => untild.stop('SIGKILL'));
        return untild;
      },
    };
  });
}
