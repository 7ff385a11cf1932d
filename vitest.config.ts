import { defineConfig } from 'vitest/config';
import { LeftOutReporter } from './test/lab/reporter.js';

const SLOW = 'test/**/*.slow.test.ts';
/** The slow suite runs these in full. The quick suite runs their first seeded cases, and only on the current Kubernetes. */
const IN_BOTH = ['wait/histories', 'http/input', 'checks/nodes', 'checks/resource'].map(
  (name) => `test/${name}.test.ts`,
);
const { HISTORY_RUNS = '60', INPUT_RUNS = '25' } = process.env;
const QUICK_ENV = { HISTORY_RUNS, INPUT_RUNS, KUBERNETES_VERSIONS: '1.34' };

export default defineConfig({
  test: {
    projects: [
      {
        extends: true,
        test: { name: 'quick', include: ['test/**/*.test.ts'], exclude: [SLOW], env: QUICK_ENV },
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
