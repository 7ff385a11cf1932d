import { defineConfig } from 'vitest/config';
import { LeftOutReporter } from './test/lab/reporter.js';

export default defineConfig({
  test: {
    // Import CommonJS packages as Node does.
    deps: { interopDefault: false },
    include: ['test/**/*.test.ts'],
    globalSetup: ['test/lab/setup.ts'],
    reporters: ['default', new LeftOutReporter()],
    testTimeout: 90_000,
    hookTimeout: 180_000,
    maxWorkers: 2,
  },
});
