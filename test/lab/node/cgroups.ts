import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { own } from '../cleanup.js';

const ROOT = '/sys/fs/cgroup';

const rows = (file, separator) =>
  readFileSync(file, 'utf8')
    .trim()
    .split('\n')
    .map((line) => line.split(separator));

/** Each mounted hierarchy, with the directory of this process's cgroup in it. */
function hierarchies() {
  const memberships = rows('/proc/self/cgroup', ':');
  return rows('/proc/self/mountinfo', ' ').flatMap((fields) => {
    const [, , , mountedRoot, mountPoint] = fields;
    const [type, , options] = fields.slice(fields.indexOf('-') + 1);
    if (!type.startsWith('cgroup') || !mountPoint.startsWith(ROOT)) return [];
    const [, controllers, path] = memberships.find(([, names]) =>
      type === 'cgroup2' ? names === '' : options.split(',').includes(names.split(',')[0]),
    );
    return { type, mountPoint, controllers, current: join(mountPoint, relative(mountedRoot, path)) };
  });
}

/** A version 1 cpuset takes no process until it has CPUs and memory nodes. */
function inheritCpuset(path) {
  for (const file of ['cpuset.cpus', 'cpuset.mems']) {
    writeFileSync(join(path, file), readFileSync(join(dirname(path), file)));
  }
  writeFileSync(join(path, 'cgroup.clone_children'), '1');
}

function mountCommand({ type, mountPoint, controllers }) {
  const options = controllers.startsWith('name=') ? `none,${controllers}` : controllers || 'rw';
  return `mkdir -p ${mountPoint} && mount -t ${type} -o ${options} ${type} ${mountPoint}`;
}

/**
 * Makes a cgroup called `name` in every hierarchy, below this process's own. Returns their `paths`, the shell commands
 * that mount the same hierarchies afresh in a cgroup namespace, and `remove`.
 */
export function createCgroups(name) {
  const all = hierarchies();
  const unified = all.some(({ mountPoint }) => mountPoint === ROOT);
  const removals = [];
  const paths = all.map(({ current, controllers }) => {
    // Under version 2 a cgroup with processes hands no controllers down, so the new one goes beside it.
    const path = join(unified && current !== ROOT ? dirname(current) : current, name);
    removals.push(own({ cgroup: path }));
    mkdirSync(path);
    if (controllers.split(',').includes('cpuset')) inheritCpuset(path);
    return path;
  });
  const mounts = [`umount -R ${ROOT}`, ...(unified ? [] : [`mount -t tmpfs -o mode=755 tmpfs ${ROOT}`])];
  return {
    paths,
    mounts: [...mounts, ...all.map(mountCommand)].join('\n'),
    remove: () => Promise.all(removals.map((remove) => remove())),
  };
}
