import { mkdirSync, renameSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, it } from 'vitest';
import { hostStaticPods } from '../../src/checks/host-static-pods.js';
import { evaluateStaticPod } from '../../src/checks/probes/static-pod-file.js';
import { summarize } from '../../src/explain/summary.js';
import { readContainerLog } from '../../src/host/container-log.js';
import { Kubelet } from '../../src/host/kubelet.js';
import { sourcesFor } from '../../src/wait/sources.js';
import { tempDir } from '../lab/cleanup.js';

const NOW = Date.now() + 3600_000;
const ago = (seconds) => NOW - seconds * 1000;

const spec = (name) => ({ containers: [{ name: 'main', image: `${name}:1` }] });
const lacking = (image) => new Map([[image, []]]);
const running = (seconds, more) => ({
  container: 'main',
  restarts: 0,
  image: [],
  state: 'running',
  startedAt: ago(seconds),
  graceMs: 30_000,
  ...more,
});
const exited = (seconds, more) =>
  running(200 + seconds, {
    state: 'exited',
    finishedAt: ago(200),
    exitCode: 1,
    reason: 'Error',
    message: '',
    logFile: 'log',
    ...more,
  });
const sandbox = (name, runs, more) => ({
  name: `${name}-cp-1`,
  namespace: 'default',
  uid: name,
  isUp: true,
  createdAt: ago(500),
  seenAt: ago(500),
  runs,
  ...more,
});

describe('a manifest', () => {
  const etcd = { file: 'etcd.yaml', name: 'etcd', namespace: 'default', changedAt: ago(600), spec: spec('etcd') };
  const events = { ...etcd, file: 'events.yaml', name: 'etcd-events' };
  const having = (...runs) => ({ sandboxes: [sandbox('etcd', runs)] });
  const second = { restarts: 2 };
  const ID = `sha256:${'a'.repeat(64)}`;
  const on = (name) => running(400, { image: [name, ID] });
  const pinned = { spec: { containers: [{ name: 'main', image: `etcd@sha256:${'b'.repeat(64)}` }] } };
  const ownPolicy = { spec: { containers: [{ name: 'main', image: 'etcd:1', restartPolicy: 'Never' }] } };
  const init = { spec: { ...etcd.spec, initContainers: [{ name: 'setup', image: 'etcd:1' }] } };

  it.each([
    ['runs', having(running(5)), 'Satisfied'],
    ['has only just started', having(running(1)), 'Starting'],
    ['has no sandbox', {}, 'NotStarted'],
    ['has a sandbox that is down', { sandboxes: [sandbox('etcd', [running(5)], { isUp: false })] }, 'NotStarted'],
    ['lacks its image', { ...having(), images: lacking('etcd:1') }, 'ImageMissing'],
    ['runs on an image that has lost its name', { ...having(running(5)), images: lacking('etcd:1') }, 'Satisfied'],
    ['has crashed', having(exited(1)), 'CrashLooping'],
    ['has exited with 0', having(exited(1, { exitCode: 0 })), 'CrashLooping'],
    [
      'has exited with 0, as it may',
      having(exited(1, { exitCode: 0 })),
      'Satisfied',
      { spec: { ...etcd.spec, restartPolicy: 'OnFailure' } },
    ],
    ['has crashed once, and runs again', having(exited(20), running(5, { restarts: 1 })), 'CrashLooping'],
    ['was restarted once after a long run', having(exited(90), running(5, { restarts: 1 })), 'Satisfied'],
    ['was put back once', having(running(5, { restarts: 1 })), 'Satisfied'],
    ['has lost the run before', having(running(59, { restarts: 7 })), 'CrashLooping'],
    ['and has run for a minute', having(running(61, { restarts: 7 })), 'Satisfied'],
    ['runs its image', having(on('docker.io/library/etcd:1')), 'Satisfied'],
    ['runs an older image', having(on('docker.io/library/etcd:0')), 'ManifestChanged'],
    ['runs another image', having(on('example.com/db:1')), 'ManifestChanged'],
    ['runs its image under another name', { ...having(on('db:0')), images: new Map([['etcd:1', [ID]]]) }, 'Satisfied'],
    ['runs an image that has lost its tag', having(on(ID)), 'Satisfied'],
    ['names a digest that it does not run', having(on(ID)), 'ManifestChanged', pinned],
    ['has a container that may end', having(exited(1, { exitCode: 0 })), 'Satisfied', ownPolicy],
    ['is between two crashes', having(exited(20), running(29, second)), 'CrashLooping'],
    ['has outlasted its last run', having(exited(20), running(31, second)), 'Satisfied'],
    ['was lost in a reboot', having(exited(99, { reason: 'Unknown' }), running(5, second)), 'Satisfied'],
    ['is in its init container', having(running(9, { container: 'setup' })), 'Starting', init],
    ['has had its init container cleaned up', having(running(9)), 'Satisfied', init],
    ['was just written again', having(running(400)), 'ManifestChanged', { changedAt: ago(59) }],
    ['was written again, and the kubelet left it', having(running(400)), 'Satisfied', { changedAt: ago(61) }],
    ['may take long to stop', having(running(400, { graceMs: 135_000 })), 'ManifestChanged', { changedAt: ago(99) }],
    [
      'was written while the kubelet is down',
      { ...having(running(400)), kubeletSince: undefined },
      'ManifestChanged',
      { changedAt: ago(300) },
    ],
    [
      'was written before the kubelet came back',
      { ...having(running(400)), kubeletSince: ago(9) },
      'ManifestChanged',
      { changedAt: ago(300) },
    ],
    [
      'has a new sandbox beside the old one',
      { sandboxes: [sandbox('etcd', [running(400)]), sandbox('etcd', [], { uid: 'new', createdAt: ago(1) })] },
      'NotStarted',
    ],
    [
      'has a neighbour with a longer name',
      { manifests: [etcd, events], sandboxes: [sandbox('etcd-events', [running(9)])] },
      'NotStarted',
    ],
    [
      'has a namesake in another namespace',
      { sandboxes: [sandbox('etcd', [running(9)], { namespace: 'other' })] },
      'NotStarted',
    ],
    [
      'has a backup beside it',
      { ...having(running(9)), manifests: [etcd, { ...etcd, file: 'etcd.bak' }] },
      'InvalidManifest',
    ],
  ])('that %s', (_title, state, reason, changes = {}) => {
    const node = { at: NOW, kubeletSince: ago(900), manifests: [etcd], sandboxes: [], images: new Map(), ...state };
    expect(evaluateStaticPod({ ...etcd, ...changes }, node).reason).toBe(reason);
  });

  it('whose command could not be started has that command masked', () => {
    const run = exited(0, { reason: 'StartError', message: 'exec: "etcd --token hunter2 -v": not found' });
    const node = { at: NOW, kubeletSince: ago(900), manifests: [etcd], images: new Map(), ...having(run) };
    expect(evaluateStaticPod(etcd, node).message).toContain('exec: "etcd --token *** -v": not found');
  });
});

/** A kubelet whose folder has these files, and a kubeconfig beside it. */
function kubeletWith(files, cluster) {
  const { dir } = tempDir('kubernetes');
  const staticPodDir = join(dir, 'manifests');
  if (files) mkdirSync(join(staticPodDir, 'a-folder'), { recursive: true });
  for (const [name, text] of Object.entries(files ?? {})) writeFileSync(join(staticPodDir, name), text);
  if (cluster) writeFileSync(join(dir, 'kubelet.conf'), JSON.stringify({ clusters: [{ cluster }] }));
  return new Kubelet({ staticPodDir });
}

const manifest = (name, namespace) =>
  JSON.stringify({ apiVersion: 'v1', kind: 'Pod', metadata: { name, namespace }, spec: spec(name) });

describe('host-static-pods', () => {
  const up = (name) => sandbox(name, [running(7200)], { seenAt: NOW });
  const crashed = (name) => sandbox(name, [exited(1)], { seenAt: NOW });
  const ACTIVE = { properties: { Id: 'kubelet.service', ActiveState: 'active' } };

  async function look(files, { name, logs = 'read', unit = ACTIVE, journal = '', runtime, ...state } = {}) {
    const kubelet = Object.assign(kubeletWith(files), { unit: async () => unit });
    const runtimes = {
      find: async () => ({ name: 'containerd' }),
      status: async () => ({ conditions: [{ type: 'RuntimeReady', isTrue: true }] }),
      staticPods: runtime ?? (async () => ({ sandboxes: [], images: new Map(), ...state })),
    };
    const reads = {
      readKubeletSettings: async () => ({}),
      readJournal: async () => journal,
      readContainerLog: async () => 'bad flag\n',
    };
    const check = hostStaticPods({ name });
    const result = check.evaluate(await check.observe({ ...sourcesFor({}, { kubelet, runtimes }, logs), ...reads }));
    return { ...result, line: summarize(result, { withLog: true }) };
  }

  it.each([
    ['no folder', undefined, /^0 of 1 .*TooFew: .*manifests holds no manifest$/],
    ['only what the kubelet skips', { '.etcd.yaml.swp': 'junk' }, /holds no manifest$/],
    ['broken YAML', { 'a.yaml': 'a: b\n c: [' }, /manifests\/a.yaml: InvalidManifest: .* at line 2: bad indentation/],
    ['an empty file', { 'a.yaml': '' }, /a.yaml: InvalidManifest: it is no Pod/],
    ['no image', { a: manifest('a').replace('image', 'imag') }, /InvalidManifest: it needs containers/],
    ['a huge file', { 'a.tar': 'x'.repeat(2 << 20) }, /InvalidManifest: it is larger than 1 MiB$/],
    ['one name in two namespaces', { a: manifest('a', 'other'), b: manifest('a') }, /^1 of 2 .*other\/a: NotStarted/],
  ])('blocks on %s', async (_title, files, line) => {
    expect(await look(files, { sandboxes: [up('a')] })).toMatchObject({
      state: 'pending',
      line: expect.stringMatching(line),
    });
  });

  it('takes the named pods, and a file that may hide a missing one', async () => {
    const files = { a: manifest('a'), b: manifest('b'), c: '[' };
    expect((await look(files, { name: ['a'], sandboxes: [up('a')] })).state).toBe('satisfied');
    const { blockers } = await look(files, { name: ['a', 'c'], sandboxes: [up('a')] });
    expect(blockers.map(({ reason }) => reason)).toEqual(['InvalidManifest', 'NotFound']);
  });

  it('puts the deepest cause first', async () => {
    const names = ['a-crash', 'kube-apiserver', 'etcd', 'no-image'];
    const files = { ...Object.fromEntries(names.map((name) => [name, manifest(name)])), 'z.yaml': '[' };
    const unit = { properties: { Id: 'kubelet.service', ActiveState: 'failed' } };
    const state = { sandboxes: ['a-crash', 'kube-apiserver'].map(crashed), images: lacking('no-image:1') };
    const { blockers, total } = await look(files, { unit, journal: 'bad config', ...state });
    const order = blockers.map(({ name }) => name.split('/').at(-1));
    expect(order).toEqual(['kubelet.service', 'z.yaml', 'no-image', 'etcd', 'kube-apiserver', 'a-crash']);
    expect([total, blockers[0].log, blockers[4].log]).toEqual([5, ['bad config'], ['bad flag']]);
  });

  it.each([
    ['read', /"bad flag"$/],
    ['off', /\(Error\)$/],
    ['untrusted', /\(Error\)\. Hint: To see its log/],
  ])('with logs %s', async (logs, line) => {
    expect((await look({ a: manifest('a') }, { logs, sandboxes: [crashed('a')] })).line).toMatch(line);
  });

  it('does not know while the runtime is silent', async () => {
    const runtime = () => Promise.reject(new Error('cannot ask containerd'));
    expect(await look({ a: manifest('a') }, { runtime })).toMatchObject({ state: 'unknown', reason: 'Unreachable' });
  });
});

describe("this host's kubelet", () => {
  const own = { server: 'https://192.0.2.1:6443', 'certificate-authority-data': btoa('our CA') };
  const CONTROL_PLANE = { 'kube-apiserver.yaml': '[' };

  it.each([
    ['the same address', CONTROL_PLANE, { server: own.server }, true],
    ['the same CA behind a balancer', CONTROL_PLANE, { server: 'https://api.example.com', ca: 'our CA' }, true],
    ['its own loopback', CONTROL_PLANE, { server: 'https://localhost:6443' }, true],
    ['another cluster', CONTROL_PLANE, { server: 'https://127.0.0.1:40000', ca: 'another CA' }, false],
    ['a worker', { 'proxy.yaml': '' }, { server: own.server }, false],
    ['no node at all', undefined, { server: 'https://localhost:6443' }, false],
  ])('knows its cluster: %s', async (_title, files, context, expected) => {
    const kubelet = kubeletWith(files, own);
    expect((await kubelet.isControlPlane()) && kubelet.belongsTo(context)).toBe(expected);
  });

  describe('takes a manifest for changed', () => {
    /** Gives whether `change` moves the time of a manifest that it does not write. */
    async function isChangedBy(change) {
      const kubelet = kubeletWith({ a: manifest('a') });
      const other = kubeletWith({ a: manifest('a') }).folder;
      const [before] = await kubeletWith({ a: manifest('a') }).staticPodFiles();
      // File times move in steps of a few milliseconds.
      await sleep(30);
      change(kubelet.folder, other);
      return (await kubelet.staticPodFiles())[0].changedAt > before.changedAt;
    }
    const replace = (put) => (folder, other) => {
      renameSync(folder, `${folder}.old`);
      put(other, folder);
    };
    it.each([
      ['when its folder is moved into place', replace(renameSync), true],
      ['when its folder is linked into place', replace(symlinkSync), true],
      ['but not when a neighbour is added', (folder) => writeFileSync(join(folder, 'b'), manifest('b')), false],
    ])('%s', async (_title, change, expected) => expect(await isChangedBy(change)).toBe(expected));
  });

  it("reads the end of a container's log, and joins its parts", async () => {
    const file = join(tempDir('log').dir, '0.log');
    const line = (tag, text) => `2026-01-05T07:45:16.1Z stderr ${tag} ${text}\n`;
    writeFileSync(file, line('F', 'x'.repeat(100_000)) + line('P', 'unknown ') + line('F', 'flag'));
    expect(await readContainerLog(file)).toBe('unknown flag\n');

    const ofDocker = (log) => `${JSON.stringify({ log, stream: 'stderr', time: '2026-01-05T07:45:16.1Z' })}\n`;
    writeFileSync(file, ['x'.repeat(100_000), 'unknown ', '"flag"\n'].map(ofDocker).join('') + '{"log":"half');
    expect(await readContainerLog(file)).toBe('unknown "flag"\n');
  });
});
