import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { startCluster } from '../lab/cluster.js';
import { cleanEnvironment } from '../lab/environment.js';
import { needs } from '../lab/needs.js';
import { crd, job, node } from '../lab/objects.js';
import { run, startProcess } from '../lab/processes.js';
import { UNTILD } from '../lab/untild.js';

const ESCAPE = '\x1b';
const REDRAW = new RegExp(`\r(?:${ESCAPE}\\[\\dA)?${ESCAPE}\\[J`);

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
    [2, 'node-ready name=up -n shop', 'stderr', /Parameters are key=value/],
    [3, 'job name=broken', 'stdout', /^failed: .*BackoffLimitExceeded/],
    [4, 'node-ready name=up timeout=0 --kubeconfig not-there', 'stdout', /^unknown: .*not-there/],
  ])('exits %i on %s', async (code, words, stream, text) => {
    expect(await run(command(words), { env })).toMatchObject({ code, [stream]: expect.stringMatching(text) });
  });

  it('prints no warning of Node for many custom objects that have no status', async () => {
    await cluster.create(crd('example.com', 'Monitor'));
    expect((await run(command('crd/monitors.example.com'), { env })).code).toBe(0);
    const monitor = { apiVersion: 'example.com/v1', kind: 'Monitor' };
    for (let index = 0; index < 13; index++)
      await cluster.create({ ...monitor, metadata: { name: `m-${index}`, namespace: 'default' } });
    const { output } = await run(command('monitors --all --timeout=1s'), { env });
    expect(output).toContain('of 13');
    expect(output).not.toContain('Warning');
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
    expect(lines[0]).toEqual({
      at: expect.any(Number),
      msg: expect.stringContaining('1 of 2 nodes ready'),
      reason: 'NotFound',
    });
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

  it.each([
    [0, 'all', '# A gate\n---\ntimeout: 60\nchecks:\n  - { check: node-ready, name: up }\n'],
    [0, 'ready', 'objects: [node/up]\nstable_for: 10ms\n'],
    [0, 'ready', 'apiVersion: v1\nkind: Node\nmetadata:\n  name: up\n'],
    [2, 'node-ready', 'name: up\n---\nname: absent\n'],
    [2, 'node-ready', 'name: absent\nname: up\n'],
    [2, 'node-ready', `name: up\n#${' '.repeat(2 ** 20)}`],
  ])('exits %i on YAML for %s on stdin, and prints no progress with --quiet', async (code, check, input) => {
    const result = await run(command(`${check} --stdin --quiet`), { env, input });
    expect([result.code, result.stderr]).toEqual([code, code ? expect.stringMatching(/^error: stdin: /) : '']);
  });

  describe('with --report', () => {
    const read = (folder, file) => readFileSync(join(cluster.dir, folder, file), 'utf8');

    it("writes a case for each object, in which the cluster's text stays text", async () => {
      const message = '</failure><b>|*x*| [a](http://example.com) ]]> & "q"';
      await cluster.create(node('odd', { ready: false, message }));
      const { code } = await run(command(`node-ready name=up,odd timeout=1 --report ${cluster.dir}/a/b`), { env });
      const parse =
        'import sys, json, xml.etree.ElementTree as x; print(json.dumps([[c.get("name"), c.findtext("failure")] for c in x.parse(sys.stdin).getroot()]))';
      const cases = JSON.parse((await run(['python3', '-c', parse], { input: read('a/b', 'junit.xml') })).stdout);
      expect([code, JSON.parse(read('a/b', 'reply.json')).outcome]).toEqual([1, 'timeout']);
      expect(cases).toEqual([
        ['node-ready', expect.stringContaining('1 of 2 nodes ready')],
        ['Node odd', message],
        ['Node up', null],
      ]);
      expect(read('a/b', 'summary.md')).toMatch(/### Where the time went[^]*\| Node odd \|/);
      expect(read('a/b', 'summary.md')).not.toMatch(/[<>*[\]]|:\/\//);
    });

    it('gives each part, and each object in it, a name of its own', async () => {
      const part = { check: 'node-ready', name: 'up' };
      const input = JSON.stringify({ title: 'The gate', checks: [{ ...part, title: 'Workers' }, part, part] });
      await run(command(`all --stdin --report ${cluster.dir}/parts`), { env, input });
      expect(read('parts', 'junit.xml').match(/classname=".*?" name=".*?"/g)).toEqual([
        'classname="untild.all" name="The gate"',
        'classname="untild.node-ready" name="Workers"',
        'classname="untild.node-ready" name="Workers: Node up"',
        'classname="untild.node-ready" name="node-ready name=up"',
        'classname="untild.node-ready" name="node-ready name=up: Node up"',
        'classname="untild.node-ready" name="node-ready name=up (2)"',
        'classname="untild.node-ready" name="node-ready name=up: Node up (2)"',
      ]);
    });

    it('writes them on SIGTERM', async () => {
      const wait = start(command(`node-ready name=absent --report ${cluster.dir}/ended`));
      await wait.shows(/0 of 1/);
      wait.child.kill('SIGTERM');
      expect(await wait.exited).toBe(4);
      expect(read('ended', 'junit.xml')).toMatch(/<failure type="ShuttingDown" message=".*absent: NotFound/);
    });

    it('refuses a folder that cannot be written before it waits', async () => {
      const { code, stderr } = await run(command(`node-ready name=absent --report ${cluster.kubeconfig}/x`), { env });
      expect([code, stderr]).toEqual([2, expect.stringMatching(/^untild: --report: ENOTDIR/)]);
    });
  });

  needs('script')('on a terminal', () => {
    const terminal = (shell) =>
      start(['env', 'SHELL=/bin/bash', 'script', '--quiet', '--return', '--command', shell, '/dev/null']);
    const quoted = (words) => `'${command(words).join("' '")}'`;

    it("redraws the whole line in rows of the terminal's width, and clears it for the reply", async () => {
      const message = `\x1b[31m${'long '.repeat(40)}cause`;
      const slow = await cluster.create(node('slow', { ready: false, message }));
      const wait = terminal(`stty cols 70; ${quoted('node-ready name=slow timeout=90s')}`);
      await wait.shows(/\[([2-9]|\d\d)s of 90s\] 0 of 1 nodes ready: slow/);
      await cluster.setStatus(slow, node('slow').status);
      expect(await wait.exited).toBe(0);
      const frames = wait.output().split(REDRAW);
      expect(frames.pop()).toMatch(/^satisfied: 1 of 1 nodes ready after \S+\r\n$/);
      const rows = frames.flatMap((frame) => frame.split('\r\n'));
      expect(rows.filter((row) => row.length >= 70 || /\p{Cc}/u.test(row))).toEqual([]);
      expect(frames.map((frame) => frame.replaceAll('\r\n', ''))).toContainEqual(expect.stringMatching(/long cause$/));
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
