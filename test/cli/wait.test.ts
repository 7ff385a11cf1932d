import { afterAll, beforeAll, expect, it } from 'vitest';
import { startCluster } from '../lab/cluster.js';
import { cleanEnvironment } from '../lab/environment.js';
import { needs } from '../lab/needs.js';
import { job, node } from '../lab/objects.js';
import { run, startProcess } from '../lab/processes.js';
import { UNTILD } from '../lab/untild.js';

const REDRAW = '\r\x1b[K';

needs('kubernetes-1.34')('untild wait', () => {
  let cluster, env;
  beforeAll(async () => {
    cluster = await startCluster();
    env = cleanEnvironment({ HOME: cluster.dir, KUBECONFIG: cluster.kubeconfig });
    await cluster.create(node('up'));
    await cluster.create(job('default', 'broken', { state: 'failed' }));
  });
  afterAll(() => cluster?.stop());

  const command = (words) => [...UNTILD, 'wait', ...words.split(' ')];
  function start(argv) {
    const started = startProcess(argv, { env });
    return { ...started, shows: (pattern) => started.until(() => pattern.test(started.output()), pattern) };
  }

  it.each([
    [0, 'node-ready name=up', 'stdout', /^satisfied: 1 of 1 nodes ready/],
    [
      1,
      'node-ready name=up name=absent timeout=0',
      'stdout',
      /^timeout: 1 of 2 nodes ready.*: absent: NotFound: .*\n$/,
    ],
    [2, 'node-redy name=up', 'stderr', /did you mean "node-ready"/],
    [2, 'node-ready name=', 'stderr', /^error: name: /],
    [2, 'node-ready up', 'stderr', /"up" is not key=value/],
    [2, 'node-ready name=up --timeout 1', 'stderr', /Parameters are key=value/],
    [3, 'job name=broken', 'stdout', /^failed: .*BackoffLimitExceeded/],
    [4, 'node-ready name=up timeout=0 --kubeconfig not-there', 'stdout', /^unknown: .*not-there/],
  ])('exits %i on %s', async (code, words, stream, text) => {
    expect(await run(command(words), { env })).toMatchObject({ code, [stream]: expect.stringMatching(text) });
  });

  it('prints only the reply on stdout with format=json, refusals too', async () => {
    const reply = async (words) => JSON.parse((await run(command(`${words} format=json`), { env })).stdout);
    expect(
      await reply('resource kind=node name=up for=condition=Ready fields={"boot":".status.nodeInfo.bootID"}'),
    ).toMatchObject({
      matched: [{ fields: { boot: 'boot-1' } }],
    });
    expect(await reply('node-ready')).toMatchObject({ outcome: 'error' });
  });

  it('reads parameters from stdin, and prints progress and the reply as lines of JSON', async () => {
    const call = (words, input) => run(command(`node-ready --stdin format=ndjson${words}`), { env, input });
    const { code, stdout, stderr } = await call('', '{"name": ["up", "absent"], "timeout": 1}');
    const lines = stdout.trim().split('\n').map(JSON.parse);
    expect([code, stderr]).toEqual([1, '']);
    expect(lines[0]).toEqual({ at: expect.any(Number), msg: expect.stringContaining('1 of 2 nodes ready') });
    expect(lines.at(-1)).toMatchObject({ ok: false, outcome: 'timeout' });
    expect(JSON.parse((await call(' name=up', '{"name": "up"}')).stdout).msg).toContain('give it once');
  });

  it('prints a plain line at each change when there is no terminal', async () => {
    const wait = start(command('node-ready name=piped'));
    await wait.shows(/0 of 1/);
    await cluster.create(node('piped'));
    expect(await wait.exited).toBe(0);
    expect(wait.output()).toMatch(/^ +\d+\.\ds 1 of 1 nodes ready$/m);
    expect(wait.output()).not.toContain('\x1b');
  });

  it('keeps its exit code when nobody reads its output', async () => {
    const wait = start(command('node-ready name=unread'));
    await wait.shows(/0 of 1/);
    wait.child.stdout.destroy();
    wait.child.stderr.destroy();
    await cluster.create(node('unread'));
    expect(await wait.exited).toBe(0);
  });

  it.each([
    ['SIGTERM', 4],
    ['SIGINT', 'SIGINT'],
  ])('says where it stood on %s, and ends with %s', async (signal, code) => {
    const wait = start(command('node-ready name=absent'));
    await wait.shows(/0 of 1/);
    wait.child.kill(signal);
    expect(await wait.exited).toBe(code);
    expect(wait.output()).toMatch(/^unknown: .*0 of 1 nodes ready/m);
  });

  needs('script')('on a terminal', () => {
    const terminal = (shell) =>
      start(['env', 'SHELL=/bin/bash', 'script', '--quiet', '--return', '--command', shell, '/dev/null']);
    const quoted = (words) => `'${command(words).join("' '")}'`;

    it("redraws one line within the terminal's width, and clears it for the reply", async () => {
      const message = `\x1b[31m${'long '.repeat(40)}`;
      const slow = await cluster.create(node('slow', { ready: false, message }));
      const wait = terminal(`stty cols 70; ${quoted('node-ready name=slow timeout=90s')}`);
      await wait.shows(/\[([2-9]|\d\d)s of 90s\] 0 of 1 nodes ready: slow/);
      await cluster.setStatus(slow, node('slow').status);
      expect(await wait.exited).toBe(0);
      const frames = wait.output().split(REDRAW);
      expect(frames.pop()).toMatch(/^satisfied: 1 of 1 nodes ready after \S+\r\n$/);
      expect(frames.filter((frame) => frame.length >= 70 || /\p{Cc}/u.test(frame))).toEqual([]);
    });

    it('stops the script around it at Ctrl-C', async () => {
      const wait = terminal(`${quoted('node-ready name=absent')}; echo went on`);
      await wait.shows(/0 of 1/);
      wait.child.stdin.write('\x03');
      expect(await wait.exited).toBe(130);
      expect(wait.output()).not.toContain('went on');
    });
  });
});
