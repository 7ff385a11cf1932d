import { once } from 'node:events';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { Server, ServerCredentials, status } from '@grpc/grpc-js';
import { describe, expect, it, onTestFinished } from 'vitest';
import { parseImage } from '../../src/query/image.js';
import { Runtimes } from '../../src/host/runtime.js';
import { tempDir } from '../lab/cleanup.js';
import { startUntild } from '../lab/untild.js';
import { waiting } from '../playbooks/plays.js';

const IMAGE = 'registry.example.com/app:1';
const BY_DIGEST = `registry.example.com/app@sha256:${'ab'.repeat(32)}`;

/** Every runtime at a socket in a directory of the test's own. */
function sockets(...others) {
  const { dir, remove } = tempDir('runtimes');
  onTestFinished(remove);
  const path = (name) => join(dir, `${name}.sock`);
  const overrides = ['containerd', 'crio', 'docker', 'podman', ...others].map((name) => `${name}=${path(name)}`);
  const runtimes = new Runtimes(overrides);
  return {
    path,
    runtimes,
    staticPods: async (images) => runtimes.staticPods(await runtimes.find(), images),
    ask: (runtime, image = IMAGE, ms = 30_000) => runtimes.imageNames(runtimes.named(runtime), parseImage(image), ms),
    async startUntild() {
      const untild = await startUntild({ args: overrides.flatMap((each) => ['--runtime-socket', each]) });
      onTestFinished(() => untild.stop());
      return untild;
    },
  };
}

/** A length-delimited field, written out here so that the product's encoder is not its own judge. */
function field(number, ...parts) {
  const value = Buffer.concat(parts.map((part) => Buffer.from(part)));
  const varint = (count) => (count < 128 ? [count] : [(count & 127) | 128, ...varint(count >> 7)]);
  return Buffer.concat([Buffer.from([(number << 3) | 2, ...varint(value.length)]), value]);
}

// The numbers are those of api.proto in kubernetes/cri-api: id, repo_tags, repo_digests, size, username and spec; info.
const IMAGE_FIELDS = [field(1, 'id'), field(2, IMAGE), field(3, BY_DIGEST), [32, 150, 1], field(6, 'root')];
const FOUND = Buffer.concat([field(1, ...IMAGE_FIELDS, field(7, field(1, 'spec'))), field(2, field(2, 'info'))]);
const has = ({ request }, reply) => reply(null, request.equals(field(1, field(1, IMAGE))) ? FOUND : Buffer.alloc(0));

/** A ListPodSandboxResponse with one static pod. */
const staticPod = (name, padding = '') =>
  field(
    1,
    field(1, 'id'),
    field(2, field(1, name)),
    field(6, field(1, 'kubernetes.io/config.source'), field(2, 'file')),
    field(6, field(1, 'padding'), field(2, padding)),
  );

/** Serves ImageStatus in each of `{ version: handler }`, sandboxes that have no containers, and `others`. */
async function serveCri(path, versions, sandboxes = Buffer.alloc(0), others = {}) {
  const server = new Server();
  const raw = (bytes) => bytes;
  const giving = (bytes) => (_, reply) => reply(null, bytes);
  for (const [version, handler] of Object.entries(versions)) {
    server.register(`/runtime.${version}.ImageService/ImageStatus`, handler, raw, raw, 'unary');
    server.register(`/runtime.${version}.RuntimeService/ListPodSandbox`, giving(sandboxes), raw, raw, 'unary');
    server.register(`/runtime.${version}.RuntimeService/ListContainers`, giving(Buffer.alloc(0)), raw, raw, 'unary');
    for (const [method, bytes] of Object.entries(others)) {
      server.register(`/runtime.${version}.RuntimeService/${method}`, giving(bytes), raw, raw, 'unary');
    }
  }
  await new Promise((resolve, reject) =>
    server.bindAsync(`unix:${path}`, ServerCredentials.createInsecure(), (error) =>
      error ? reject(error) : resolve(),
    ),
  );
  onTestFinished(() => server.forceShutdown());
}

async function serveEngine(path, handler) {
  const server = createServer(handler);
  await once(server.listen(path), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
}

const answer = (code, body) => (_, response) => response.writeHead(code).end(JSON.stringify(body));

describe('a CRI runtime', () => {
  it.each(['v1', 'v1alpha2'])('that serves only %s gives the names of an image, or none', async (version) => {
    const { path, ask } = sockets();
    await serveCri(path('crio'), { [version]: has });
    expect(await ask('cri-o')).toEqual([IMAGE, BY_DIGEST]);
    expect(await ask('cri-o', 'registry.example.com/app:2')).toEqual([]);
  });

  const broken = (_, reply) => reply({ code: status.INTERNAL, details: 'the store is locked' });
  it.each([
    ['serves no CRI', {}, /serves neither CRI v1 nor v1alpha2/],
    ['fails in v1, whatever v1alpha2 would say', { v1: broken, v1alpha2: has }, /the store is locked/],
    ['sends a broken message', { v1: (_, reply) => reply(null, FOUND.subarray(0, 20)) }, /cannot ask containerd/],
    ['does not answer', { v1: () => {} }, /DEADLINE_EXCEEDED/, 300],
  ])('that %s is unseen, and does not lack the image', async (_, versions, message, ms) => {
    const { path, ask } = sockets();
    await serveCri(path('containerd'), versions);
    await expect(ask('containerd', IMAGE, ms)).rejects.toMatchObject({
      reason: 'Unreachable',
      message: expect.stringMatching(message),
    });
  });

  it("lacks a static pod's image whose name it refuses, but not one that it could not look for", async () => {
    const { path, staticPods } = sockets();
    let code = status.UNKNOWN;
    await serveCri(path('containerd'), { v1: (_, reply) => reply({ code, details: 'no' }) });
    expect(await staticPods([IMAGE])).toMatchObject({ images: new Map([[IMAGE, []]]) });
    for (code of [status.UNAVAILABLE, status.DEADLINE_EXCEEDED, status.INTERNAL])
      await expect(staticPods([IMAGE])).rejects.toMatchObject({ reason: 'Unreachable' });
  });

  it('may list 15 MiB of sandboxes, as it may for the kubelet', async () => {
    const { path, staticPods } = sockets();
    await serveCri(path('containerd'), { v1: has }, staticPod('etcd', 'x'.repeat(15 * 2 ** 20)));
    expect((await staticPods([])).sandboxes).toMatchObject([{ name: 'etcd' }]);
  });

  it.each([
    ['there is no containerd', undefined, 'in-docker'],
    ["containerd is Docker's, with its CRI off", [{}], 'in-docker'],
    ["containerd is Docker's, with its CRI on", [{ v1: has }], 'in-docker'],
    ['it is left over from a move to containerd', [{ v1: has }, staticPod('in-containerd')], 'in-containerd'],
  ])('is found beside cri-dockerd where %s', async (_, containerd, name) => {
    const { path, staticPods } = sockets('cri-dockerd');
    await serveCri(path('cri-dockerd'), { v1: has }, staticPod('in-docker'));
    if (containerd) await serveCri(path('containerd'), ...containerd);
    expect((await staticPods([])).sandboxes).toMatchObject([{ name }]);
  });

  it('has an image that it resolves a short name to by an alias', async () => {
    const { path, startUntild } = sockets();
    await serveCri(path('crio'), {
      v1: (_, reply) => reply(null, field(1, field(2, 'quay.io/centos/centos:stream9'))),
    });
    const { body } = await (await startUntild()).check('host-image', { runtime: 'cri-o', image: 'centos:stream9' });
    expect(body).toMatchObject({ ok: true, msg: expect.stringContaining('matched quay.io/centos/centos:stream9') });
  });

  it('is waited for until its socket appears', async () => {
    const { path, startUntild } = sockets();
    const untild = await startUntild();
    const reply = untild.wait('host-image', { runtime: 'cri-o', image: IMAGE });
    await waiting(untild, /cri-o has no socket/);
    await serveCri(path('crio'), { v1alpha2: has });
    expect((await reply).status).toBe(200);
  });
});

it('names the image that a short name matched', async () => {
  const { path, startUntild } = sockets();
  await serveEngine(path('podman'), answer(200, { RepoTags: [IMAGE] }));
  const { body } = await (await startUntild()).check('host-image', { runtime: 'podman', image: 'app:1' });
  expect(body).toMatchObject({ ok: true, msg: expect.stringContaining(`app:1 matched ${IMAGE}`) });
});

describe("a runtime's status", () => {
  const condition = (type, isTrue, message = '') => field(1, field(1, type), isTrue ? [16, 1] : [], field(4, message));
  const info = (key, value) => field(2, field(1, key), field(2, JSON.stringify(value)));
  const READY = field(1, condition('RuntimeReady', true), condition('NetworkReady', false, 'no CNI'));

  /** `config` is the answer to RuntimeConfig, which an old runtime lacks. */
  async function statusOf(entries, config) {
    const { path, runtimes } = sockets();
    const calls = { Status: Buffer.concat([READY, ...entries]), ...(config && { RuntimeConfig: config }) };
    await serveCri(path('crio'), { v1: has }, undefined, calls);
    return runtimes.status(runtimes.named('cri-o'));
  }

  it.each([
    // Protobuf leaves out a zero, which stands for systemd.
    ['offers systemd', [], field(1), ['systemd', 'systemd']],
    ['offers cgroupfs', [], field(1, [8, 1]), ['cgroupfs', 'cgroupfs']],
    ['offers nothing for Linux', [], Buffer.alloc(0), [undefined, undefined]],
    ['is an old CRI-O', [info('config', { sandboxImage: 'pause' })], undefined, [undefined, undefined]],
    ['is containerd 1', [info('config', { containerd: {}, systemdCgroup: true })], undefined, ['systemd', undefined]],
  ])('has its conditions and its cgroup driver if it %s', async (_, entries, config, drivers) => {
    const { conditions, cgroupDriver, offeredDriver } = await statusOf(entries, config);
    expect(conditions).toMatchObject([
      { type: 'RuntimeReady', isTrue: true },
      { isTrue: false, message: 'no CNI' },
    ]);
    expect([cgroupDriver, offeredDriver]).toEqual(drivers);
  });

  it('has the CNI programs that are in none of its folders', async () => {
    const Plugins = [
      { type: 'sh', ipam: { type: 'azure-cns' } },
      { type: 'absent', ipam: { type: 'absent-ipam' } },
    ];
    const Networks = [{ Config: { Plugins: Plugins.map((Network) => ({ Network })) } }];
    const { cni } = await statusOf([info('cniconfig', { PluginDirs: ['/nowhere', '/bin'], Networks })]);
    expect(cni.missing).toEqual(['absent', 'absent-ipam']);
  });

  it.each([
    [200, 200, 'Satisfied'],
    [500, 412, 'RuntimeNotReady'],
  ])('is a ping of the Engine API for Docker: %i', async (code, ...expected) => {
    const { path, startUntild } = sockets();
    await serveEngine(path('docker'), (request, response) =>
      answer(request.url === '/_ping' ? code : 404, 'OK')(request, response),
    );
    const { status, body } = await (await startUntild()).check('host-runtime', { runtime: 'docker' });
    expect([status, body.reason]).toEqual(expected);
  });
});

describe('an Engine API', () => {
  it('is only read, and a digest wins over a tag', async () => {
    const { path, ask } = sockets();
    const calls = [];
    await serveEngine(path('docker'), (request, response) => {
      calls.push(`${request.method} ${request.url}`);
      answer(200, { RepoTags: null, RepoDigests: [BY_DIGEST] })(request, response);
    });
    expect(await ask('docker', BY_DIGEST.replace('@', ':9@'))).toEqual([BY_DIGEST]);
    expect(calls).toEqual([`GET /images/${BY_DIGEST}/json`]);
  });

  it.each([
    ['fails', answer(500, { message: 'layer not known' }), /500 .*layer not known/],
    ['sends no JSON', (_, response) => response.end('<html>'), /cannot ask docker/],
    ['hangs up', (request) => request.socket.destroy(), /socket hang up/],
    ['does not answer', () => {}, /no answer in 0\.3s/, 300],
  ])('that %s is unseen, and does not lack the image', async (_, handler, message, ms) => {
    const { path, ask } = sockets();
    await serveEngine(path('docker'), handler);
    await expect(ask('docker', IMAGE, ms)).rejects.toMatchObject({
      reason: 'Unreachable',
      message: expect.stringMatching(message),
    });
  });

  it("does not pass off an image whose ID begins like the name, and another's silence changes nothing", async () => {
    const { path, startUntild } = sockets();
    await serveEngine(path('docker'), answer(200, { RepoTags: [IMAGE] }));
    await serveEngine(path('podman'), () => {});
    const { status, body } = await (await startUntild()).check('host-image', { runtime: 'docker', image: 'db' });
    expect([status, body.reason]).toEqual([412, 'ImageMissing']);
  });
});

describe('--runtime-socket', () => {
  it.each(['rkt=/a.sock', '/a.sock', 'docker='])('refuses %s', (value) => {
    expect(() => new Runtimes([value])).toThrow('is not NAME=PATH');
  });
});
