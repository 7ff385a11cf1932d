import { readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import yaml from 'js-yaml';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { schemas } from '../../src/params/schemas.js';
import { linkCollection, runPlaybook } from '../lab/ansible.js';
import { tempDir } from '../lab/cleanup.js';
import { startCluster } from '../lab/cluster.js';
import { eventually } from '../lab/eventually.js';
import { needs } from '../lab/needs.js';
import { node, pod } from '../lab/objects.js';
import { freePort } from '../lab/ports.js';
import { UNTILD } from '../lab/untild.js';
import { ROOT } from '../package/checkout.js';
import { DEBIAN, killSupervisor, PATIENCE, rescued, said, say, wait } from './tasks.js';

it('knows each check that asks about this host', () => {
  const subject = readFileSync(join(ROOT, 'playbooks/plugins/plugin_utils/subject.py'), 'utf8');
  const ofHost = [...schemas].filter(([, { properties }]) => 'expect_hostname' in properties).map(([name]) => name);
  expect(ofHost).toContain('systemd-unit');
  expect(/^HOST_CHECKS = \(([^)]*)\)/m.exec(subject)[1].match(/[\w-]+/g)).toEqual(expect.arrayContaining(ofHost));
});

needs('kubernetes-1.34', 'ansible-2.14', 'ansible-2.20')('the task among others', { timeout: 240_000 }, () => {
  const { dir } = tempDir('task');
  let usual, other;

  beforeAll(async () => {
    [usual, other] = await Promise.all([startCluster(), startCluster()]);
    for (const [name, cluster] of Object.entries({ usual, other })) {
      const metadata = { name: 'which', namespace: 'default', labels: { name } };
      await cluster.create({ apiVersion: 'v1', kind: 'ConfigMap', metadata });
    }
    const containers = [{ name: 'main', image: 'app', terminationMessagePolicy: 'FallbackToLogsOnError' }];
    const crashing = pod('default', 'crashing', { waiting: 'CrashLoopBackOff', spec: { containers } });
    crashing.status.containerStatuses[0].lastState = { terminated: { exitCode: 1, message: 'the cause\nbye' } };
    await usual.create(crashing);
    linkCollection(dir);
  }, 240_000);
  afterAll(() => Promise.all([usual?.stop(), other?.stop()]));

  describe.each(['2.14', '2.20'])('on ansible-core %s', (version) => {
    function play(tasks, env, options) {
      const file = join(dir, 'play.yml');
      writeFileSync(file, JSON.stringify([{ hosts: 'all', gather_facts: false, tasks }]));
      const collections = { ANSIBLE_COLLECTIONS_PATH: `${dir}:${DEBIAN.collections}`, PYTHONDONTWRITEBYTECODE: '1' };
      return runPlaybook(file, {
        version,
        vars: { untild_executable: UNTILD[1], ansible_python_interpreter: DEBIAN.python },
        env: { ...collections, KUBECONFIG: usual.kubeconfig, ...env },
        ...options,
      });
    }

    it('asks the cluster that kubernetes.core asks', async () => {
      const { server, caFile, token } = other;
      const { certFile, keyFile } = other.clientCertificate();
      const both = usual.writeKubeconfig({ contexts: { second: { server, caFile, token } } });
      const environments = [
        { K8S_AUTH_KUBECONFIG: other.kubeconfig },
        // As AWX's credential sets them. They win over a kubeconfig.
        {
          K8S_AUTH_HOST: `${server}/`,
          K8S_AUTH_API_KEY: token,
          K8S_AUTH_VERIFY_SSL: 'True',
          K8S_AUTH_SSL_CA_CERT: caFile,
          K8S_AUTH_KUBECONFIG: both,
        },
        { KUBECONFIG: both, K8S_AUTH_CONTEXT: 'second' },
        { K8S_AUTH_HOST: server, K8S_AUTH_CERT_FILE: certFile, K8S_AUTH_KEY_FILE: keyFile, K8S_AUTH_VERIFY_SSL: 'no' },
        // These are not enough by themselves, and so change the kubeconfig.
        { KUBECONFIG: usual.writeKubeconfig({ token }), K8S_AUTH_HOST: server, K8S_AUTH_CA_CERT: caFile },
        { KUBECONFIG: other.writeKubeconfig({ token: 'stale' }), K8S_AUTH_API_KEY: token },
      ].slice(0, version === '2.14' ? undefined : 2);
      const which = { kind: 'ConfigMap', namespace: 'default', name: 'which' };
      const args = { check: 'resource', ...which, fields: { name: '.metadata.labels.name' }, timeout: 20 };
      const answer = '{{ waited.reply.matched[0].fields.name }}';
      const { output } = await play([
        ...environments.map((environment) => ({
          environment,
          block: [
            { 'kubernetes.core.k8s_info': which, register: 'info' },
            wait(args, { register: 'waited' }),
            say(`{{ info.resources[0].metadata.labels.name }} ${answer}`),
          ],
        })),
        wait({ ...args, kubeconfig: usual.kubeconfig }, { environment: environments[1], register: 'waited' }),
        say(answer),
      ]);
      expect(said(output), output).toEqual([...environments.map(() => 'other other'), 'usual']);
    });

    it('leaves stdout to a callback that writes JSON, and still shows progress', async () => {
      const port = await freePort();
      let output = '';
      const played = play(
        [wait({ check: 'tcp', host: '127.0.0.1', port })],
        { ANSIBLE_STDOUT_CALLBACK: 'ansible.posix.json' },
        { onOutput: (text) => (output += text) },
      );
      await eventually(() => output.includes('waiting: [localhost] 0 of 1 ports open'), PATIENCE);
      const server = createServer((socket) => socket.destroy()).listen(port, '127.0.0.1');
      onTestFinished(() => server.close());
      expect(JSON.parse((await played).stdout).stats.localhost).toMatchObject({ ok: 1, failures: 0 });
    });

    // One version is enough for these.
    if (version === '2.20') {
      it('refuses kubeconfigs that disagree on the current context, until one is named', async () => {
        const { server, caFile, token } = other;
        const first = usual.writeKubeconfig({ contexts: { second: { server, caFile, token } } });
        const name = yaml.load(readFileSync(first, 'utf8'))['current-context'];
        const files = {
          plain: 'kind: Config\ncurrent-context: second\n',
          json: JSON.stringify({ kind: 'Config', 'current-context': 'second' }),
          windows: '\ufeff"current-context": \'second\' # chosen\r\nkind: Config\r\n',
          folded: 'current-context: >-\n  second\nkind: Config\n',
          same: `# current-context: second\r\ncurrent-context: "${name}" # as before\r\n`,
          empty: 'current-context: ""\nkind: Config\n',
          unset: 'current-context:\nkind: Config\n',
        };
        for (const [file, text] of Object.entries(files)) writeFileSync(join(dir, file), text);
        const after = (...paths) => [first, ...paths].join(':');
        const KUBECONFIG = after('plain');
        const refused = expect.stringMatching(new RegExp(`^context: .* has ${name} .* has second\\b`));
        const cases = [
          ...['plain', 'json', 'windows', 'folded'].map((file) => [{}, { KUBECONFIG: after(file, 'later') }, refused]),
          [{}, { K8S_AUTH_KUBECONFIG: KUBECONFIG }, refused],
          [{ kubeconfig: KUBECONFIG }, {}, refused],
          [
            { run_on: 'host' },
            { KUBECONFIG: after(join(dir, 'plain')) },
            expect.stringMatching(/^on localhost: context: /),
          ],
          [{ context: 'second' }, { KUBECONFIG }, 'other'],
          [{}, { KUBECONFIG, K8S_AUTH_CONTEXT: 'second' }, 'other'],
          [{}, { KUBECONFIG, UNTILD_CONTEXT: 'second' }, 'other'],
          [{}, { KUBECONFIG, K8S_AUTH_KUBECONFIG: first }, 'usual'],
          [{}, { KUBECONFIG: after('same', 'empty', 'unset', 'later') }, 'usual'],
          [{}, { KUBECONFIG: after('~/plain') }, refused],
        ];
        const which = { kind: 'ConfigMap', namespace: 'default', name: 'which' };
        const args = { check: 'resource', ...which, fields: { name: '.metadata.labels.name' }, timeout: 20 };
        const { code, output } = await play(
          [
            ...cases.flatMap(([options, environment]) => [
              wait({ ...args, ...options }, { environment, register: 'waited', ignore_errors: true }),
              say('{{ waited.msg if waited is failed else waited.reply.matched[0].fields.name }}'),
            ]),
            wait({ check: 'tcp', host: '127.0.0.1', port: usual.port }, { environment: { KUBECONFIG } }),
          ],
          { HOME: dir },
        );
        expect(said(output), output).toEqual(cases.map(([, , expected]) => expected));
        expect(code, output).toBe(0);
      });

      it('does not pass on kubeconfigs that came to disagree during the wait', async () => {
        const name = `late-${version}`;
        const [first, second] = ['first', 'second'].map((file) => join(dir, name, file));
        let output = '';
        const environment = { KUBECONFIG: `${first}:${second}` };
        const played = play(
          [rescued(wait({ check: 'node-ready', name }, { environment }))],
          {},
          { onOutput: (text) => (output += text) },
        );
        await eventually(() => output.includes('waiting:'), PATIENCE);
        usual.writeKubeconfig({ path: first });
        writeFileSync(second, 'current-context: second\n');
        await usual.create(node(name));
        await played;
        expect(said(output), output).toEqual([expect.stringMatching(/^context: /)]);
      });

      it("ends untild when Ansible's worker is killed", async () => {
        let output = '';
        const played = play(
          [wait({ check: 'tcp', host: '127.0.0.1', port: 1 }, { environment: { MARK: dir } })],
          {},
          { onOutput: (text) => (output += text) },
        );
        await eventually(() => output.includes('waiting:'), PATIENCE);
        await killSupervisor(`MARK=${dir}`);
        expect((await played).output).toContain('A worker was found in a dead state');
      });
    }

    it("is retried, shows the end of a log, and warns of a server's own cluster", async () => {
      const crashing = { check: 'resource', kind: 'pod', name: 'crashing', for: 'condition=Ready', timeout: 0 };
      const retried = { register: 'tried', until: 'tried is success', retries: 1, delay: 0, ignore_errors: true };
      const port = { check: 'tcp', host: '127.0.0.1', port: usual.port };
      const { output } = await play([
        wait(crashing, { ...retried, loop: [1] }),
        say('{{ tried.results[0].reply.outcome }} {{ tried.results[0].log | join(",") }}'),
        wait(port),
        rescued(wait(port, { environment: { UNTILD_ALLOW_TARGET: '127.0.0.1:1' } })),
        rescued(wait({ ...port, run_on: 'node' })),
        rescued(wait({ ...port, run_on: 'host', server: `unix:${dir}/none` })),
        rescued(wait({ ...port, credentials: ['etcd'] })),
        wait(
          { check: 'api-ready', server: `unix:${dir}/none`, timeout: 0 },
          { environment: { K8S_AUTH_CONTEXT: 'second' }, ignore_errors: true },
        ),
      ]);
      expect(said(output), output).toEqual([
        'timeout the cause,bye',
        expect.stringContaining('is not an allowed target'),
        'run_on: must be controller or host',
        expect.stringMatching(/^server: is called from the controller/),
        expect.stringMatching(/^credentials: must be a map/),
      ]);
      expect(output).toContain('FAILED - RETRYING');
      expect(output).toMatch(/^failed: .*"log": \["the cause", "bye"\]/m);
      expect(output).not.toContain('1 of 1 ports open');
      expect(output.replace(/\s+/g, ' ')).toMatch(/WARNING.*may not be that of K8S_AUTH_CONTEXT/);
    });
  });
});
