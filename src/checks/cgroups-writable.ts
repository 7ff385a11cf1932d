import type { CgroupsWritableParams } from '../params/types.js';
import type { Mount } from '../host/proc.js';
import type { PollCheck } from './check.js';
import { PASS, pending } from './result.js';
import { resultOf } from './set/tally.js';

const isUnder = (path: string, folder: string): boolean =>
  path === folder || path.startsWith(folder === '/' ? '/' : `${folder}/`);

/** A mount, then the one that it is mounted on, and so on up to the root. */
function chainOf(mount: Mount, mounts: Mount[]): Mount[] {
  const chain = [mount];
  for (;;) {
    const parent = mounts.find(({ id }) => id === chain.at(-1)!.parent);
    // The root may be its own parent.
    if (!parent || chain.includes(parent)) return chain;
    chain.push(parent);
  }
}

/** mountinfo also lists mounts that a later one covers, on the same point or on a folder above it. */
function isVisible(mount: Mount, mounts: Mount[]): boolean {
  const chain = chainOf(mount, mounts);
  return chain.every((link, index) => {
    const { point } = chain[index - 1] ?? link;
    const siblings = mounts.filter((other) => other.parent === link.id && !chain.includes(other));
    return !siblings.some((other) => isUnder(point, other.point));
  });
}

export function cgroupsWritable({ pid }: CgroupsWritableParams): PollCheck<Mount[] | undefined> {
  return {
    everyMs: 250,
    observe: (sources) => sources.readMounts(pid),
    evaluate(mounts) {
      const noun = 'cgroup mounts writable';
      if (!mounts) {
        const ref = { kind: 'Process', name: String(pid) };
        return resultOf(noun, [{ ref, result: pending('NotFound', 'there is no such process') }]);
      }
      // Under cgroup v1 the tmpfs above them is read-only on a healthy host, so only the cgroups themselves count.
      const items = mounts
        .filter((mount) => /^cgroup2?$/.test(mount.type) && isVisible(mount, mounts))
        .map(({ point, readOnly }) => ({
          ref: { kind: 'Mount', name: point },
          result: readOnly ? pending('ReadOnlyCgroup', `process ${pid} sees it read-only`) : PASS,
        }));
      return resultOf(noun, items, { whyEmpty: `process ${pid} sees no cgroup mount` });
    },
  };
}
