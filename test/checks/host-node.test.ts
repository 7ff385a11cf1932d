import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { hostNode } from '../../src/checks/host-node.js';
import { summarize } from '../../src/explain/summary.js';
import { UnavailableError } from '../../src/util/errors.js';
import { sourcesFor } from '../../src/wait/sources.js';
import { createAuthority, expired, EXPIRED_ON } from '../lab/certificates.js';
import { tempDir } from '../lab/cleanup.js';

const UID = '46e84d4f-a2f3-4e5d-9822-ee23ad155995';
const failing = (message, code, reason) => () =>
  Promise.reject(Object.assign(new UnavailableError(message, reason), { code }));
const conditions = (more) =>
  Object.entries({ RuntimeReady: true, NetworkReady: true, ...more }).map(([type, isTrue]) => ({ type, isTrue }));
const unitOf = (properties, ms = 60_000) => ({
  properties: { Id: 'kubelet.service', ActiveState: 'active', MainPID: '7', ...properties },
  run: properties?.ActiveState ? undefined : { ms, since: Date.now() - ms },
});

const asChild = (runMs = 60_000, logFile) => ({ settings: { process: { pid: '8', runMs }, logFile } });
const underRke2 = (lines = [], runMs) => ({ ...asChild(runMs, 'kubelet.log'), readRecentInFile: async () => lines });
const withoutSystemd = (lines, runMs) => ({ ...underRke2(lines, runMs), unit: async () => undefined });

/** What `host-node` says of a healthy worker with these differences. */
async function look({ status, settings, unit = async () => unitOf(), runtimes, manifests = [], ...reads } = {}) {
  const host = {
    kubelet: { unit, isControlPlane: async () => manifests.length > 0, staticPodFiles: async () => manifests },
    runtimes: {
      find: async () => ({ name: 'containerd' }),
      status: async () => ({ conditions: conditions(), cgroupDriver: 'systemd', ...status }),
      unitOf: async () => undefined,
      sandboxes: async () => [],
      staticPods: async () => ({ sandboxes: [], images: new Map() }),
      ...runtimes,
    },
  };
  const sources = {
    ...sourcesFor({}, host, 'read'),
    readKubeletSettings: async () => ({
      process: { pid: '7' },
      kubeconfig: 'kubelet.conf',
      cgroupDriver: 'systemd',
      health: { host: '127.0.0.1', port: 10248 },
      podsFolder: 'pods',
      ...settings,
    }),
    exists: () => true,
    getLocal: async () => ({ status: 200, text: 'ok' }),
    loginIn: () => ({ server: 'https://cp-1:6443', attempt: async () => {} }),
    readRecent: async () => [],
    readJournal: async () => '',
    readStart: async () => '',
    ...reads,
  };
  const check = hostNode();
  const result = check.evaluate(await check.observe(sources, new AbortController().signal));
  return `${result.state}: ${summarize(result, { withLog: true })}`;
}

describe('host-node', () => {
  const login = (attempt) => ({ loginIn: () => ({ server: 'https://cp-1:6443', attempt }) });
  const offering = (minor) => ({
    status: { cgroupDriver: 'cgroupfs', offeredDriver: 'cgroupfs' },
    readMinorVersion: async () => minor,
  });
  const logging = (driver) => ({
    readStart: async () =>
      `"Creating Container Manager object based on Node Config" nodeConfig={"CgroupRoot":"/","CgroupDriver":"${driver}"}`,
  });
  const withSandboxImage = (names) => ({
    status: { sandboxImage: 'pause:9' },
    runtimes: { imageNames: async () => names },
  });
  const bootstrapping = { settings: { bootstrapKubeconfig: 'boot.conf' }, exists: (file) => file !== 'kubelet.conf' };
  const configError = (code) => ({ settings: { configError: Object.assign(new Error('config.yaml: bad'), { code }) } });

  it.each([
    ['a healthy worker', {}, /^satisfied: 9 of 9 node checks pass$/],
    ['a warning among the conditions', { status: { conditions: conditions({ NoDeprecations: false }) } }, /^satisfied/],
    ['a kubelet that takes the offered driver', offering(31), /^satisfied: 9 of 9/],
    ['a runtime that hides its driver', { status: { cgroupDriver: undefined } }, /^satisfied: 8 of 8.*does not show/],
    ['k3s', { settings: { process: undefined, cgroupDriver: undefined } }, /^satisfied: 8 of 8.*cgroup driver/],
    [
      'k3s, by the driver in its journal',
      { settings: { process: undefined, cgroupDriver: undefined }, ...logging('systemd') },
      /^satisfied: 9 of 9/,
    ],
    ['k0s', asChild(), /^satisfied: 10 of 10 node checks pass$/],
    ['RKE2', underRke2(), /^satisfied: 10 of 10 node checks pass$/],
    ['a host without systemd', withoutSystemd(), /^satisfied: 9 of 9 node checks pass$/],
    ['a standalone kubelet', { settings: { kubeconfig: undefined } }, /^satisfied: 8 of 8.*no API server/],
    ['no /healthz', { settings: { health: { port: 0 } } }, /^satisfied: 8 of 8.*turned off/],
    ['a sandbox image that is there', withSandboxImage(['pause:9']), /^satisfied: 10 of 10 node checks pass$/],
  ])('passes %s', async (_title, changes, line) => expect(await look(changes)).toMatch(line));

  it.each([
    ['no runtime', { runtimes: { status: failing('no socket', 'NO_SOCKET') } }, 'containerd: NotFound'],
    ['a silent runtime', { runtimes: { status: failing('no answer') } }, 'containerd: RuntimeDown: no answer'],
    [
      'an unready runtime',
      { status: { conditions: conditions({ RuntimeReady: false }) } },
      'containerd: RuntimeNotReady',
    ],
    ['a runtime that says nothing', { status: { conditions: [] } }, 'containerd: RuntimeNotReady'],
    ['no network', { status: { conditions: conditions({ NetworkReady: false }) } }, 'network: NetworkNotReady'],
    ['no kubelet', { unit: async () => undefined, settings: { process: undefined } }, 'kubelet-config: NotFound'],
    ['no configuration', configError('ENOENT'), 'kubelet-config: NotJoined'],
    ['a broken configuration', configError(), 'kubelet-config: InvalidConfig'],
    ['a stopped kubelet', { unit: async () => unitOf({ ActiveState: 'inactive' }) }, 'kubelet.service: UnitNotActive'],
    ['a kubelet that has just started', { unit: async () => unitOf({}, 500) }, 'kubelet-health: Starting'],
    [
      'a kubelet between two crashes',
      { unit: async () => unitOf({ NRestarts: '4' }, 9000), readLastRunMs: async () => 5000 },
      'kubelet.service: CrashLooping',
    ],
    ['a young kubelet that is the child of an old unit', asChild(9000), 'kubelet-uptime: Starting'],
    ['a young kubelet without systemd', withoutSystemd([], 9000), 'kubelet-uptime: Starting'],
    [
      'a fault ahead of a young kubelet',
      { ...asChild(9000), ...login(failing('ECONNREFUSED')) },
      'credentials: ServerUnreachable',
    ],
    ['a kubelet that ended while it was read', asChild(NaN), 'kubelet-uptime: Starting'],
    [
      'an unhealthy kubelet',
      { getLocal: async () => ({ status: 500, text: '[-]syncloop' }) },
      'kubelet-health: KubeletUnhealthy',
    ],
    ['a kubelet too old to take the offered driver', offering(30), 'cgroup-driver: CgroupDriverMismatch'],
    [
      'a kubelet that was not restarted after its file was mended',
      logging('cgroupfs'),
      'cgroup-driver: CgroupDriverMismatch: the kubelet started with cgroupfs',
    ],
    [
      'a kubelet that started before the runtime offered another driver',
      { ...offering(31), ...logging('systemd') },
      'cgroup-driver: CgroupDriverMismatch',
    ],
    [
      'the driver in the journal of a kubelet of 1.19',
      { readStart: async () => 'object based on Node Config: {CgroupRoot:/ CgroupDriver:cgroupfs KubeletRootDir:/k}' },
      'cgroup-driver: CgroupDriverMismatch',
    ],
    [
      'a sandbox image that no pod has needed yet',
      withSandboxImage([]),
      'sandbox-image: SandboxImageMissing: containerd has not pulled its sandbox image pause:9',
    ],
    ['a server that is down', login(failing('ECONNREFUSED')), 'credentials: ServerUnreachable'],
    ['an anonymous kubelet', login(failing('403', undefined, 'Forbidden')), 'credentials: CredentialsRefused'],
    [
      'a kubelet that waits for its certificate',
      bootstrapping,
      'credentials: NoCredentials: the kubelet has no certificate yet',
    ],
    [
      'a wrong bootstrap token',
      { ...bootstrapping, ...login(failing('401', undefined, 'Unauthorized')) },
      'credentials: CredentialsRefused: https://cp-1:6443, in boot.conf',
    ],
  ])('blocks on %s', async (_title, changes, words) => {
    expect((await look(changes)).replace(/ \d+ of \d+ node checks pass:/, '')).toContain(`pending: ${words}`);
  });

  it.each([
    ["the runtime's socket", { runtimes: { status: failing('no rights', 'EACCES') } }],
    ['systemd', { unit: failing('no rights') }],
    ['the journal', { readRecent: failing('no rights') }],
    ["the kubelet's log file", { ...withoutSystemd(), readRecentInFile: failing('no rights') }],
    ['the configuration', { settings: { configError: Object.assign(new Error('no rights'), { code: 'EACCES' }) } }],
    ["the kubelet's version", { ...offering(31), readMinorVersion: failing('no rights') }],
  ])('does not know, if it cannot read %s', async (_title, changes) => {
    expect(await look(changes)).toMatch(/^unknown: .*no rights/);
  });

  it("names a control plane's expired certificate ahead of the pods, and skips a path that the host lacks", async () => {
    const { cert, key } = createAuthority(tempDir('pki').dir).issue();
    const command = [
      'kube-apiserver',
      '--tls-cert-file=/gone.crt',
      '--etcd-certfile=/old.crt',
      '--cert-file=/good.crt',
    ];
    const manifests = [{ name: 'kube-apiserver', namespace: 'a', spec: { containers: [{ name: 'a', command }] } }];
    const readText = (file) => ({ '/old.crt': expired(cert, key), '/good.crt': cert })[file] ?? readFileSync(file);
    expect(await look({ manifests, readText })).toContain(
      `certificates: CertificateNotValid: /old.crt expired on ${EXPIRED_ON} (also a/kube-apiserver: NotStarted)`,
    );
  });

  describe('with a sandbox that has failed', () => {
    const ERROR = 'rpc error: code = Unknown desc = failed to find plugin "bridge" in path [/opt/cni/bin]';
    const wrapped = (step, text) => `failed to "${step}" for "web" with ${step}Error: ${JSON.stringify(text)}`;
    const create = wrapped('CreatePodSandbox', `Failed to create sandbox for pod "web_shop(${UID})": ${ERROR}`);
    const asText = (err) => `"Error syncing pod, skipping" err=${JSON.stringify(err)} pod="shop/web" podUID="${UID}"`;
    const CREATE = asText(create);
    const KILL = asText(wrapped('KillPodSandbox', ERROR));
    const IN_K0S = `time="2026-05-01 10:00:00" level=info msg=${JSON.stringify(CREATE)} component=kubelet stream=stderr`;
    const IN_JSON = JSON.stringify({ msg: 'Error syncing pod, skipping', podUID: UID, err: create, errCauses: [] });
    const OLD = `Error syncing pod ${UID} ("web_shop(${UID})"), skipping: ${wrapped('CreatePodSandbox', `CreatePodSandbox for pod "web_shop(${UID})" failed: ${ERROR}`)}`;
    const logged = (text, secondsAgo = 5) => ({
      readRecent: async () => [{ text, at: Date.now() - secondsAgo * 1000 }],
    });
    const having = (sandbox) => ({ runtimes: { sandboxes: async () => [{ uid: UID, createdAt: 0, ...sandbox }] } });

    it.each([
      ['as text', logged(CREATE), 'shop/web'],
      ['as JSON', logged(IN_JSON), UID],
      ['before 1.21', logged(OLD), UID],
      ['under k0s', { ...asChild(), ...logged(IN_K0S) }, 'shop/web'],
      ['under RKE2', underRke2([{ text: CREATE, at: Date.now() }]), 'shop/web'],
      ['without systemd', withoutSystemd([{ text: CREATE, at: Date.now() }]), 'shop/web'],
      ['and cannot be removed', { ...logged(KILL), ...having({ isUp: false }) }, 'shop/web'],
      ["while another pod's is up", { ...logged(CREATE), ...having({ uid: 'other', isUp: true }) }, 'shop/web'],
      [
        "where the pods' folder is elsewhere",
        { ...logged(CREATE), exists: (path) => !path.startsWith('pods') },
        'shop/web',
      ],
    ])('blocks: %s', async (_title, changes, pod) => {
      const [, message] = (await look(changes)).split(/SandboxFailing: |\. Hint/);
      expect(message).toBe(`pod ${pod}: failed to find plugin "bridge" in path [/opt/cni/bin]`);
    });

    it.each([
      ['it is up now', { ...logged(CREATE), ...having({ isUp: true }) }],
      [
        'a later one has done its work',
        { ...logged(CREATE), ...having({ isUp: false, createdAt: Date.now() + 60_000 }) },
      ],
      ['its pod has left', { ...logged(CREATE), exists: (path) => !path.includes(UID) }],
      ['its removal is no longer being tried', logged(KILL, 90)],
    ])('passes once %s', async (_title, changes) => expect(await look(changes)).toMatch(/^satisfied/));
  });
});
