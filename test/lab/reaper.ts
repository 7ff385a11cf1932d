// A process of its own that reads what to clean up from its standard input, and does so when
// that input closes. This holds however the owner ends, SIGKILL included. Started by `cleanup.js`.
import { createInterface } from 'node:readline';
import { dispose } from './dispose.js';

const pending = new Map();
for await (const line of createInterface({ input: process.stdin })) {
  const { id, item } = JSON.parse(line);
  if (item) pending.set(id, item);
  else pending.delete(id);
}
for (const kind of ['group', 'cgroup', 'dir', 'stem']) {
  for (const item of pending.values()) if (kind in item) await dispose(item).catch(() => {});
}
