// Loaded into the service. It logs each full collection. At SIGUSR2 it makes one, and logs the size of what is left.
import { constants, PerformanceObserver } from 'node:perf_hooks';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';

process.on('SIGUSR2', () => {
  setFlagsFromString('--expose-gc');
  runInNewContext('gc')();
  console.error(JSON.stringify({ liveHeap: process.memoryUsage().heapUsed }));
});

new PerformanceObserver((list) => {
  for (const { detail, duration } of list.getEntries()) {
    if (detail.kind === constants.NODE_PERFORMANCE_GC_MAJOR)
      console.error(JSON.stringify({ fullCollection: duration }));
  }
}).observe({ type: 'gc' });
