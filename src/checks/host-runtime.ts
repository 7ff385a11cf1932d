import type { HostRuntimeParams } from '../params/types.js';
import { runtimeName } from '../query/image.js';
import type { PollCheck } from './check.js';
import { askRuntime, readMachine } from './probes/probe.js';
import { runtimeReady } from './probes/runtime.js';
import type { Finding } from './result.js';
import { resultOf } from './set/tally.js';

export function hostRuntime({ runtime }: HostRuntimeParams): PollCheck<Finding[]> {
  return {
    everyMs: 250,
    async observe(sources, signal) {
      const named = runtime && sources.runtimes.named(runtimeName(runtime));
      return runtimeReady(await (named ? askRuntime(sources, signal, named) : readMachine(sources, signal)));
    },
    evaluate: (findings) => resultOf('runtimes ready', findings),
  };
}
