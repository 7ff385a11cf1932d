import { defineConfig } from 'vitest/config';
import { LeftOutReporter } from './test/lab/reporter.js';

const SLOW = 'test/**/*.slow.test.ts';

export default defineConfig({
  test: {
    projects: [
      { extends: true, test: { name: 'quick', include: ['test/**/*.test.ts'], exclude: [SLOW] } },
      { extends: true, test: { name: 'slow', include: [SLOW] } },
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
