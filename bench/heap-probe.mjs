// Loaded into the service. At SIGUSR2 it collects all garbage, and logs the size of what is left.
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';

process.on('SIGUSR2', () => {
  setFlagsFromString('--expose-gc');
  runInNewContext('gc')();
  console.error(JSON.stringify({ liveHeap: process.memoryUsage().heapUsed }));
});
