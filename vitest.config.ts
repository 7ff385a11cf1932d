import { defineConfig } from 'vitest/config';
import { LeftOutReporter } from './test/lab/reporter.js';

const SLOW = 'test/**/*.slow.test.ts';
/** Seeded property tests. The quick suite runs their first cases, and the slow suite all of them. */
const IN_BOTH = ['test/wait/histories.test.ts', 'test/http/input.test.ts'];
const { HISTORY_RUNS = '60', INPUT_RUNS = '25' } = process.env;

export default defineConfig({
  test: {
    projects: [
      {
        extends: true,
        test: { name: 'quick', include: ['test/**/*.test.ts'], exclude: [SLOW], env: { HISTORY_RUNS, INPUT_RUNS } },
      },
      { extends: true, test: { name: 'slow', include: [SLOW, ...IN_BOTH] } },
    ],
    // Import CommonJS packages as Node does.
    deps: { interopDefault: false },
    // With fewer garbage collections, kube-apiserver starts on little more than half the CPU time.
    env: { GOGC: '400' },
    reporters: ['default', new LeftOutReporter()],
    testTimeout: 90_000,
    hookTimeout: 180_000,
    maxWorkers: 2,
  },
});
