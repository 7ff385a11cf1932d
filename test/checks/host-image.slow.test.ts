import { afterAll, beforeAll, expect, it } from 'vitest';
import { needs } from '../lab/needs.js';
import { CONTAINERD_SOCKET, startContainerd } from '../lab/node/containerd.js';
import { startImageTools } from '../lab/node/images.js';
import { imageName, startRegistry } from '../lab/node/registry.js';
import { startSandbox } from '../lab/node/sandbox.js';
import { waiting } from '../playbooks/plays.js';

const APP = imageName('team/app:1');

needs('whole-node')('host-image on real containerd and Podman', () => {
  let sandbox, registry, tools, containerd, untild, digest;
  beforeAll(async () => {
    sandbox = await startSandbox({ hostname: 'node-1' });
    registry = await startRegistry(sandbox);
    tools = await startImageTools(sandbox);
    await tools.pushImage(APP);
    containerd = await startContainerd(sandbox, { pauseImage: APP });
    untild = await sandbox.startUntild();
  });
  afterAll(async () => {
    await registry?.stop();
    await sandbox?.stop();
  });

  const look = async (runtime, image) => (await untild.check('host-image', { runtime, image })).body;
  async function ctr(...args) {
    const { code, output } = await sandbox.run(['ctr', '-a', CONTAINERD_SOCKET, '-n', 'k8s.io', 'images', ...args]);
    expect(code, output).toBe(0);
    return output;
  }

  it('never pulls, though the registry has the image', async () => {
    for (const runtime of ['containerd', 'podman']) {
      const { status, body } = await untild.wait('host-image', { runtime, image: APP, timeout: 2 });
      expect([status, body.reason, body.hostname]).toEqual([412, 'ImageMissing', 'node-1']);
    }
    expect(await ctr('list')).not.toContain(APP);
    expect((await tools.podman(['images', '--quiet'])).stdout).toBe('');
  });

  it('names the other runtime that has it, and passes when it arrives in the right one', async () => {
    await tools.podmanPull(APP);
    const reply = untild.wait('host-image', { runtime: 'containerd', image: APP });
    await waiting(untild, /ImageInOtherRuntime: it is in podman, not in containerd/);
    await ctr('pull', '--plain-http', '--snapshotter=native', APP);
    expect((await reply).status).toBe(200);

    digest = /sha256:\w+/.exec(await ctr('list', `name==${APP}`))[0];
    // A pull through CRI records the digest too, and one through ctr does not.
    const names = ['docker.io/library/plain:latest', 'registry.example.com/short:2'];
    await ctr('tag', APP, ...names, `localhost:5000/team/app@${digest}`);
    await tools.podman(['tag', APP, ...names]);
    expect((await untild.wait('host-image', { runtime: 'containerd', image: names, timeout: 30 })).status).toBe(200);
  });

  it.each([
    ['the full name', APP, true, true],
    ['another tag', 'localhost:5000/team/app:2', false, false],
    ['no tag, which is latest', 'localhost:5000/team/app', false, false],
    ['another registry', 'registry.example.com/team/app:1', false, false],
    ['its digest', 'localhost:5000/team/app@DIGEST', true, true],
    ['its digest, which wins over a wrong tag', 'localhost:5000/team/app:9@DIGEST', true, true],
    ['a wrong digest, which wins over its tag', `${APP}@sha256:${'0'.repeat(64)}`, false, false],
    ['the default registry, library/ and latest', 'plain', true, true],
    ['a short name from another registry', 'short:2', false, true],
  ])('compares %s', async (_, image, ...expected) => {
    const replies = await Promise.all(
      ['containerd', 'podman'].map((each) => look(each, image.replace('DIGEST', digest))),
    );
    expect(replies.map(({ outcome }) => outcome)).toEqual(expected.map((has) => (has ? 'satisfied' : 'pending')));
  });

  it('needs each of several images', async () => {
    const reply = await look('podman', [APP, 'absent:1']);
    expect(reply).toMatchObject({ passed: 1, total: 2, blockers: [{ name: 'absent:1', reason: 'ImageMissing' }] });
  });

  it('asks the containerd of k3s, and not Docker’s beside it', async () => {
    const k3s = '/run/k3s/containerd/containerd.sock';
    const asKubelets = `mkdir -p /run/k3s/containerd && mv ${CONTAINERD_SOCKET} ${k3s} && touch ${CONTAINERD_SOCKET}`;
    expect((await sandbox.run(['sh', '-c', asKubelets])).code).toBe(0);
    expect(await look('containerd', APP)).toMatchObject({ outcome: 'satisfied' });
    await sandbox.run(['mv', k3s, CONTAINERD_SOCKET]);
  });

  it("finds RKE2's static pods beside an empty folder of the kubelet's package", async () => {
    const rke2 = '/var/lib/rancher/rke2/agent/pod-manifests';
    const manifest = '{kind: Pod, metadata: {name: etcd}, spec: {containers: [{name: a, image: absent:1}]}}';
    await sandbox.run(['sh', '-c', `mkdir -p /etc/kubernetes/manifests ${rke2} && cat >${rke2}/etcd.yaml`], {
      input: manifest,
    });
    expect((await untild.check('host-static-pods')).body.blockers).toMatchObject([
      { name: 'etcd', reason: 'ImageMissing' },
    ]);
  });

  it('is unknown for a runtime that is absent or has stopped, though another has the image', async () => {
    expect(await look('crio', APP)).toMatchObject({ outcome: 'unknown', msg: expect.stringContaining('no socket') });
    await containerd.stop();
    expect(await look('containerd', APP)).toMatchObject({ outcome: 'unknown', reason: 'Unreachable' });
    expect(await look('podman', 'absent:1')).toMatchObject({ outcome: 'pending', reason: 'ImageMissing' });
  });

  it.each([
    [{ image: 'Not An Image' }, /^image: /],
    [{ runtime: 'rkt' }, /^runtime: /],
    [{ expect_hostname: 'node-2' }, /^expect_hostname: this is "node-1"/],
  ])('refuses %j', async (params, message) => {
    const { status, body } = await untild.check('host-image', { runtime: 'podman', image: APP, ...params });
    expect([status, body.msg]).toEqual([400, expect.stringMatching(message)]);
  });
});
