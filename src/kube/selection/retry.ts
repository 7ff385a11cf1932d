// A selection that has no informer, or may have the wrong kind, reads again soon. All do so together, to share reads.
import { now } from '../../util/async.js';

const RETRY_MS = 1000;

interface Retrying {
  refreshWithRetry(): void;
}

const due = new Set<Retrying>();
let timer: NodeJS.Timeout | undefined;

function retryAll(): void {
  const all = [...due];
  due.clear();
  timer = undefined;
  for (const selection of all) selection.refreshWithRetry();
}

export function retrySoon(selection: Retrying): void {
  due.add(selection);
  timer ??= setTimeout(retryAll, Math.ceil(RETRY_MS - (now() % RETRY_MS)));
}

export function cancelRetry(selection: Retrying): void {
  due.delete(selection);
}
