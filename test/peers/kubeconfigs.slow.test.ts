// Whatever kubectl connects with, untild connects with. Each row gives both the same files and environment.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import yaml from 'js-yaml';
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import { createAuthority } from '../lab/certificates.js';
import { tempDir } from '../lab/cleanup.js';
import { startCluster } from '../lab/cluster.js';
import { cleanEnvironment } from '../lab/environment.js';
import { needs } from '../lab/needs.js';
import { node } from '../lab/objects.js';
import { freePort } from '../lab/ports.js';
import { run } from '../lab/processes.js';
import { startHttpProxy, startPlainFront, startSocksProxy, startTlsFront } from '../lab/proxies.js';
import { UNTILD } from '../lab/untild.js';

const EXEC_V1 = 'client.authentication.k8s.io/v1';
const SECRET = 'hunter2';

let cluster, dir;

function write(name, content, mode = 0o600) {
  const path = join(dir, name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content, { mode });
  return path;
}

/** The environment for the lab's kubeconfig with some changes. */
const config = (options, env) => ({
  KUBECONFIG: cluster.writeKubeconfig({ path: join(dir, 'config'), ...options }),
  ...env,
});

function edited(edit) {
  return { KUBECONFIG: write('config', edit(readFileSync(cluster.kubeconfig, 'utf8'))) };
}

async function started(starting) {
  const server = await starting;
  onTestFinished(server.close);
  return server;
}

const credential = (status = { token: cluster.token }, apiVersion = EXEC_V1) =>
  `echo '${JSON.stringify({ apiVersion, kind: 'ExecCredential', status })}'`;

function plugin(script, settings) {
  const command = write('bin/plugin', `#!/bin/sh\n${script}\n`, 0o700);
  return { exec: { apiVersion: EXEC_V1, interactiveMode: 'IfAvailable', command, ...settings } };
}

async function behindFront(authority) {
  const { port } = await started(startTlsFront(cluster, authority.issue()));
  return `https://127.0.0.1:${port}`;
}

/** Go does not count 0.0.0.0 as loopback, so a proxy applies to it. A direct connection still stays on this machine. */
const notLoopback = (port, own) => ({
  server: `https://0.0.0.0:${port}`,
  cluster: { 'tls-server-name': 'localhost', ...own },
});
const onlyByProxy = async (own) => notLoopback(await freePort(), own);
const proxyAt = async (options) => `127.0.0.1:${(await started(startHttpProxy(cluster, options))).port}`;
const deadProxy = async () => `http://127.0.0.1:${await freePort()}`;

/** A user who may impersonate only with all four parts of an identity, and so fails if one is not sent as written. */
async function impersonating(identity) {
  const may = (group, resource, ...resourceNames) => ({
    apiGroups: [group],
    resources: [resource],
    resourceNames,
    verbs: ['impersonate'],
  });
  const token = await cluster.userWith([
    may('', 'users', 'jo'),
    may('', 'groups', 'builders', 'system:masters'),
    may('authentication.k8s.io', 'uids', '42'),
    may('authentication.k8s.io', 'userextras/example.com/team', 'red', 'blue'),
  ]);
  return config({ user: { token, as: 'jo', 'as-groups': ['builders', 'system:masters'], ...identity } });
}

const CONNECTS = {
  'a token': () => config(),
  'the file ~/.kube/config': () => void cluster.writeKubeconfig({ path: join(dir, '.kube/config') }),
  async 'an intermediate certificate as the CA'() {
    const authority = createAuthority(dir).intermediate();
    return config({ server: await behindFront(authority), caFile: authority.caFile });
  },
  async "the server's own certificate as the CA"() {
    const certificate = createAuthority(dir).issue();
    const { port } = await started(startTlsFront(cluster, certificate));
    return config({ server: `https://127.0.0.1:${port}`, caFile: certificate.certFile });
  },
  'no CA, and the root in SSL_CERT_FILE': () => config({ caFile: null }, { SSL_CERT_FILE: cluster.caFile }),
  'no CA, and the root in SSL_CERT_DIR': () =>
    config({ caFile: null }, { SSL_CERT_DIR: `${dir}/none:${dirname(write('roots/lab.pem', cluster.ca))}` }),
  'a CA by a relative path': () => {
    write('pki/ca.crt', cluster.ca);
    return config({ caFile: null, cluster: { 'certificate-authority': 'pki/ca.crt' } });
  },
  'insecure-skip-tls-verify: yes': () =>
    edited((text) => text.replace(/certificate-authority-data: .*/, 'insecure-skip-tls-verify: yes')),
  'an IP address as tls-server-name': () => config(notLoopback(cluster.port, { 'tls-server-name': '10.96.0.1' })),
  'a slash after the server': () => config({ server: `${cluster.server}/` }),
  'a key that is written twice': () => edited((text) => `current-context: other\n${text}`),

  'HTTPS_PROXY, as the only way': async () => config(await onlyByProxy(), { HTTPS_PROXY: `http://${await proxyAt()}` }),
  'https_proxy with no scheme': async () => config(await onlyByProxy(), { https_proxy: await proxyAt() }),
  'a proxy that wants a login': async () =>
    config(await onlyByProxy(), { HTTPS_PROXY: `http://jo:p%40ss@${await proxyAt({ login: 'jo:p@ss' })}` }),
  'a dead HTTPS_PROXY, and a server on loopback': async () => config({}, { HTTPS_PROXY: await deadProxy() }),
  'a dead HTTPS_PROXY, and a CIDR in NO_PROXY': async () =>
    config(notLoopback(cluster.port), { HTTPS_PROXY: await deadProxy(), NO_PROXY: 'example.com, 0.0.0.0/8' }),
  'a dead HTTP_PROXY, and an https server': async () =>
    config(notLoopback(cluster.port), { HTTP_PROXY: await deadProxy() }),
  'HTTP_PROXY, and an http server': async () =>
    config({ server: `http://0.0.0.0:${await freePort()}` }, { HTTP_PROXY: await proxyAt() }),
  'a proxy-url, which NO_PROXY does not lift': async () =>
    config(await onlyByProxy({ 'proxy-url': `http://${await proxyAt()}` }), { NO_PROXY: '*' }),
  async 'an https proxy-url'() {
    const proxy = await proxyAt({ certificate: cluster.clientCertificate() });
    return config(await onlyByProxy({ 'proxy-url': `https://${proxy}` }));
  },
  async 'a socks5 proxy-url'() {
    const { port } = await started(startSocksProxy(cluster));
    return config(await onlyByProxy({ 'proxy-url': `socks5://127.0.0.1:${port}` }));
  },

  async 'an http server, from which the token is withheld'() {
    const { port, authorizations } = await started(startPlainFront(cluster));
    onTestFinished(() => expect(new Set(authorizations)).toEqual(new Set([undefined])));
    return config({ server: `http://127.0.0.1:${port}` });
  },
  async 'a server with no scheme, and no user'() {
    const { port } = await started(startPlainFront(cluster));
    const clusters = [{ name: 'c', cluster: { server: `localhost:${port}` } }];
    const contexts = [{ name: 'c', context: { cluster: 'c' } }];
    return { KUBECONFIG: write('config', yaml.dump({ 'current-context': 'c', clusters, contexts, users: null })) };
  },
  async 'a server with a path prefix'() {
    const { port } = await started(startPlainFront(cluster, '/k8s/clusters/c-1'));
    return config({ server: `http://127.0.0.1:${port}/k8s/clusters/c-1` });
  },

  'as, with as-groups': () => impersonating(),
  'as-uid and as-user-extra': () =>
    impersonating({ 'as-uid': '42', 'as-user-extra': { 'example.com/team': ['red', 'blue'] } }),
  'a relative tokenFile, which wins over a token': () => {
    write('token', `${cluster.token}\n`);
    return config({ user: { tokenFile: 'token', token: 'stale' } });
  },
  'a token beside a tokenFile that is missing': () => config({ user: { tokenFile: 'none', token: cluster.token } }),

  'a plugin that reads its stdin to the end': () => config({ user: plugin(`cat >/dev/null; ${credential()}`) }),
  'a plugin that takes 5 s': () => config({ user: plugin(`sleep 5; ${credential()}`) }),
  'a plugin by a relative path': () => config({ user: plugin(credential(), { command: './bin/plugin' }) }),
  'a plugin on the PATH, with args and env': () => {
    const settings = { command: 'plugin', args: ['a b'], env: [{ name: 'REGION', value: 'north' }] };
    const user = plugin(`[ "$1 $REGION" = 'a b north' ] && ${credential()}`, settings);
    return config({ user }, { PATH: `${dir}/bin:${process.env.PATH}` });
  },
  'a v1beta1 plugin with null args and env, as eksctl writes them': () => {
    const apiVersion = `${EXEC_V1}beta1`;
    return config({ user: plugin(credential(undefined, apiVersion), { apiVersion, args: null, env: null }) });
  },
  'a plugin with provideClusterInfo, which is told the same': () => {
    const told = join(dir, 'told');
    onTestFinished(() => {
      const infos = readFileSync(told, 'utf8').split('\n').filter(Boolean).map(JSON.parse);
      expect(infos.at(-1)).toEqual(infos[0]);
      expect(infos.at(-1).spec.cluster).toMatchObject({ server: cluster.server, config: { audience: 'lab' } });
    });
    const user = plugin(`printenv KUBERNETES_EXEC_INFO >>${told}; ${credential()}`, { provideClusterInfo: true });
    const extensions = [{ name: 'client.authentication.k8s.io/exec', extension: { audience: 'lab' } }];
    return config({ user, cluster: { extensions } });
  },
  'a token beside a plugin that fails': () => config({ user: { token: cluster.token, ...plugin('exit 1') } }),
  'a client certificate beside a plugin that fails': () => {
    const { certFile, keyFile } = cluster.clientCertificate();
    return config({ user: { 'client-certificate': certFile, 'client-key': keyFile, ...plugin('exit 1') } });
  },
  async 'the auth-provider oidc, with an id-token that is still good'() {
    // Any JWT will do, and a ServiceAccount's is one that the server accepts.
    const token = await cluster.userWith([{ apiGroups: [''], resources: ['nodes'], verbs: ['get', 'list', 'watch'] }]);
    const oidc = { 'client-id': 'lab', 'idp-issuer-url': cluster.server, 'id-token': token };
    return config({ user: { 'auth-provider': { name: 'oidc', config: oidc } } });
  },

  'several files, of which the first to give a name or a current-context wins': () => {
    const shadowed = { path: join(dir, 'last'), token: 'stale', context: 'other', contexts: { lab: {} } };
    const files = [join(dir, 'none'), write('empty', ''), cluster.kubeconfig, '', cluster.writeKubeconfig(shadowed)];
    return { KUBECONFIG: files.join(':') };
  },
  'a user in another file, with paths relative to that file': () => {
    write('users/token', cluster.token);
    const users = write('users/config', yaml.dump({ users: [{ name: 'lab', user: { tokenFile: 'token' } }] }));
    return { KUBECONFIG: `${users}:${config({ token: 'stale' }).KUBECONFIG}` };
  },
  'a broken context beside the current one': () =>
    config({ contexts: { broken: { server: '', user: { 'client-certificate': 'none', 'token-file': 'none' } } } }),
};

/** kubectl fails with these too. untild names the cause. */
const REFUSED = {
  'a path prefix that is wrong': [() => config({ server: `${cluster.server}/wrong` }), /127\.0\.0\.1:\d+\/wrong/],
  'another CA': [() => config({ caFile: createAuthority(dir).caFile }), /unable to get local issuer certificate/],
  'no CA, and an unknown root': [() => config({ caFile: null }), /unable to get local issuer certificate/],
  'a tls-server-name that the certificate lacks': [
    () => config({ cluster: { 'tls-server-name': '10.9.9.9' } }),
    /does not match.*10\.9\.9\.9/,
  ],
  'a CA file that is missing': [
    () => config({ caFile: null, cluster: { 'certificate-authority': 'gone.crt' } }),
    /gone\.crt does not exist/,
  ],
  'a certificate with no key': [
    () => config({ user: { 'client-certificate': cluster.clientCertificate().certFile } }),
    /has a client certificate and no key/,
  ],
  'a current-context that is not there': [
    () => edited((text) => text.replace('current-context: lab', 'current-context: gone')),
    /has no context "gone"/,
  ],
  'a syntax error beside a token': [
    () => edited((text) => text.replace(cluster.token, `"${SECRET}`)),
    /is not valid YAML or JSON at line \d+/,
  ],
  'a token with a line break': [() => config({ token: `${SECRET}\nx` }), /token .*cannot be sent/],
  'a proxy that refuses the login': [
    async () => config(await onlyByProxy(), { HTTPS_PROXY: `http://jo:${SECRET}@${await proxyAt({ login: 'jo:x' })}` }),
    /the proxy 127\.0\.0\.1:\d+: it answered 407/,
  ],
  'a proxy-url of another scheme': [
    () => config({ cluster: { 'proxy-url': `ftp://jo:${SECRET}@127.0.0.1` } }),
    /proxy-url is not an http, https or socks5 URL/,
  ],
  'an as-uid that may not be used': [() => impersonating({ 'as-uid': '7' }), /cannot impersonate resource "uids"/],
  'an as-user-extra that may not be used': [
    () => impersonating({ 'as-user-extra': { 'example.com/team': ['green'] } }),
    /"green" is forbidden/,
  ],
  'a plugin that is not installed': [
    () => config({ user: plugin('', { command: 'no-such-plugin', installHint: 'Install it\nfirst.' }) }),
    /no-such-plugin was not found: Install it first/,
  ],
  'a plugin that fails': [() => config({ user: plugin(`echo ${SECRET}; exit 3`) }), /failed with exit code 3/],
};

needs('kubernetes-1.34')('the same kubeconfig for kubectl and untild', () => {
  beforeAll(async () => {
    cluster = await startCluster();
    await cluster.create(node('ready'));
  });
  afterAll(() => cluster?.stop());

  async function prepare(makeEnvironment) {
    ({ dir } = tempDir('kubeconfig'));
    const env = cleanEnvironment({ HOME: dir, SSL_CERT_FILE: undefined, ...(await makeEnvironment()) });
    return {
      kubectl: () => run([cluster.bin.kubectl, 'get', 'node', 'ready'], { env }),
      untild: (timeout) => run([...UNTILD, 'wait', 'node-ready', 'name=ready', `timeout=${timeout}`], { env }),
    };
  }

  it.each(Object.entries(CONNECTS))('both connect with %s', async (_, makeEnvironment) => {
    const { kubectl, untild } = await prepare(makeEnvironment);
    expect(await kubectl()).toMatchObject({ code: 0 });
    expect(await untild(30)).toMatchObject({ code: 0 });
  });

  it.each(Object.entries(REFUSED))('neither connects with %s', async (_, [makeEnvironment, cause]) => {
    const { kubectl, untild } = await prepare(makeEnvironment);
    expect(await kubectl()).toMatchObject({ code: 1 });
    const { code, output } = await untild(1);
    expect(output).toMatch(cause);
    expect(output).not.toContain(SECRET);
    expect(code).toBe(4);
  });

  it('untild tries again when a proxy stalls one CONNECT', async () => {
    const { kubectl, untild } = await prepare(async () =>
      config(await onlyByProxy({ 'proxy-url': `http://${await proxyAt({ stalls: 1 })}` })),
    );
    expect(await untild(20)).toMatchObject({ code: 0 });
    expect(await kubectl()).toMatchObject({ code: 0 });
  });

  it('both start a plugin that waits for a login once, and untild ends it when the wait ends', async () => {
    const waitForLogin = () => `(until [ -e ${dir}/login ]; do sleep 0.1; done) & echo $! >>${dir}/runs; wait`;
    const { kubectl, untild } = await prepare(() => config({ user: plugin(`${waitForLogin()}; ${credential()}`) }));
    const runs = () => readFileSync(join(dir, 'runs'), 'utf8').trim().split('\n');
    const isAlive = (pid) => existsSync(`/proc/${pid}`) && !/\) Z/.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));

    expect(await untild(8)).toMatchObject({ code: 4, stdout: expect.stringContaining('may be waiting for a login') });
    expect(runs()).toHaveLength(1);
    await expect.poll(() => isAlive(runs()[0])).toBe(false);

    const both = Promise.all([kubectl(), untild(60)]);
    await expect.poll(runs, { timeout: 30_000 }).toHaveLength(3);
    write('login', '');
    expect(await both).toMatchObject([{ code: 0 }, { code: 0 }]);
    expect(runs()).toHaveLength(3);
  });

  it('both let a plugin ask the person at a terminal', async () => {
    ({ dir } = tempDir('kubeconfig'));
    const user = plugin(`echo Password: >&2; read -r word; [ "$word" = ${SECRET} ] && ${credential()}`);
    const env = cleanEnvironment({ HOME: dir, ...config({ user }) });
    for (const command of [
      `${cluster.bin.kubectl} get node ready`,
      `${UNTILD.join(' ')} wait node-ready name=ready timeout=30`,
    ]) {
      const atTerminal = await run(['script', '-qec', command, '/dev/null'], { env, input: `${SECRET}\n` });
      expect(atTerminal).toMatchObject({ code: 0, output: expect.stringContaining('Password:') });
    }
  });
});
