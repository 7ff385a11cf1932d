import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { schemas } from '../../src/params/schemas.js';
import { runPlaybook } from '../lab/ansible.js';
import { tempDir } from '../lab/cleanup.js';
import { startCluster } from '../lab/cluster.js';
import { needs } from '../lab/needs.js';
import { pod } from '../lab/objects.js';
import { UNTILD } from '../lab/untild.js';
import { ROOT } from '../package/checkout.js';
import { DEBIAN, rescued, said, say, wait } from './tasks.js';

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
    mkdirSync(join(dir, 'ansible_collections/untild'), { recursive: true });
    symlinkSync(join(ROOT, 'playbooks'), join(dir, 'ansible_collections/untild/untild'));
  }, 240_000);
  afterAll(() => Promise.all([usual?.stop(), other?.stop()]));

  describe.each(['2.14', '2.20'])('on ansible-core %s', (version) => {
    function play(tasks, env) {
      const file = join(dir, 'play.yml');
      writeFileSync(file, JSON.stringify([{ hosts: 'all', gather_facts: false, tasks }]));
      const collections = { ANSIBLE_COLLECTIONS_PATH: `${dir}:${DEBIAN.collections}`, PYTHONDONTWRITEBYTECODE: '1' };
      return runPlaybook(file, {
        version,
        vars: { untild_executable: UNTILD[1], ansible_python_interpreter: DEBIAN.python },
        env: { ...collections, KUBECONFIG: usual.kubeconfig, ...env },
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
