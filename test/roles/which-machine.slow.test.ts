import { writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { linkCollection, runPlaybook } from '../lab/ansible.js';
import { tempDir } from '../lab/cleanup.js';
import { needs } from '../lab/needs.js';
import { listen } from '../lab/ports.js';
import { startSshHost } from '../lab/sshd.js';
import { installUntild } from '../lab/untild.js';
import { said, say, wait } from './tasks.js';

const refused = (text) => new RegExp(`^run_on: the task ${text}.*Set run_on: host.*or run_on: controller`);
const ON_CONTROLLER = /\(looked on the controller\)$/;
const UNIT = { check: 'systemd-unit', unit: 'kubelet' };

needs(
  'namespaces',
  'ansible-2.14',
  'ansible-2.20',
  'sshd',
  'ssh',
  'busybox',
)('which machine the task asks', () => {
  const { dir } = tempDir('machine');
  const kubeconfig = join(dir, 'missing.conf');
  let host, service, port;

  beforeAll(async () => {
    linkCollection(dir);
    installUntild(join(dir, 'untild'));
    host = await startSshHost();
    service = await listen(createServer((_request, response) => response.end('{"ok": true, "msg": "served"}')));
    // It is open on the controller, and closed on the host.
    port = { check: 'tcp', host: '127.0.0.1', port: service.port };
  });
  afterAll(() => Promise.all([host?.stop(), service?.close()]));

  describe.each(['2.14', '2.20'])('on ansible-core %s', { concurrent: true, timeout: 120_000 }, (version) => {
    /** Each case is a task's options, its keywords, and what it must say for each item. The play is on w-1. */
    async function expectMessages(cases, more) {
      const ssh = { ...host.variables, ansible_user: 'root' };
      const hosts = { 'w-1': ssh, 'cp-1': { ...ssh, own: 'cp-1.invalid', ansible_host: '{{ own }}' }, ...more?.(ssh) };
      const tasks = cases.map(([args, keywords], index) =>
        wait({ timeout: 0, ...args }, { register: `r${index}`, ignore_errors: true, ...keywords }),
      );
      const results = cases.map((_, index) => `(r${index}.results | default([r${index}]))`).join(' + ');
      tasks.push(say(`{{ (${results}) | map(attribute='msg') | join('\n') }}`));
      const file = join(tempDir('play').dir, 'play.yml');
      writeFileSync(file, JSON.stringify([{ hosts: 'w-1', gather_facts: false, tasks }]));
      const { output } = await runPlaybook(file, {
        version,
        remote: true,
        inventory: { all: { hosts } },
        vars: { untild_executable: join(dir, 'untild') },
        env: { ANSIBLE_COLLECTIONS_PATH: dir, PYTHONDONTWRITEBYTECODE: '1', KUBECONFIG: kubeconfig },
      });
      const expected = cases.flatMap(([, , ...patterns]) => patterns.map((pattern) => expect.stringMatching(pattern)));
      expect(said(output)[0]?.split('\n'), output).toEqual(expected);
    }

    it('refuses to ask about "this host" until run_on says which', () => {
      const forHost = refused('is for w-1');
      const vagrant = { delegate_to: 'vagrant' };
      const server = `http://127.0.0.1:${service.port}`;
      // The task refuses these URLs only after it has chosen the service, and so calls no other machine.
      const [own, chosen] = [(name) => `ftp://${name}:8642`, /^server: must be http/];
      const delegates = { delegate_to: '{{ item }}', loop: ['cp-1', 'localhost', 'near', 'w-1'] };
      return expectMessages(
        [
          [{ ...port, state: 'closed' }, {}, refused('is for w-1, so tcp on loopback')],
          [{ ...port, state: 'closed', run_on: 'host' }, {}, /^1 of 1 ports closed(?!.*controller)/],
          [port, { vars: { untild_run_on: 'controller' } }, /^1 of 1 ports open.*controller\)$/],
          [{ check: 'host-node' }, {}, refused('is for w-1, so the check host-node')],
          [{ check: 'host-runtime' }, {}, forHost],
          [{ check: 'all', checks: [{ check: 'any', checks: [{ check: 'http', url: server }] }] }, {}, forHost],
          [{ ...UNIT, expect_hostname: 'w-1' }, {}, forHost],
          [port, delegates, refused('is delegated to cp-1'), ON_CONTROLLER, ON_CONTROLLER, refused('is delegated')],
          [port, vagrant, refused('is delegated to vagrant')],
          [{ ...UNIT, server }, vagrant, refused("is delegated to vagrant.*the service's machine")],
          [UNIT, { vars: { untild_url: server } }, forHost],
          [{ ...UNIT, server: own('cp-1') }, {}, /host with no server for w-1/],
          [{ ...UNIT, server: own('W-1') }, {}, chosen],
          [{ ...UNIT, server: own('node-1') }, {}, chosen],
          [{ ...UNIT, server: own('cp-1.invalid') }, { delegate_to: 'cp-1' }, chosen],
          [{ ...UNIT, server: own('w-1') }, { delegate_to: 'bare' }, refused('is delegated to bare')],
          [{ ...UNIT, server: own('node-1') }, { delegate_to: 'bare' }, refused('is delegated to bare')],
          [{ ...UNIT, server, run_on: 'controller' }, {}, /^served$/],
          [{ ...UNIT, server, expect_hostname: 'w-1' }, {}, /^served$/],
          [{ check: 'all', checks: [{ ...UNIT, expect_hostname: 'w-1' }, port], server }, {}, forHost],
        ],
        (ssh) => ({
          near: { ansible_connection: 'local' },
          bare: { ansible_connection: 'ssh' },
          vagrant: { ansible_connection: ssh.ansible_connection, ansible_host: '127.0.0.1', ansible_port: 2222 },
        }),
      );
    });

    it('takes localhost for the controller only if SSH would lead there', () => {
      const hosts = {
        localhost: { ansible_host: 'node-1' },
        'forwarded.localhost': { ansible_host: '127.0.0.1', ansible_port: 2222 },
        'jumped.localhost': { ansible_ssh_common_args: '-J node-1' },
        'plain.localhost': {},
      };
      const entries = Object.entries(hosts).map(([name, own]) => [name, { ansible_connection: 'ssh', ...own }]);
      const each = { delegate_to: '{{ item }}', loop: Object.keys(hosts) };
      const expected = [...Array(3).fill(refused('is delegated to')), ON_CONTROLLER];
      return expectMessages([[port, each, ...expected]], () => Object.fromEntries(entries));
    });

    it("refuses a delegated task's files until run_on says whose they are", () => {
      const [api, there] = [{ check: 'api-ready' }, { delegate_to: 'cp-1' }];
      const naming = (what) => refused(`is delegated to cp-1, so ${what} could`);
      const having = (name) => ({ ...there, environment: { [name]: kubeconfig } });
      const credentials = { web: { target: 'web.invalid', token_file: kubeconfig } };
      // untild refuses this URL itself, so the task has let it through.
      const web = { check: 'http', url: 'web.invalid', credential: 'web' };
      return expectMessages([
        [{ ...api, kubeconfig, timeout: '1h' }, there, naming('kubeconfig')],
        ...['KUBECONFIG', 'UNTILD_KUBECONFIG', 'K8S_AUTH_KUBECONFIG'].map((name) => [api, having(name), naming(name)]),
        [{ ...web, credentials }, there, naming('a file of credentials')],
        [web, having('UNTILD_CREDENTIALS'), naming('UNTILD_CREDENTIALS')],
        [web, having('KUBECONFIG'), /^url: /],
        [{ ...api, kubeconfig, run_on: 'host' }, there, /missing.conf does not exist$/],
        [{ ...api, kubeconfig }, { delegate_to: 'localhost' }, ON_CONTROLLER],
        [{ ...api, kubeconfig }, {}, ON_CONTROLLER],
        [api, there, ON_CONTROLLER],
      ]);
    });
  });
});
