import { describe, expect, it } from 'vitest';
import { errorLine } from '../../src/explain/lookup/error-line.js';
import { lastLines } from '../../src/explain/lookup/logs.js';
import { run } from '../lab/processes.js';

const times = (count, line) => Array(count).fill(line).join('\n');
const told = (log) => errorLine(lastLines(log));

describe('the line that says what went wrong', () => {
  it.each([
    [
      'a Go panic',
      'panic: DATABASE_URL is not set',
      'starting\n%\n\ngoroutine 1 [running]:\nmain.main()\n\t/src/main.go:42 +0x1d\nexit status 2',
    ],
    [
      'a deep one',
      'panic: runtime error: index out of range [3]',
      `%\n\ngoroutine 1 [running]:\n${times(40, 'main.f(0x1)\n\t/src/error.go:7 +0x1d')}`,
    ],
    [
      "Java's root cause",
      'Caused by: java.net.ConnectException: Connection refused',
      `Exception in thread "main" java.lang.IllegalStateException: no pool\n\tat App.main(App.java:9)\n%\n${times(30, '\tat Db.open(Db.java:3)')}\n\t... 1 more`,
    ],
    [
      'nginx',
      '2026/01/05 07:45:16 [emerg] 1#1: host not found in upstream "db"',
      '/docker-entrypoint.sh: ready for start up\n%',
    ],
    [
      'a flag before the help',
      'Error: unknown flag: --bogus',
      `%\nUsage:\n${times(90, '  --other  what to do on an error')}`,
    ],
    [
      'a Rust panic',
      'called `Option::unwrap()` on a `None` value',
      "starting\nthread 'main' (7) panicked at src/main.rs:4:9:\n%\nnote: run with `RUST_BACKTRACE=1` environment variable to display a backtrace",
    ],
    [
      'one with its backtrace',
      'no database',
      `thread 'main' panicked at src/main.rs:4:9:\n%\nstack backtrace:\n${times(30, '   4: app::error::new\n      at ./src/error.rs:1:62')}\nnote: Some details are omitted`,
    ],
    [
      'one of Rust before 1.73',
      "thread 'main' panicked at 'no database', src/main.rs:4:9",
      '%\nnote: run with `RUST_BACKTRACE=1` environment variable to display a backtrace',
    ],
    ['a progress bar', 'curl: (56) Connection reset by peer', `${'\r 12/99 [###       ] 1.2 MB/s'.repeat(400)}\r%\r\n`],
    [
      'a health endpoint of Kubernetes',
      '[-]etcd failed: reason withheld',
      `[+]ping ok\n%\n${times(30, '[+]poststarthook/x ok')}\n[-]informer-sync failed: reason withheld\nreadyz check failed`,
    ],
    ['a complaint before a farewell', 'FATAL: no database', 'starting\n%\nshutting down'],
    [
      'the last line, long after a stack',
      'waiting for db:5432',
      `Error: old\n    at f (a.js:1:1)\n${times(12, 'retrying')}\n%`,
    ],
  ])('of %s', (_, line, log) => expect(told(log.replace('%', line))).toBe(line));

  it.each([
    [[process.execPath, '-e', 'require("fs").readFileSync("/no/config")'], /^Error: ENOENT: .*config'$/],
    [['python3', '-c', 'import os; os.environ["DATABASE_URL"]'], /^KeyError: 'DATABASE_URL'$/],
  ])('of %j', async (argv, line) => expect(told((await run(argv)).stderr)).toMatch(line));

  it('is found in a traceback, which keeps its indentation', async () => {
    const lines = lastLines((await run(['python3', '-c', 'import json; json.loads("")'])).stderr);
    expect(lines).toContainEqual(expect.stringMatching(/^ {2}File "/));
    expect(lines).toContainEqual(expect.stringMatching(/^ {4}raise JSONDecodeError/));
    expect(errorLine(lines)).toMatch(/^json\.decoder\.JSONDecodeError: /);
  });

  it('is kept within the limits of a log', () => {
    const lines = lastLines(`panic: early\n${times(150, `/src/main.go:1 ${'x'.repeat(280)}`)}`);
    expect([lines[0], lines.length <= 20, Buffer.byteLength(lines.join('\n')) <= 4096]).toEqual([
      'panic: early',
      true,
      true,
    ]);
  });
});
