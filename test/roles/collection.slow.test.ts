import { readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { dirname, join } from 'node:path';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import { schemas } from '../../src/params/schemas.js';
import { runPlaybook } from '../lab/ansible.js';
import { createAuthority } from '../lab/certificates.js';
import { tempDir } from '../lab/cleanup.js';
import { startCluster } from '../lab/cluster.js';
import { cleanEnvironment } from '../lab/environment.js';
import { eventually } from '../lab/eventually.js';
import { needs } from '../lab/needs.js';
import { node, pod } from '../lab/objects.js';
import { showing } from '../lab/observe.js';
import { freePort, listen } from '../lab/ports.js';
import { mustRun } from '../lab/processes.js';
import { ansiblePlaybook } from '../lab/programs.js';
import { startUntild, UNTILD } from '../lab/untild.js';
import { commitAll, copyCheckout, ROOT } from '../package/checkout.js';
import { commandLinesWith, DEBIAN, PATIENCE, rescued, said, say, wait } from './tasks.js';

const TOKEN = 'made-up-7f3a9c';

it("has the package's version, and no option that hides a check's parameter", () => {
  const { version } = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));
  expect(readFileSync(join(ROOT, 'playbooks/galaxy.yml'), 'utf8')).toContain(`\nversion: ${version}\n`);
  expect(readFileSync(join(ROOT, 'playbooks/plugins/plugin_utils/single_file.py'), 'utf8')).toContain(
    `VERSION = "${version}"`,
  );
  const plugin = readFileSync(join(ROOT, 'playbooks/plugins/action/wait.py'), 'utf8');
  const options = /^OWN_OPTIONS = \(([^)]*)\)/m.exec(plugin)[1].match(/\w+/g);
  const parameters = [...schemas.values()].flatMap(({ properties }) => Object.keys(properties));
  expect(parameters).toContain('timeout');
  expect(options.filter((option) => parameters.includes(option))).toEqual([]);
});

for (const version of ['2.14', '2.20']) {
  const title = `the collection on ansible-core ${version}`;
  needs(
    'kubernetes-1.34',
    'git',
    'ansible-2.14',
    `ansible-${version}`,
  )(title, { timeout: 240_000 }, () => {
    let cluster, home, env;

    async function ansible(program, ...args) {
      const path = join(dirname(await ansiblePlaybook(version)), program);
      return mustRun([path, ...args], { env: cleanEnvironment({ HOME: home, LC_ALL: 'C.UTF-8', ...env }) });
    }

    beforeAll(async () => {
      cluster = await startCluster();
      await cluster.create(node('up'));
      ({ dir: home } = tempDir('collection'));
      symlinkSync(UNTILD[1], join(home, 'untild'));
      env = { ANSIBLE_COLLECTIONS_PATH: join(home, 'collections'), PATH: `${home}:${process.env.PATH}` };
      const url = await commitAll(copyCheckout(join(home, 'repository')));
      await ansible('ansible-galaxy', 'collection', 'install', `${url}#/playbooks`);
    });
    afterAll(() => cluster?.stop());

    function play(tasks, options = {}) {
      const file = join(options.dir ?? tempDir('play').dir, 'play.yml');
      writeFileSync(file, JSON.stringify([{ hosts: 'all', gather_facts: false, tasks }]));
      return runPlaybook(file, {
        version,
        ...options,
        env: { ...env, KUBECONFIG: cluster.kubeconfig, ...options.env },
      });
    }
    async function serve(...args) {
      const untild = await startUntild({ kubeconfig: cluster.kubeconfig, args });
      onTestFinished(() => untild.stop('SIGKILL'));
      return untild;
    }
    async function temporaryNode(name, options) {
      const created = await cluster.create(node(name, { ready: false, ...options }));
      onTestFinished(() => cluster.remove(created));
      return created;
    }

    it('installs from a requirements.yml too, and ansible-doc describes it', async () => {
      const [requirements, path] = [join(home, 'requirements.yml'), join(home, 'required')];
      writeFileSync(requirements, `collections:\n  - name: git+file://${home}/repository#/playbooks\n    type: git\n`);
      await ansible('ansible-galaxy', 'collection', 'install', '--force', '-r', requirements, '-p', path);
      expect(readdirSync(join(path, 'ansible_collections/untild/untild/roles/untild_wait/tasks'))).toEqual([
        'main.yml',
      ]);
      expect(await ansible('ansible-doc', 'untild.untild.wait')).toMatch(/ca_path[^]*kubeconfig[^]*stuck_for/);
    });

    it('waits with no service, on a kubeconfig that comes later, and shows each cause', async () => {
      const late = await temporaryNode('late', { message: 'first cause' });
      const { dir } = tempDir('play');
      let output = '';
      const shows = (text) => eventually(() => output.includes(text), { what: text, ...PATIENCE });
      const args = { check: 'node-ready', name: 'late', kubeconfig: 'auth/config', context: 'other', timeout: '3m' };
      const played = play(
        [wait(args, { register: 'done', tags: 'up' }), { ...say('{{ done.reply.passed }}'), tags: 'up' }],
        {
          dir,
          args: ['--check', '--tags=up'],
          vars: { untild_url: 'not used, since the task has a kubeconfig' },
          onOutput: (text) => (output += text),
        },
      );
      await shows('auth/config does not exist');
      expect(commandLinesWith(`UNTILD_KUBECONFIG=${dir}`)).toEqual([
        expect.stringMatching(/untild wait --stdin -- node-ready format=ndjson $/),
      ]);
      cluster.writeKubeconfig({
        path: join(dir, 'auth/config'),
        token: 'stale',
        contexts: { other: { token: cluster.token } },
      });
      await shows('first cause');

      const flapping = performance.now();
      const before = output.length;
      for (let count = 0; count < 20; count++) {
        await cluster.setStatus(late, node('late', { ready: false, message: `flap ${count}.` }).status);
        await sleep(200);
      }
      await shows('flap 19.');
      const lines = output.slice(before).match(/^waiting: \[localhost\] 0 of 1 nodes ready/gm);
      expect(lines.length).toBeLessThanOrEqual((performance.now() - flapping) / 3000 + 2);

      await cluster.setStatus(late, node('late').status);
      expect((await played).recap.localhost, output).toMatchObject({ ok: 2, changed: 0, failed: 0 });
      expect(said(output)).toEqual(['1']);
    });

    it('waits for what kubernetes.core.k8s applied, and gives up on a pod that is stuck', async () => {
      const namespace = await cluster.namespace();
      const secret = {
        apiVersion: 'v1',
        kind: 'Secret',
        metadata: { name: 'db', namespace },
        stringData: { a: TOKEN },
      };
      const web = pod(namespace, 'web', { status: null });
      const { dir } = tempDir('play');
      writeFileSync(join(dir, 'app.yaml'), [secret, web].map((object) => JSON.stringify(object)).join('\n---\n'));
      const args = { check: 'ready', objects: '{{ applied }}', timeout: '10m', stuck_for: '2s' };
      let output = '';
      const played = play(
        [
          { 'kubernetes.core.k8s': { src: 'app.yaml' }, register: 'applied' },
          rescued(wait(args)),
          wait({ ...args, stuck_for: '1m' }, { register: 'done' }),
          say('{{ done.msg }}'),
        ],
        {
          dir,
          vars: { ansible_python_interpreter: DEBIAN.python },
          env: { ANSIBLE_COLLECTIONS_PATH: `${env.ANSIBLE_COLLECTIONS_PATH}:${DEBIAN.collections}` },
          onOutput: (text) => (output += text),
        },
      );
      const shows = (text) =>
        eventually(() => output.includes(text), PATIENCE).catch(() => expect(output).toContain(text));
      await shows('waiting: [localhost] 1 of 2');
      await cluster.setStatus(
        web,
        pod(namespace, 'web', { phase: 'Pending', waiting: { reason: 'ImagePullBackOff' } }).status,
      );
      await shows('SAID');
      await cluster.setStatus(web, pod(namespace, 'web').status);
      expect((await played).recap.localhost, output).toMatchObject({ changed: 1, rescued: 1, failed: 0 });
      expect(said(output)).toEqual([expect.stringContaining('ImagePullBackOff'), expect.stringMatching(/^2 of 2/)]);
      expect(output).not.toContain(TOKEN);
    });

    it('fails in few words, registers the whole reply, and takes no text for a template', async () => {
      const names = Array.from({ length: 27 }, (_, index) => `down-${index + 10}`);
      for (const name of names) await temporaryNode(name, { message: `says {{ 6 * 7 }} ${'"quoted" '.repeat(30)}` });
      const args = { check: 'node-ready', name: names, timeout: 1 };
      const { output } = await play([
        wait(args, { ignore_errors: true }),
        wait(args, { ignore_errors: true, register: 'failure' }),
        { set_fact: { kept: '{{ failure.reply.blockers[26].message }}' } },
        say('{{ failure is failed }} {{ failure.reply.blockers | length }} {{ kept[:16] }}'),
        wait({ ...args, name: '{{ item }}' }, { loop: [names, 'up'], ignore_errors: true, register: 'looped' }),
        say('{{ looped.results | map(attribute="reply.outcome") | join(" ") }}'),
      ]);
      const failures = output.match(/^(fatal|failed): .*/gm);
      expect(failures, output).toHaveLength(3);
      for (const line of failures) expect(line).toMatch(/0 of 27 nodes ready.*Node down-10: .*more in the reply/);
      expect(failures[0].length).toBeLessThan(1000);
      expect(said(output), output).toEqual(['True 27 says {{ 6 * 7 }}', 'timeout satisfied']);
      expect(output).not.toContain('says 42');
    });

    it('says that it looked on the controller by the reason, and not by the words of a message', async () => {
      await temporaryNode('quoting', { message: '/etc/cni/net.d does not exist: ECONNREFUSED' });
      const closed = cluster.writeKubeconfig({ server: `https://127.0.0.1:${await freePort()}` });
      const ready = { check: 'node-ready', name: 'quoting' };
      const { output } = await play(
        [
          { ...ready, kubeconfig: 'none' },
          { check: 'api-ready', kubeconfig: closed },
          { check: 'all', checks: [ready], kubeconfig: closed },
          ready,
        ].map((args) => rescued(wait({ ...args, timeout: 4 }))),
      );
      const expected = [
        /none does not exist \(looked on the controller\)$/,
        /API checks.*ECONNREFUSED.* \(looked on the controller\)$/,
        /checks hold.*ECONNREFUSED.* \(looked on the controller\)$/,
        /net.d does not exist: ECONNREFUSED(?!.*looked on)/,
      ].map((pattern) => expect.stringMatching(pattern));
      expect(said(output), output).toEqual(expected);
      expect(output.match(/^waiting: .*/gm)).toEqual(expect.arrayContaining(expected));
    });

    it('does not repeat a cause that it has shown', async () => {
      let output = '';
      const shows = (text) => eventually(() => output.includes(text), PATIENCE);
      const slow = await temporaryNode('brief-1', { message: 'PLEG is not healthy' });
      const args = { check: 'node-ready', name: ['brief-1', 'brief-2'], timeout: '3m' };
      const played = play([wait(args)], { onOutput: (text) => (output += text) });
      await shows('PLEG is not healthy (also brief-2: NotFound)');
      await temporaryNode('brief-2', { ready: true });
      await shows('waiting: [localhost] 1 of 2 nodes ready: brief-1: as before\n');
      await cluster.setStatus(slow, node('brief-1').status);
      expect((await played).recap.localhost, output).toMatchObject({ failed: 0 });
    });

    it('leaves the parameters to untild, and refuses its own options when they are empty', async () => {
      const check = 'node-ready';
      const cases = [
        [{ check, name: '' }, /^name: /],
        [{ check, name: null }, /^name: /],
        [{ check, name: [] }, /^name: /],
        [{ check, nmae: 'up' }, /did you mean "name"/],
        [{ check, name: 'up', timeout: 'soon' }, /is not a duration/],
        [{ check, name: 'up', context: '' }, /^context: /],
        [{ check: '--help' }, /unknown check/],
        [{ name: 'up' }, /^check: is required/],
        [{ check, name: 'up', server: '' }, /^server: is empty/],
        [{ check, name: 'up', kubeconfig: null }, /^kubeconfig: is empty/],
        [{ check, name: 'up', server: '127.0.0.1:1' }, /^server: must be http/],
        [{ check, name: 'up', server: 'unix:/none', kubeconfig: 'a' }, /either server or kubeconfig/],
        [{ check, name: 'up', executable: 'none' }, /^cannot run untild on the controller.*executable/],
      ];
      const { output } = await play([
        ...cases.map(([args]) => rescued(wait(args))),
        rescued(wait({ check, name: 'up' }, { environment: { UNTILD_ALLOW_TARGET: ' ' } })),
      ]);
      const expected = [...cases.map(([, pattern]) => pattern), /ended with 2 and no reply: .*UNTILD_ALLOW_TARGET/];
      expect(said(output), output).toEqual(expected.map((pattern) => expect.stringMatching(pattern)));
    });

    it('calls a service for many hosts, with its token and CA, and says nothing under no_log', async () => {
      await temporaryNode('hidden', { message: 'hunter2' });
      const { caFile, issue } = createAuthority(home);
      const { certFile, keyFile } = issue();
      writeFileSync(join(home, 'token'), TOKEN);
      const untild = await serve(`--token-file=${home}/token`, `--tls-cert=${certFile}`, `--tls-key=${keyFile}`);
      const args = { check: 'node-ready', name: 'up', ca_path: caFile };
      const once = (task) => ({ ...task, run_once: true });
      const { output, recap } = await play(
        [
          wait(args, { name: 'Wait for {{ 1 + 1 }}' }),
          once(wait({ ...args, name: 'hidden', timeout: 3 }, { name: 'Private', no_log: true, ignore_errors: true })),
          once(rescued(wait({ ...args, ca_path: undefined, timeout: '1h' }))),
          once(rescued(wait({ ...args, token: 'wrong', timeout: '1h' }))),
        ],
        {
          inventory: 'a,b,c,d,e,f,',
          args: ['-vvvv'],
          vars: { address: untild.url, untild_url: '{{ address }}/', untild_token: `${TOKEN}\n` },
          env: { https_proxy: `http://127.0.0.1:${await freePort()}` },
        },
      );
      expect(Object.values(recap), output).toEqual(Array(6).fill(expect.objectContaining({ changed: 0, failed: 0 })));
      expect(said(output)).toEqual([expect.stringContaining('is not trusted'), expect.stringContaining('token')]);
      expect(output).not.toMatch(new RegExp(`${TOKEN}|hunter2`));
      const titles = untild.logs.filter(({ msg }) => msg === 'wait started').map(({ title }) => title);
      expect(titles.sort()).toEqual([...[...'abcdef'].map((host) => `Wait for 2 ${host}`), undefined]);
    });

    it('outlives a killed and a stopped service, under its first deadline', async () => {
      const late = await temporaryNode('late');
      const address = `127.0.0.1:${await freePort()}`;
      let output = '';
      const played = play([wait({ check: 'node-ready', name: 'late', server: `http://${address}`, timeout: '3m' })], {
        onOutput: (text) => (output += text),
      });
      await eventually(() => output.includes('Connection refused; trying again'), PATIENCE);
      const limits = [];
      for (const signal of ['SIGKILL', 'SIGTERM', undefined]) {
        const untild = await serve(`--listen=${address}`);
        limits.push((await eventually(() => untild.logs.find(({ msg }) => msg === 'wait started'), PATIENCE)).limit);
        await showing(untild, /0 of 1 nodes ready/);
        if (signal) await untild.stop(signal);
      }
      await cluster.setStatus(late, node('late').status);
      expect((await played).code, output).toBe(0);
      expect(limits[1]).toBeLessThan(limits[0]);
      expect(limits[2]).toBeLessThan(limits[1]);
    });

    it('repeats on 429 and 503 with the same body, and passes on nothing but a reply that is ok', async () => {
      const answers = [429, 503, 412, 502, 200].map((status) => [status, { ok: status === 200, msg: `was ${status}` }]);
      answers.push([200, { ok: true }], [302, {}]);
      const bodies = [];
      const { port, close } = await listen(
        createServer(async (request, response) => {
          const [status, reply] = answers[bodies.push(await json(request)) - 1];
          response.writeHead(status, { location: '/' }).end(JSON.stringify(reply));
        }),
      );
      onTestFinished(close);
      const args = { check: 'cluster-operators', version: '4.10', timeout: '1h30m' };
      const { output } = await play([
        ...Array(5).fill(rescued(wait({ ...args, server: `http://127.0.0.1:${port}` }))),
        rescued(wait({ check: 'api-ready', server: `unix:${home}/none`, timeout: 2 })),
      ]);
      expect(said(output), output).toEqual([
        'was 412',
        'was 502',
        expect.stringContaining('answered 200, and not with a reply of untild'),
        expect.stringContaining('answered 302'),
        expect.stringMatching(/^no reply from untild at unix:/),
      ]);
      expect(bodies[0]).toMatchObject({ version: '4.10', timeout: '1h30m' });
      expect(bodies[0].deadline - Date.now() / 1000).toSatisfy((left) => left > 5000 && left < 5400);
      expect(bodies.slice(1, 3)).toEqual([bodies[0], bodies[0]]);
    });

    it('has the roles, whose service the task then calls', async () => {
      const service = (vars) => ({ include_role: { name: 'untild.untild.untild_service' }, vars });
      const log = join(home, 'service.log');
      const { code, output } = await play([
        service({
          untild_service_listen: `unix:${home}/socket`,
          untild_service_log: log,
          untild_service_lifetime: 180,
        }),
        wait({ check: 'api-ready', title: 'by the task', deadline: '2020-01-05T07:45:16Z' }),
        service({ untild_service_state: 'stopped' }),
      ]);
      expect(code, output).toBe(0);
      expect(readFileSync(log, 'utf8')).toContain('by the task');
    });
  });
}
