import { setTimeout as sleep } from 'node:timers/promises';
import { expect, it, onTestFinished } from 'vitest';
import { needs } from './needs.js';
import { startSandbox } from './node/sandbox.js';
import { childOf, isStopped } from './processes.js';

needs('namespaces')('a program in a sandbox', () => {
  // An nsenter that stays stopped never ends, and keeps the sandbox's cgroups from being removed.
  it('runs on after each thaw, and so does its nsenter', async () => {
    const sandbox = await startSandbox();
    onTestFinished(sandbox.stop);
    const program = sandbox.start(['sh', '-c', 'echo started; exec sleep infinity']);
    await program.until(() => program.output().includes('started'), 'the program to start');
    const states = () => [program.child.pid, childOf(program.child.pid)].map(isStopped);

    for (let round = 0; round < 50; round++) {
      await program.freeze();
      await program.until(() => states().every(Boolean), 'both to stop', 10_000);
      program.thaw();
      // An nsenter that stops again does so a moment after the thaw.
      await sleep(10);
      await program.until(() => !states().some(Boolean), 'both to run', 10_000);
    }
    expect(states()).toEqual([false, false]);
  });
});
