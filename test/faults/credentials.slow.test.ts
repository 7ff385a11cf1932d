import { chmodSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import yaml from 'js-yaml';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { createAuthority } from '../lab/certificates.js';
import { tempDir } from '../lab/cleanup.js';
import { startCluster } from '../lab/cluster.js';
import { needs } from '../lab/needs.js';
import { startSandbox } from '../lab/node/sandbox.js';
import { node, pod } from '../lab/objects.js';
import { showing } from '../lab/observe.js';
import { startRelay } from '../lab/relay.js';
import { newNode, untildFor } from './rig.js';

const base64 = (text) => Buffer.from(text).toString('base64');

let cluster;
let dir;

function withCluster() {
  beforeAll(async () => {
    cluster = await startCluster();
    await cluster.create(node('ready'));
  });
  afterAll(() => cluster?.stop());
}

needs('kubernetes-1.34')('the kubeconfig', () => {
  withCluster();
  beforeAll(() => ({ dir } = tempDir('credentials')));

  let files = 0;
  const newPath = () => join(dir, `file-${++files}`);
  function write(content, path = newPath()) {
    writeFileSync(path, content);
    return path;
  }
  const look = (untild, params) => untild.check('node-ready', { name: 'ready', ...params });

  it('may not exist yet, and then be half written', async (test) => {
    const path = join(dir, 'not-yet', 'kubeconfig');
    const untild = await untildFor(test, { kubeconfig: path });
    const reply = untild.wait('node-ready', { name: 'ready' });
    expect((await look(untild)).body).toMatchObject({ reason: 'NoKubeconfig', msg: expect.stringContaining(path) });

    const text = readFileSync(cluster.kubeconfig, 'utf8');
    mkdirSync(join(dir, 'not-yet'));
    for (let length = 0; length < text.indexOf('name: lab\n    context') + 20; length += 37) {
      write(text.slice(0, length), path);
      const { status, text: answer } = await look(untild);
      expect([length, status]).toEqual([length, 502]);
      expect(answer).not.toContain(cluster.token.slice(0, 12));
    }
    write(text, path);
    expect((await reply).status).toBe(200);
  });

  it('is never stood in for by localhost:8080, or by its own earlier version', async (test) => {
    const bare = await untildFor(test);
    expect((await look(bare)).body.reason).toBe('NoKubeconfig');

    const path = cluster.writeKubeconfig({ path: newPath() });
    const untild = await untildFor(test, { kubeconfig: path });
    expect((await look(untild)).status).toBe(200);
    rmSync(path);
    expect((await look(untild)).body.reason).toBe('NoKubeconfig');
  });

  it.for([
    ['CA', () => ({ caFile: createAuthority(dir).caFile }), /Unreachable/],
    ['token', () => ({ token: 'an-old-token' }), /Unauthorized/],
  ])('may get a new %s during a wait', async ([, old, shown], test) => {
    const path = cluster.writeKubeconfig({ path: newPath(), ...old() });
    const untild = await untildFor(test, { kubeconfig: path });
    const reply = untild.wait('node-ready', { name: 'ready', fail_fast: false });
    await showing(untild, shown);
    cluster.writeKubeconfig({ path });
    expect((await reply).status).toBe(200);
  });

  it('may get a new server, and the old one is let go', async (test) => {
    const relay = await startRelay(cluster);
    test.onTestFinished(() => relay.stop());
    relay.mute({ later: true });
    const { name, setReady } = await newNode(cluster);
    const path = relay.writeKubeconfig({ path: newPath() });
    const untild = await untildFor(test, { kubeconfig: path });
    const reply = untild.wait('node-ready', { name });
    await expect.poll(() => relay.openWatches(), { timeout: 30_000 }).toBe(1);
    await setReady();
    cluster.writeKubeconfig({ path });
    expect((await reply).body).toMatchObject({ ok: true, elapsed: expect.toSatisfy((seconds) => seconds < 20) });
    await expect.poll(() => relay.openSockets(), { timeout: 10_000 }).toBe(0);
  });

  it('may name a token file that rotates', async (test) => {
    const tokenFile = write(`${cluster.token}\n`);
    const untild = await untildFor(test, { kubeconfig: cluster.writeKubeconfig({ user: { tokenFile } }) });
    expect((await look(untild)).status).toBe(200);
    write('expired', tokenFile);
    const reply = untild.wait('node-ready', { name: 'ready', fail_fast: false });
    await showing(untild, /Unauthorized/);
    write(cluster.token, tokenFile);
    expect((await reply).status).toBe(200);
  });

  it('may hold a client certificate', async (test) => {
    const { cert, key } = cluster.clientCertificate();
    const user = { 'client-certificate-data': base64(cert), 'client-key-data': base64(key) };
    expect((await look(await untildFor(test, { kubeconfig: cluster.writeKubeconfig({ user }) }))).status).toBe(200);
  });

  it('may name a client certificate by relative paths, which is then renewed', async (test) => {
    const install = ({ cert, key }) => [write(cert, join(dir, 'client.crt')), write(key, join(dir, 'client.key'))];
    install(createAuthority(dir).issue());
    const user = { 'client-certificate': 'client.crt', 'client-key': 'client.key' };
    const untild = await untildFor(test, { kubeconfig: cluster.writeKubeconfig({ path: newPath(), user }) });
    expect((await look(untild)).status).toBe(502);
    const renewed = cluster.clientCertificate();
    write(renewed.cert, join(dir, 'client.crt'));
    const mismatched = await look(untild);
    expect(mismatched.status).toBe(502);
    expect(mismatched.text).not.toContain('PRIVATE KEY');
    install(renewed);
    expect((await look(untild)).status).toBe(200);
  });

  function withPlugin(script) {
    const command = write(`#!/bin/sh\n${script}\n`);
    chmodSync(command, 0o700);
    return cluster.writeKubeconfig({ user: { exec: { apiVersion: 'client.authentication.k8s.io/v1', command } } });
  }
  const issued = (status) =>
    JSON.stringify({ apiVersion: 'client.authentication.k8s.io/v1', kind: 'ExecCredential', status });

  it('may name an exec plugin, which is run again when its token is turned down', async (test) => {
    const output = write(issued({ token: 'revoked', expirationTimestamp: '2099-01-01T00:00:00Z' }));
    const untild = await untildFor(test, { kubeconfig: withPlugin(`cat ${output}`) });
    const reply = untild.wait('node-ready', { name: 'ready', fail_fast: false, timeout: 60 });
    await showing(untild, /401/);
    write(issued({ token: cluster.token }), output);
    expect((await reply).status).toBe(200);
  });

  it('may name an exec plugin that gives a certificate, and is not run for each request', async (test) => {
    const { cert, key } = cluster.clientCertificate();
    const [output, runs] = [write(issued({ clientCertificateData: cert, clientKeyData: key })), newPath()];
    const untild = await untildFor(test, { kubeconfig: withPlugin(`echo run >>${runs}; cat ${output}`) });
    for (let count = 0; count < 3; count++)
      expect((await untild.wait('node-ready', { name: 'ready' })).status).toBe(200);
    expect(readFileSync(runs, 'utf8')).toBe('run\n');
  });

  it.for([
    ['fails', 'echo hunter2; echo hunter2 >&2; exit 1'],
    ['prints no JSON', 'echo hunter2'],
  ])('keeps to itself the output of a plugin that %s', async ([, script], test) => {
    const untild = await untildFor(test, { kubeconfig: withPlugin(script) });
    const reply = untild.wait('node-ready', { name: 'ready', fail_fast: false });
    await showing(untild, /Unauthorized: the credential plugin/);
    await untild.stop();
    expect(JSON.stringify([(await reply).text, untild.logs])).not.toContain('hunter2');
  });

  it.for([
    ['AllowAll', '', 200],
    ['DenyAll', '', /may not run: .*kuberc has credentialPluginPolicy: DenyAll/],
    ['Allowlist', '[{name: PATH}]', 200],
    ['Allowlist', '[{command: other}, {command: NAME}]', 200],
    ['Allowlist', '[{name: other}, {name: /bin/NAME}]', /may not run: it is not in the credentialPluginAllowlist/],
    ['Allowlist', '', /may not run: .*Allowlist with its list/],
    ['denyall', '', /may not run: .*needs the credentialPluginPolicy/],
    ['[', '', /may not run: .*not valid YAML/],
    ['DenyAll', '', 200, { KUBERC: 'off' }],
  ])('runs a plugin as kuberc allows: %s %s', async ([policy, list, expected, variables], test) => {
    const [output, runs] = [write(issued({ token: cluster.token })), newPath()];
    const kubeconfig = withPlugin(`echo >>${runs}; cat ${output}`);
    const { command } = yaml.load(readFileSync(kubeconfig, 'utf8')).users[0].user.exec;
    const untild = await untildFor(test, { kubeconfig, env: { PATH: `${dir}:${process.env.PATH}`, ...variables } });
    const allowed =
      list && `credentialPluginAllowlist: ${list.replace('PATH', command).replace('NAME', basename(command))}`;
    const head = 'apiVersion: kubectl.config.k8s.io/v1beta1\nkind: Preference';
    mkdirSync(join(untild.home, '.kube'));
    write(`${head}\ncredentialPluginPolicy: ${policy}\n${allowed}`, join(untild.home, '.kube/kuberc'));

    const { body } = await look(untild);
    expect(body.msg).toMatch(expected === 200 ? /^1 of 1/ : expected);
    expect(existsSync(runs)).toBe(expected === 200);
  });

  it('means the same however it was saved', async (test) => {
    const text = readFileSync(cluster.kubeconfig, 'utf8');
    const crlf = text.replaceAll('\n', '\r\n');
    const forms = {
      BOM: `\ufeff${text}`,
      CRLF: crlf,
      'UTF-16, as PowerShell writes it': Buffer.from(`\ufeff${crlf}`, 'utf16le'),
      JSON: JSON.stringify(yaml.load(text), null, '\t'),
      'a separator at each end': `---\n${text}---\n`,
    };
    const path = newPath();
    const untild = await untildFor(test, { kubeconfig: path });
    for (const [form, content] of Object.entries(forms)) {
      write(content, path);
      expect([form, (await look(untild)).body.msg]).toEqual([form, '1 of 1 nodes ready']);
    }
  });

  it('keeps a namespace that YAML would read as a number', async (test) => {
    await cluster.create(pod(await cluster.namespace('0042'), 'web'));
    const text = readFileSync(cluster.writeKubeconfig({ namespace: 'NAME' }), 'utf8').replace('NAME\n', '0042\n');
    const untild = await untildFor(test, { kubeconfig: write(text) });
    expect((await untild.check('pods', { name: 'web' })).body.matched).toMatchObject([{ namespace: '0042' }]);
  });

  it('may be several files, of which the first wins', async (test) => {
    const first = write(yaml.dump({ users: [{ name: 'lab', user: { token: cluster.token } }] }));
    const kubeconfig = [newPath(), first, cluster.writeKubeconfig({ token: 'shadowed' })].join(':');
    expect((await look(await untildFor(test, { kubeconfig }))).status).toBe(200);
  });

  it('offers callers only the contexts of --context, the first by default', async (test) => {
    const kubeconfig = cluster.writeKubeconfig({ contexts: { stranger: { token: 'unknown' }, hidden: {} } });
    const untild = await untildFor(test, { kubeconfig, args: ['--context', 'stranger', '--context', 'lab'] });
    expect((await look(untild)).body.reason).toBe('Unauthorized');
    expect((await look(untild, { context: 'lab' })).status).toBe(200);
    expect((await look(untild, { context: 'hidden' })).status).toBe(403);
    const checks = [{ check: 'node-ready', name: 'ready', context: 'hidden' }];
    expect((await untild.check('all', { checks })).status).toBe(403);

    const plain = await untildFor(test, { kubeconfig });
    expect((await look(plain, { context: 'lab' })).status).toBe(200);
    expect((await look(plain, { context: 'hidden' })).status).toBe(403);
  });
});

needs('kubernetes-1.34', 'namespaces')('in a pod', () => {
  withCluster();

  it("uses the ServiceAccount's CA, namespace and rotating token", async (test) => {
    const sandbox = await startSandbox();
    test.onTestFinished(() => sandbox.stop());
    await sandbox.admit(cluster.port);
    const namespace = await cluster.namespace();
    await cluster.create(pod(namespace, 'web'));
    const token = await cluster.userWith([{ apiGroups: [''], resources: ['pods'], verbs: ['get'] }], { namespace });
    const account = sandbox.outsidePath('/run/secrets/kubernetes.io/serviceaccount');
    mkdirSync(account, { recursive: true });
    const files = { 'ca.crt': cluster.ca, namespace, token: 'expired' };
    for (const [name, content] of Object.entries(files)) writeFileSync(join(account, name), content);

    const env = { KUBERNETES_SERVICE_HOST: '127.0.0.1', KUBERNETES_SERVICE_PORT: String(cluster.port) };
    const untild = await sandbox.startUntild({ env });
    const reply = untild.wait('pods', { name: 'web', fail_fast: false });
    await showing(untild, /Unauthorized/);
    writeFileSync(join(account, 'token'), token);
    expect((await reply).body.matched).toEqual([{ kind: 'Pod', name: 'web', namespace, after: expect.any(Number) }]);
  });
});
