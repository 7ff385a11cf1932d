// Each place where a user could put a secret, rightly or by mistake, gets a marker that Ansible must never print.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { linkCollection, MITOGEN, runPlaybook } from '../lab/ansible.js';
import { createAuthority } from '../lab/certificates.js';
import { tempDir } from '../lab/cleanup.js';
import { startCluster } from '../lab/cluster.js';
import { needs } from '../lab/needs.js';
import { startSshHost } from '../lab/sshd.js';
import { installUntild, startUntild, UNTILD } from '../lab/untild.js';
import { wait } from './tasks.js';

const MARKER = /Planted0\w+?0End/g;
const CLOSED = '127.0.0.1:1';

const word = (place) => `Planted0${place}0End`;
const token = (place) => `sha256~${word(place)}${'Zm9v'.repeat(8)}`;
const pem = (place) => `-----BEGIN PRIVATE KEY-----\n${word(place)}\n-----END PRIVATE KEY-----\n`;
const config = (place) => ({ kind: 'Config', users: [{ name: 'a', user: { token: word(place) } }] });
const configText = (place) => `users:\n- user:\n    token: ${word(place)}\n  name: a\n`;
const secret = (place) => ({
  apiVersion: 'v1',
  kind: 'Secret',
  metadata: { name: 'db', namespace: 'default' },
  stringData: { password: word(place) },
});

const api = (options, environment) => ({ args: { check: 'api-ready', ...options }, environment });
const variables = (environment) => api({}, environment);
const web = (entry) => ({
  args: {
    check: 'http',
    url: `https://${CLOSED}/`,
    credential: 'web',
    credentials: { web: { target: '127.0.0.1', ...entry } },
  },
});

/** For `untild wait`, on the controller or on a host. */
const commandCases = ({ cluster, certFile }) => [
  api({ kubeconfig: config('kubeconfigMap') }),
  api({ kubeconfig: configText('kubeconfigText') }),
  api({ kubeconfig: token('kubeconfigToken') }),
  api({ executable: pem('executablePem') }),
  api({ executable: word('executableWord') }),
  api({ single_file: word('singleFile') }),
  web({ token: word('inlineToken') }),
  web({ username: 'a', password: word('inlinePassword') }),
  web({ cert_file: certFile, key_file: pem('keyFile') }),
  web({ token_file: token('tokenFile') }),
  web({ key: pem('unknownKey') }),
  api({ credentials: word('credentialsText') }),
  { args: { check: 'ready', objects: [secret('objects'), { ...secret('namelessObject'), metadata: {} }] } },
  { args: { check: 'ready', objects: [secret('absentObject')] } },
  variables({ KUBECONFIG: configText('KUBECONFIG') }),
  variables({ K8S_AUTH_KUBECONFIG: configText('AUTH_KUBECONFIG') }),
  variables({ K8S_AUTH_KUBECONFIG: config('AUTH_KUBECONFIG_MAP') }),
  variables({ K8S_AUTH_CERT_FILE: certFile, K8S_AUTH_KEY_FILE: pem('AUTH_KEY_FILE') }),
  variables({ K8S_AUTH_API_KEY: word('AUTH_API_KEY') }),
  variables({ K8S_AUTH_HOST: cluster.server, K8S_AUTH_USERNAME: 'a', K8S_AUTH_PASSWORD: word('AUTH_PASSWORD') }),
];

/** These reach untild as they are, so its own messages must not quote them. */
const untildCases = ({ cluster }) => [
  api({ kubeconfig: cluster.writeKubeconfig({ user: { tokenFile: token('fieldTokenFile') } }) }),
  api({
    kubeconfig: cluster.writeKubeconfig({
      user: { 'client-certificate': pem('fieldCert'), 'client-key': pem('fieldKey') },
    }),
  }),
  variables({ K8S_AUTH_HOST: `https://a:${word('AUTH_HOST')}@${CLOSED}`, K8S_AUTH_API_KEY: 'a' }),
  variables({ K8S_AUTH_PROXY: `http://a:${word('AUTH_PROXY')}@${CLOSED}` }),
  variables({ UNTILD_CREDENTIALS: pem('UNTILD_CREDENTIALS') }),
  { args: { check: 'http', url: `http://a:${word('urlPassword')}@${CLOSED}/` } },
  { role: 'service', vars: { args: [`--token-file=${token('serviceTokenFile')}`] } },
];

const serviceCases = ({ url }) => [
  api({ server: url, token: word('token') }),
  api({ server: url, token: pem('tokenPem') }),
  { ...api({ server: url }), vars: { untild_token: word('untild_token') } },
  api({ server: `http://a:${word('server')}@${CLOSED}` }),
  api({ server: `http://:${word('serverNoUser')}@${CLOSED}` }),
  api({ server: `http://${CLOSED}/?token=${word('serverQuery')}` }),
  api({ server: word('serverWord') }),
  { ...api(), vars: { untild_url: `http://a:${word('untild_url')}@${CLOSED}` } },
  api({ server: `https://${CLOSED}`, ca_path: pem('caPathPem') }),
  api({ server: `https://${CLOSED}`, ca_path: word('caPathWord') }),
];

const roleCases = ({ url }) => [
  { role: 'wait', vars: { url, token: word('roleToken') } },
  { role: 'wait', vars: { url, token: pem('roleTokenPem') } },
  { role: 'wait', vars: { url: `http://a:${word('roleUrl')}@${CLOSED}` } },
  { role: 'wait', vars: { url: word('roleUrlWord') } },
  { role: 'wait', vars: { url: `https://${CLOSED}`, ca_path: pem('roleCaPath') } },
  { role: 'wait', vars: { url, check: 'ready', params: { objects: [secret('roleObjects')] } } },
  { role: 'service', vars: { args: [`--kubeconfig=${configText('serviceArgs')}`, '--max-waits=none'] } },
];

/** A task whose values come from `cases[index]`, as a vault's would. Ansible may quote the lines of a playbook. */
function taskOf({ role, args, vars = {}, environment = {} }, index) {
  const refer = (part, values, prefix = '') =>
    Object.fromEntries(Object.keys(values).map((key) => [prefix + key, `{{ cases[${index}].${part}['${key}'] }}`]));
  const task = role
    ? { include_role: { name: `untild.untild.untild_${role}` }, vars: refer('vars', vars, `untild_${role}_`) }
    : wait({ ...refer('args', args), timeout: 0 }, { vars: refer('vars', vars), register: 'done' });
  const block = [task, { debug: { msg: 'PASSED' } }];
  return { block, rescue: [{ debug: { msg: 'RESCUED' } }], environment: refer('environment', environment) };
}

needs(
  'kubernetes-1.34',
  'namespaces',
  'ansible-2.14',
  'ansible-2.20',
  'sshd',
  'ssh',
  'busybox',
  'mitogen',
)("secrets in Ansible's output", { timeout: 240_000 }, () => {
  const { dir } = tempDir('secrets');
  let cluster, untild, host, lab;

  beforeAll(async () => {
    [cluster, host] = await Promise.all([startCluster(), startSshHost()]);
    await host.admit(cluster.port);
    writeFileSync(join(dir, 'token'), 'right');
    untild = await startUntild({ kubeconfig: cluster.kubeconfig, args: [`--token-file=${dir}/token`] });
    lab = { cluster, url: untild.url, certFile: createAuthority(dir).issue().certFile };
    installUntild(join(dir, 'untild'));
    linkCollection(dir);
  }, 240_000);
  afterAll(() => Promise.all([untild?.stop(), host?.stop(), cluster?.stop()]));

  async function expectNoMarkers(cases, { onHost, env, ...options }) {
    const file = join(tempDir('play').dir, 'play.json');
    const environment = { KUBECONFIG: cluster.kubeconfig };
    const play = { hosts: 'all', gather_facts: false, environment, tasks: cases.map(taskOf) };
    writeFileSync(file, JSON.stringify([play]));
    const vars = {
      cases,
      untild_executable: join(dir, 'untild'),
      untild_run_on: onHost ? 'host' : 'controller',
    };
    const group = { hosts: { 'node-1': onHost ? { ...host.variables, ansible_user: 'root' } : {} } };
    const roleDefaults = { untild_wait_check: 'api-ready', untild_wait_timeout: 0, untild_service_command: UNTILD };
    const { output } = await runPlaybook(file, {
      ...options,
      vars,
      remote: onHost,
      inventory: {
        all: { ...group, vars: { ...roleDefaults, untild_service_lifetime: 5, untild_service_listen: '127.0.0.1:0' } },
      },
      env: { ANSIBLE_COLLECTIONS_PATH: dir, PYTHONDONTWRITEBYTECODE: '1', ...env },
    });
    expect(output.match(/"msg": "(PASSED|RESCUED)"/g), output).toHaveLength(cases.length);
    expect(output).not.toMatch(/is undefined|has no attribute|Traceback/);
    // At -vvv Ansible prints each command that it runs on a host, and the task's environment is part of that.
    const searched = output.replace(/^<node-1> SSH: EXEC [^]*?sleep 0.*$/gm, (command) => {
      const inEnvironment = JSON.stringify(cases.map((each) => each.environment));
      return command.replace(MARKER, (marker) => (inEnvironment.includes(marker) ? '' : marker));
    });
    expect([...new Set(searched.match(MARKER))]).toEqual([]);
  }

  describe.each([
    ['2.14', ['-vvv']],
    ['2.20', []],
    ['2.20', ['-vvv']],
  ])('on ansible-core %s with %j', (version, args) => {
    it.concurrent('shows none from the controller', () =>
      expectNoMarkers(
        [commandCases, serviceCases, roleCases].flatMap((cases) => cases(lab)),
        { version, args },
      ),
    );

    it.concurrent('shows none from a host', () => expectNoMarkers(commandCases(lab), { version, args, onHost: true }));
  });

  // From -vvv on, Mitogen itself prints the arguments of every module.
  it('shows none from a host under Mitogen', () =>
    expectNoMarkers(commandCases(lab), { version: '2.14', args: ['-vv'], onHost: true, env: MITOGEN }));

  it("shows none in untild's own messages", () =>
    expectNoMarkers(untildCases(lab), { version: '2.20', args: ['-vvv'] }));
});
