import type { CgroupsWritableParams } from '../params/types.js';
import type { Mount } from '../host/proc.js';
import type { PollCheck } from './shared/check.js';
import { PASS, pending } from './shared/result.js';
import { resultOf } from './shared/tally.js';

const isUnder = (path: string, folder: string): boolean =>
  path === folder || path.startsWith(folder === '/' ? '/' : `${folder}/`);

/** mountinfo also lists mounts that a later one covers, on the same point or on a folder above it. */
function isVisible(mount: Mount, mounts: Mount[]): boolean {
  const chain = new Set<Mount>();
  for (
    let link: Mount | undefined = mount;
    link && !chain.has(link);
    link = mounts.find(({ id }) => id === link?.parent)
  )
    chain.add(link);
  const links = [...chain];
  return links.every((link, index) => {
    const below = links[index - 1] ?? link;
    return !mounts.some((other) => other.parent === link.id && !chain.has(other) && isUnder(below.point, other.point));
  });
}

export function cgroupsWritable({ pid }: CgroupsWritableParams): PollCheck<Mount[] | undefined> {
  return {
    everyMs: 250,
    observe: (sources) => sources.readMounts(pid),
    evaluate(mounts) {
      const noun = 'cgroup mounts writable';
      if (!mounts)
        return resultOf(noun, [
          { ref: { kind: 'Process', name: String(pid) }, result: pending('NotFound', 'there is no such process') },
        ]);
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
