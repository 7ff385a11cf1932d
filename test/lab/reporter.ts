/** How the name of the test that stands in for a left-out suite begins. */
export const LEFT_OUT = 'left out, for lack of ';

/** A vitest reporter that lists the suites left out by `needs`. With CI set, any skipped test fails the run. */
export class LeftOutReporter {
  onTestRunEnd(modules) {
    const skipped = modules.flatMap((module) => [...module.children.allTests('skipped')]);
    const listed = process.env.CI ? skipped : skipped.filter((test) => test.name.startsWith(LEFT_OUT));
    if (listed.length === 0) return;
    console.log(process.env.CI ? 'CI allows no skipped test, and these were:' : 'Not run here (see docs/testing.md):');
    for (const test of listed) console.log(`  ${test.module.relativeModuleId} > ${test.fullName}`);
    if (process.env.CI) process.exitCode = 1;
  }
}
