import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import { needs } from '../lab/needs.js';
import { startSystemd } from '../lab/node/systemd.js';

const CONFIG = '/run/containerd.toml';
const UNITS = {
  'containerd.service': `[Unit]\nStartLimitIntervalSec=0\n[Service]\nType=notify\nExecStart=/usr/bin/containerd --config=${CONFIG}\n`,
};
/** CRI-O is in no registry. Stopped, it has removed its socket, so only its unit is left to play. */
const CRIO = "[Service]\nExecStart=/bin/sh -c 'echo validating runtime config: invalid runtime_path; exit 1'\n";

needs('systemd', 'containerd')('host-runtime under systemd', () => {
  let host, untild;
  beforeAll(async () => {
    host = await startSystemd(UNITS, { journal: true });
    untild = await host.startUntild({ args: ['--trust-local'] });
  });
  afterAll(() => host?.stop());

  const look = async (params, check = 'host-runtime') => {
    const { status, body } = await untild.check(check, params);
    return `${status} ${body.msg}`;
  };
  async function restartWith(settings) {
    await host.run(['tee', CONFIG], { input: `version = 2\nroot = "${host.dir}/root"\n${settings}` });
    await host.systemctl(['restart', 'containerd']);
  }
  const WORKING = '[plugins."io.containerd.grpc.v1.cri".containerd]\nsnapshotter = "native"';

  it('waits for a containerd that is installed, and passes without a network', async () => {
    expect(await look()).toMatch(/^412 .*containerd: RuntimeDown: containerd.service: it is inactive/);
    const reply = untild.wait('host-runtime', { timeout: 60 });
    await restartWith(WORKING);
    expect((await reply).body).toMatchObject({ ok: true, matched: [{ kind: 'Runtime', name: 'containerd' }] });
  });

  it('asks the runtime that it is given', async () => {
    expect(await look({ runtime: 'crio' })).toMatch(/^412 .*cri-o: NotFound: cri-o has no socket/);
  });

  it("takes no other user's process for the kubelet", async () => {
    await host.run(['cp', '/bin/sh', '/dev/shm/kubelet']);
    const words = ['/dev/shm/kubelet', '-c', 'echo up; read line', '--container-runtime-endpoint=/run/other.sock'];
    async function start(...asUser) {
      const kubelet = host.start([...asUser, ...words]);
      onTestFinished(() => kubelet.stop());
      await kubelet.until(() => kubelet.output().includes('up'), 'the process to start');
    }
    await start('setpriv', '--reuid=nobody');
    expect(await look()).toMatch(/^200/);
    await start();
    expect(await look()).toMatch(/^412 .*no socket at \/run\/other.sock/);
  });

  it.each([
    ['is no TOML', '[', /RuntimeDown: containerd.service: it is failed.*containerd.toml/],
    ['turns the CRI off', 'disabled_plugins = ["io.containerd.grpc.v1.cri"]', /CriNotServed: .*disabled_plugins/],
    ['the CRI refuses', `${WORKING}\ndefault_runtime_name = "nope"`, /CriNotServed: .*nope/],
  ])('names a configuration that %s', async (_title, settings, words) => {
    await restartWith(settings);
    await expect.poll(look, { timeout: 30_000 }).toMatch(words);
  });

  it("names a stopped CRI-O and its unit, though Docker's containerd answers", async () => {
    await restartWith(WORKING);
    await host.writeUnits({ 'crio.service': CRIO });
    expect((await untild.wait('host-runtime', { timeout: 30 })).status).toBe(200);

    await host.systemctl(['start', 'crio']);
    const stopped = /cri-o: RuntimeDown: crio.service: it is failed.*invalid runtime_path/;
    await expect.poll(look, { timeout: 30_000 }).toMatch(stopped);
    await host.run(['mkdir', '-p', '/etc/kubernetes/manifests']);
    const pod = { kind: 'Pod', metadata: { name: 'etcd' }, spec: { containers: [{ name: 'etcd', image: 'etcd' }] } };
    await host.run(['tee', '/etc/kubernetes/manifests/etcd.yaml'], { input: JSON.stringify(pod) });
    expect(await look({}, 'host-static-pods')).toMatch(new RegExp(`^502 .*${stopped.source}`));
  });
});
