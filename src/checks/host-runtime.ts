import type { HostRuntimeParams } from '../params/types.js';
import { runtimeName } from '../query/image.js';
import type { PollCheck } from './check.js';
import { readMachine } from './probes/probe.js';
import { runtimeReady } from './probes/runtime.js';
import type { Finding } from './result.js';
import { resultOf } from './set/tally.js';

export function hostRuntime({ runtime }: HostRuntimeParams): PollCheck<Finding[]> {
  return {
    everyMs: 250,
    observe: async (sources, signal) =>
      runtimeReady(await readMachine(sources, signal, runtime && runtimeName(runtime))),
    evaluate: (findings) => resultOf('runtimes ready', findings),
  };
}
