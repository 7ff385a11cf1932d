// Gates, rules files and command lines as people write them: each is read whole, or refused.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { join } from 'node:path';
import { beforeAll, describe, expect, it } from 'vitest';
import { useLab } from '../checks/support.js';
import { tempDir } from '../lab/cleanup.js';
import { cleanEnvironment } from '../lab/environment.js';
import { condition, crd, deployment, node } from '../lab/objects.js';
import { mustRun, run, startProcess } from '../lab/processes.js';
import { UNTILD } from '../lab/untild.js';
import { paramsIn } from '../../src/params/input.js';

const LAUGHS = [...'abcdefghi']
  .map((name, at, all) => `  - &${name} [${Array(9).fill(at ? `*${all[at - 1]}` : 'x')}]`)
  .join('\n');

describe('a gate', () => {
  const read = (text, check = 'ready') =>
    paramsIn({ source: 'stdin', check, bytes: Buffer.from(text), contentType: 'application/yaml' });

  describe.each(['node-ready', 'ready'])('for %s', (check) => {
    it.each([
      'name: a\ntimeout: 1m',
      '  name: a\n  timeout: 1m\n',
      '"name": a\ntimeout: 1m',
      "'name': a\ntimeout: 1m",
      '%YAML 1.2\n---\nname: a\ntimeout: 1m',
      '# {"a": 1, "a": 2}\n{"name": "a", "timeout": "1m"}',
      '{name: a, timeout: 1m}',
      '---\n# A gate\n---\nname: a\ntimeout: 1m\n...\n---\n',
      '\uFEFFname: a\r\ntimeout: 1m\r\n',
    ])('is read from %j', async (text) => expect(await read(text, check)).toEqual({ name: 'a', timeout: '1m' }));

    it.each([
      ['---\n- pod/b', /document 2 \(line 5\) is one too many/],
      ['---\n{"name": "b"}', /is one too many/],
      ['--- {name: b}', /is one too many/],
      ['...\nname: b', /is one too many/],
      ['---\napiVersion: v1\nkind: Pod\nmetadata: {name: b}', /is one too many/],
      ['name: b', /line 4: duplicated mapping key/],
      ['title: !ENV TITLE', /line 4: unknown tag/],
      ['title: &a [*a]', /check its YAML aliases/],
      [`title:\n${LAUGHS}`, /check its YAML aliases/],
    ])('is refused if it goes on with %j', (rest, message) =>
      expect(read(`kind: pod\nname: a\nstable_for: 1m\n${rest}`, check)).rejects.toThrow(message),
    );
  });

  it.each([
    'resources: [deploy/web]\nstable_for: 1m',
    'apiVersion: apps/v1\nkind: Deployment\nname: web\nstable_for: 1m',
    '{"api_version": "apps/v1", "kind": "Deployment", "name": "web", "stable_for": "1m"}',
  ])('is not taken for an object, which would lose its parameters: %j', async (text) => {
    expect(await read(text)).toMatchObject({ stable_for: '1m' });
  });

  it.each([
    'apiVersion: v1\nkind: Pod\nname: a',
    'changed: false\nresources: [{apiVersion: v1, kind: Pod, metadata: {name: a}}]',
  ])('may be an object after all: %j', async (text) => {
    expect(await read(text)).toEqual({ objects: [{ apiVersion: 'v1', kind: 'Pod', name: 'a' }] });
  });

  it('keeps a version as it was written, and a number in JSON as a number', async () => {
    expect(await read('version: 4.10', 'cluster-version')).toEqual({ version: '4.10' });
    expect(await read('{"version": 4.10}', 'cluster-version')).toEqual({ version: 4.1 });
  });
});

describe.concurrent('the command', () => {
  const lab = useLab();
  let env;
  const newFolder = () => tempDir('input').dir;
  const untild = (words, options) => run([...UNTILD, ...words.split(' ')], { env, ...options });
  const outcomeIn = (folder) => JSON.parse(readFileSync(join(folder, 'reply.json'), 'utf8')).outcome;

  beforeAll(async () => {
    env = cleanEnvironment({ KUBECONFIG: lab.cluster.kubeconfig });
    await lab.cluster.create(crd('example.com', 'Gadget'));
    const status = { conditions: [condition('Ready', true), condition('Broken', true)] };
    const gadget = {
      apiVersion: 'example.com/v1',
      kind: 'Gadget',
      metadata: { name: 'g', namespace: 'default' },
      status,
    };
    const shop = await lab.cluster.namespace('shop');
    await Promise.all([gadget, node('up'), deployment(shop, 'web')].map((each) => lab.cluster.create(each)));
  });

  const BROKEN = 'Gadget: {unless: condition=Broken}\n';
  it.each([
    [`Ingress: exists\n---\n${BROKEN}`, '', 1, /Broken/],
    [`---\n# Our rules\n---\n${BROKEN}`, '', 1, /Broken/],
    [`${BROKEN}---\nGadget: exists`, '', 2, /document 2 \(line 3\) repeats a key/],
    [`${BROKEN}---\n- Gadget`, '', 2, /document 2 \(line 3\) is not a map/],
    [BROKEN, '{"Gadget":{"unless":"condition=Paused"}}', 1, /Broken/],
    [`gadget/g: {unless: condition=Paused}\n'*.example.com': {unless: condition=Broken}`, '', 1, /Broken/],
    ['Gadget: condition=Up', '{"gadget/g":{"unless":"condition=Paused"}}', 1, /Up/],
    [`Gadget: {unless: 'jsonpath={.spec.zones}="a,b"'}`, '', 0, /1 of 1/],
    [BROKEN, '{"Gadget":"condition=Ready"}', 0, /1 of 1/],
    [BROKEN, '{"Gadget":"general"}', 0, /1 of 1/],
  ])('with the rules file %j and the rules %j exits %i', async (text, rules, code, says) => {
    const file = join(newFolder(), 'rules.yaml');
    writeFileSync(file, text);
    const result = await untild(`wait gadget/g --timeout=0 --rules ${file}${rules && ` rules=${rules}`}`);
    expect(result).toMatchObject({ code, output: expect.stringMatching(says) });
  });

  it.each([
    'condition=Broken, condition=Paused',
    'condition=Broken,Paused',
    'condition=Broken|Paused',
    'condition=Broken Paused',
    'condition=Broken condition=Paused',
    'condition= Broken',
    'condition=Broken = True',
    'condition="Broken"',
    'condition=Broken==True',
    'jsonpath={.spec.a}=b, condition=Broken',
    'jsonpath={.status.phase}=Failed,Error',
    'jsonpath={.status.phase}=Failed|Error',
  ])('refuses unless: %s, which would never hold', async (unless) => {
    const { status, body } = await lab.untild.check('ready', { objects: 'gadget/g', rules: { Gadget: { unless } } });
    expect([status, body.msg]).toEqual([400, expect.stringContaining('rules: Gadget: unless: ')]);
  });

  it.each([
    '-n shop wait deploy/web',
    '--namespace=shop -q wait deploy/web',
    '-l wait -n shop wait deploy --for=delete',
  ])('takes flags before the command: %s', async (words) => expect(await untild(words)).toMatchObject({ code: 0 }));

  it("says that a file's status is not compared, unless kubectl printed it", async () => {
    const assert = 'apiVersion: apps/v1\nkind: Deployment\nmetadata: {name: web}\nstatus: {readyReplicas: 3}';
    const printed = (await lab.cluster.kubectl(['get', '-n', 'shop', 'deploy/web', '-o', 'yaml'])).stdout;
    const say = async (input) => (await untild('wait -n shop -f -', { input })).stdout;
    expect(await say(assert)).toMatch(/^satisfied: .*the status in the manifest of Deployment\/web is not compared/);
    expect(await say(printed)).toMatch(/^satisfied: (?!.*status)/);
  });

  it.each(['.', 'out/report'])('does not take its report in %s for manifests', async (report) => {
    const cwd = newFolder();
    writeFileSync(join(cwd, 'node.yaml'), 'kind: Node\nmetadata: {name: up}');
    expect(await untild(`wait -f . --report ${report}`, { cwd })).toMatchObject({ code: 0 });
  });

  it.each([
    'wait node/up --timeuot=1 --report R',
    'wait --report=R -o yaml node/up',
    'wiat --report R',
    'wait --report R --rules absent',
  ])('replaces an earlier report after %s', async (words) => {
    const cwd = newFolder();
    mkdirSync(join(cwd, 'R'));
    writeFileSync(join(cwd, 'R/reply.json'), '{"outcome": "satisfied"}');
    expect((await untild(words, { cwd })).code).toBe(2);
    expect(outcomeIn(join(cwd, 'R'))).toBe('error');
  });

  it('reads manifests from a pipe that is slow to bring them', async () => {
    const line = `'${UNTILD.join("' '")}' wait -f <(sleep 1; printf 'kind: Node\\nmetadata: {name: up}')`;
    expect(await run(['bash', '-c', line], { env })).toMatchObject({ code: 0 });
  });

  describe('exits 4 on SIGTERM while it reads', () => {
    /** More than a pipe holds, so the write ends only once untild is reading. */
    const FILLER = '#\n'.repeat(2 ** 18);
    async function expectExit(wait, report) {
      wait.child.kill('SIGTERM');
      expect([await wait.exited, outcomeIn(report)]).toEqual([4, 'unknown']);
    }

    it.each(['all --stdin', '-f -'])('%s', async (words) => {
      const report = newFolder();
      const wait = startProcess([...UNTILD, 'wait', ...words.split(' '), '--report', report], { env });
      await new Promise((resolve) => wait.child.stdin.write(FILLER, resolve));
      await expectExit(wait, report);
    });

    it('a pipe, as -f <(helm template) gives', async ({ onTestFinished }) => {
      const report = newFolder();
      await mustRun(['mkfifo', join(report, 'pipe')]);
      const wait = startProcess([...UNTILD, 'wait', '-f', join(report, 'pipe'), '--report', report], { env });
      const writer = await open(join(report, 'pipe'), 'w');
      onTestFinished(() => writer.close());
      await writer.writeFile(FILLER);
      await expectExit(wait, report);
    });
  });
});
