import { defineConfig } from 'vitest/config';
import { LeftOutReporter } from './test/lab/reporter.js';

export default defineConfig({
  test: {
    // Import CommonJS packages as Node does.
    deps: { interopDefault: false },
    include: ['test/**/*.test.js'],
    globalSetup: ['test/lab/setup.js'],
    reporters: ['default', new LeftOutReporter()],
    testTimeout: 90_000,
    hookTimeout: 180_000,
    maxWorkers: 2,
  },
});
