import { mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { linkCollection } from '../lab/ansible.js';
import { eventually } from '../lab/eventually.js';
import { needs } from '../lab/needs.js';
import { startKubeadmHost, VERSION } from '../lab/node/kubeadm.js';
import { REGISTRY } from '../lab/node/registry.js';
import { installUntild, untildClient } from '../lab/untild.js';
import { ROOT } from '../package/checkout.js';
import { playbook } from './plays.js';

const SOCKET = '/run/untild/untild.sock';
const MANIFESTS = '/etc/kubernetes/manifests';
const PATIENCE = { timeout: 240_000, interval: 500 };

needs(
  'whole-node',
  'systemd',
  'kubeadm',
  'ansible',
)('beside a real kubeadm', { timeout: 480_000 }, () => {
  let host, untild;
  const inside = (path) => host.outsidePath(path);

  /** The shipped unit, which has no capabilities. */
  async function startService() {
    mkdirSync(inside('/etc/untild'), { recursive: true });
    installUntild(inside('/usr/bin/untild'));
    writeFileSync(
      inside('/etc/untild/env'),
      `UNTILD_LISTEN=unix:${SOCKET}\nUNTILD_KUBECONFIG=/etc/kubernetes/admin.conf\n`,
    );
    await host.writeUnits({ 'untild.service': readFileSync(join(ROOT, 'deploy/untild.service'), 'utf8') });
    expect(await host.systemctl(['start', 'untild'])).toMatchObject({ code: 0 });
    return untildClient(`unix:${inside(SOCKET)}`);
  }

  beforeAll(async () => {
    host = await startKubeadmHost();
    untild = await startService();
    linkCollection(host.dir);
  }, 480_000);
  afterAll(() => host?.stop());

  function play(changes) {
    const files = { kubeadm_config: host.configure(changes), network_manifest: host.networkManifest };
    const env = { ANSIBLE_COLLECTIONS_PATH: host.dir, PYTHONDONTWRITEBYTECODE: '1' };
    return host.runPlaybook(playbook('kubeadm'), { vars: { ...files, untild_executable: '/usr/bin/untild' }, env });
  }

  /** The first reply to a single read whose `msg` matches. */
  async function says(check, params, pattern) {
    let reply;
    const matches = async () => pattern.test((reply = await untild.check(check, params)).body.msg);
    await eventually(matches, { what: String(pattern), ...PATIENCE }).catch(() =>
      expect(reply.body.msg).toMatch(pattern),
    );
    return reply;
  }

  /** Opens a wait that ends with the test. Resolves once its line on the page matches. */
  async function shows(test, check, params, pattern) {
    const hangUp = new AbortController();
    test.onTestFinished(() => hangUp.abort());
    untild.wait(check, { ...params, timeout: '10m' }, { signal: hangUp.signal }).catch(() => {});
    const line = async () => (await untild.get('/v1/waits')).body.open.find((wait) => wait.check === check)?.msg;
    await expect.poll(line, PATIENCE).toMatch(pattern);
  }

  it.for([
    [
      'a kubelet that refuses its configuration',
      { kubelet: { maxPods: -1 } },
      /kubelet.service: (UnitNotActive|CrashLooping).*maxPods/,
    ],
    [
      'a missing image of etcd',
      { cluster: { etcd: { local: { imageTag: '3.9.9' } } } },
      /kube-system\/etcd: ImageMissing: .*etcd:3.9.9.*not found/,
    ],
    [
      'an unknown flag of the API server',
      { cluster: { apiServer: { extraArgs: [{ name: 'bogus', value: '1' }] } } },
      /kube-system\/kube-apiserver: CrashLooping: .*keeps crashing.*unknown flag: --bogus/,
    ],
  ])('names %s', async ([, changes, cause], test) => {
    const played = play(changes);
    // kubeadm itself would wait for four minutes.
    async function giveUp() {
      const pids = (await host.run(['pidof', 'kubeadm'])).stdout.match(/\d+/g);
      if (pids) await host.run(['kill', ...pids]);
      return played;
    }
    test.onTestFinished(() => giveUp().then(host.reset), PATIENCE.timeout);

    const endedEarly = await Promise.race([shows(test, 'node-ready', { name: 'cp-1' }, cause), played]);
    expect(endedEarly?.output).toBeUndefined();
    const { status, body } = await says('api-ready', {}, cause);
    expect([status, body.reason]).toEqual([412, 'Unreachable']);
    expect((await untild.check('api-ready', { logs: false })).text).not.toMatch(/"log"|log line/);

    const { code, output } = await giveUp();
    expect(code, output).toBe(2);
    expect(output.split('TASK [').at(-1)).toMatch(cause);
  });

  it('makes a healthy cluster, beside a wait that began before it', async () => {
    const early = untild.wait('node-ready', { name: 'cp-1', timeout: '7m' });
    const { code, output } = await play();
    expect(code, output).toBe(0);
    expect(output.split('TASK [').at(-1)).toMatch(/^Wait for DNS/);
    expect((await early).status).toBe(200);
    expect((await untild.wait('host-static-pods')).body).toMatchObject({ ok: true, total: 4 });
  });

  const scheduler = { name: 'kube-scheduler', namespace: 'kube-system', on_nodes: 'cp-1' };
  function replace(name, from, to) {
    const file = inside(`${MANIFESTS}/${name}.yaml`);
    writeFileSync(inside('/etc/kubernetes/draft'), readFileSync(file, 'utf8').replace(from, to));
    renameSync(inside('/etc/kubernetes/draft'), file);
  }

  it('follows the upgrade of a static pod', async () => {
    const [old, next] = [`kube-scheduler:${VERSION}`, 'kube-scheduler:v1.34.99'];
    const image = `${REGISTRY}/${next}`;
    replace('kube-scheduler', old, next);
    expect((await untild.check('host-static-pods', { name: 'kube-scheduler' })).status).toBe(412);
    expect((await untild.check('static-pod', { ...scheduler, image })).status).toBe(412);
    await says('host-static-pods', {}, /kube-scheduler: ImageMissing/);
    await host.tagImage(old, next);
    expect((await untild.wait('host-static-pods')).status).toBe(200);
    expect((await untild.wait('static-pod', { ...scheduler, image })).status).toBe(200);
  });

  it('names a manifest that is no YAML, and one that only the kubelet refuses', async () => {
    const file = inside(`${MANIFESTS}/extra.yaml`);
    writeFileSync(file, 'a: b\n c: [');
    await says('host-static-pods', {}, /extra.yaml: InvalidManifest/);
    const containers = [{ name: 'Main', image: `${REGISTRY}/etcd:3.4.16` }];
    writeFileSync(
      file,
      JSON.stringify({ apiVersion: 'v1', kind: 'Pod', metadata: { name: 'extra' }, spec: { containers } }),
    );
    await says('host-static-pods', {}, /default\/extra: NotStarted: .*Invalid value: "Main"/);
    rmSync(file);
  });

  it('names the crash of the controller manager while admin.conf has no rights', async () => {
    replace('kube-controller-manager', '--leader-elect=', '--bogus=');
    const kubectl = ['kubectl', '--kubeconfig=/etc/kubernetes/super-admin.conf'];
    await host.run([...kubectl, 'delete', 'clusterrolebinding', 'kubeadm:cluster-admins']);
    const cause = /Forbidden; kube-system\/kube-controller-manager: CrashLooping: .*unknown flag: --bogus/;
    const { status, body } = await says('node-ready', { name: 'cp-1' }, cause);
    expect([status, body.reason]).toEqual([502, 'Forbidden']);
  });
});
