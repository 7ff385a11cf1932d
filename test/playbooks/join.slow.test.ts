import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { EXPIRED_ON } from '../lab/certificates.js';
import { needs } from '../lab/needs.js';
import { startTwoNodes } from '../lab/node/two-nodes.js';
import {
  ADMIN,
  during,
  expire,
  KUBELET_CERTIFICATE,
  lendKubeconfig,
  NEEDS,
  PATIENCE,
  says,
  waitOn,
  withContainerd,
} from './nodes.js';
import { failure, unchanged } from './plays.js';

/** kubeadm itself would wait for minutes. */
const IMPATIENT = { timeouts: { kubeletHealthCheck: '5s', tlsBootstrap: '5s' } };
const NO_BOOTSTRAP = 'unable to load bootstrap';

needs(...NEEDS, 'ansible-2.14', 'ansible-2.20')('join.yml on two real nodes', { timeout: 420_000 }, () => {
  let lab, first, second, lent;
  beforeAll(async () => {
    ({ first, second } = lab = await startTwoNodes());
    lent = lendKubeconfig(lab);
    // The package starts the kubelet, which then loops until it is configured.
    await second.sh('systemctl start kubelet');
  }, 480_000);
  afterAll(() => lab?.stop());

  function join(configuration = {}, { group = 'workers', vars, ...options } = {}) {
    const nodeRegistration = { ignorePreflightErrors: ['all'], ...configuration.nodeRegistration };
    return lab.play('untild.untild.join', {
      groups: { [group]: ['node-2'] },
      vars: { kubeadm_host: 'cp-1', join_configuration: { ...configuration, nodeRegistration }, ...vars },
      ...options,
    });
  }

  /** As much of the play's last words as Ansible's users read. */
  async function cause(played) {
    return failure(await played).slice(0, 400);
  }

  async function leave() {
    await second.reset();
    await lab.kubectl('delete node node-2 --ignore-not-found');
    await lab.kubectl('delete pods --all-namespaces --force --field-selector=spec.nodeName=node-2');
  }

  /** A kubelet that exits at once seldom has the time to get its certificate. These tests are about one that had not. */
  const dropCertificate = () => second.sh(`rm -f ${KUBELET_CERTIFICATE}`);

  /** kubeadm alone, as an installer of one's own would run it. It must fail. */
  async function joinByHand() {
    const [, , apiServerEndpoint, , token] = (await first.sh('kubeadm token create --print-join-command')).split(' ');
    const configuration = {
      apiVersion: 'kubeadm.k8s.io/v1beta4',
      kind: 'JoinConfiguration',
      discovery: { bootstrapToken: { apiServerEndpoint, token, unsafeSkipCAVerification: true } },
      nodeRegistration: { ignorePreflightErrors: ['all'] },
      ...IMPATIENT,
    };
    const { code, output } = await second.run(['sh', '-c', 'cat | kubeadm join --config=/dev/stdin'], {
      input: JSON.stringify(configuration),
    });
    expect([code, output]).toEqual([1, expect.stringContaining('Starting the kubelet')]);
  }

  it('refuses an inventory with no host to join', async () => {
    expect(failure(await join({}, { group: 'others' }))).toContain('Put them in the groups');
  });

  it.for([
    ['token', { token: 'abcdef.0123456789abcdef' }, /token ID "abcdef"/],
    ['CA hash', { caCertHashes: [`sha256:${'0'.repeat(64)}`] }, /none of the public keys .* are pinned/],
    ['endpoint', { apiServerEndpoint: 'cp-1:6444' }, /cp-1:6444/],
  ])('names a wrong %s, and says how far the machine got', async ([, bootstrapToken, words]) => {
    // kubeadm gives up on a wrong hash at once, but only after the cluster has signed the new token.
    const timeouts = bootstrapToken.caCertHashes ? {} : { discovery: '6s' };
    const played = await join(
      { timeouts, discovery: { bootstrapToken } },
      { version: bootstrapToken.token ? '2.20' : '2.14' },
    );
    expect(await cause(played)).toMatch(words);
    expect(failure(played)).toContain('NotJoined');

    const notJoined = /NotJoined: \/var\/lib\/kubelet\/config.yaml does not exist.*endpoint, token and CA hash/;
    expect((await says(second, `node-ready name=node-2 ${lent}`, notJoined)).reason).toBe('NotFound');
    await says(second, 'node-ready name=node-2 --kubeconfig=/etc/kubernetes/kubelet.conf', notJoined);
  });

  it("lends this host's cause to no other node", async () => {
    expect((await waitOn(second, `node-ready name=node-3 timeout=2 ${lent}`)).msg).toMatch(/no such Node exists$/);
  });

  it('names swap, though the kubelet has gone on to fail in another way', async () => {
    onTestFinished(leave);
    const swaps = 'Filename Type Size Used Priority\\n/swapfile file 1024 0 -2\\n';
    await during(second, `printf '${swaps}' >/run/swaps; mount --bind /run/swaps /proc/swaps`, 'umount /proc/swaps');
    const kubeletExtraArgs = [{ name: 'fail-swap-on', value: 'true' }];
    const swap = 'running with swap on is not supported';
    expect(await cause(join({ ...IMPATIENT, nodeRegistration: { kubeletExtraArgs } }))).toContain(swap);

    await dropCertificate();
    const both = new RegExp(`its first error: "${swap}.*its last: "${NO_BOOTSTRAP}`);
    for (const words of ['host-node', 'systemd-unit unit=kubelet', `node-ready name=node-2 ${lent}`]) {
      await says(second, words, both);
    }
    expect(JSON.stringify(await waitOn(second, 'host-node timeout=0 logs=false'))).not.toContain('swap');
  });

  it('names a stopped containerd, before kubeadm runs and after', async () => {
    onTestFinished(leave);
    await during(second, 'systemctl stop containerd', 'systemctl start containerd');
    const stopped = 'containerd: RuntimeDown: containerd.service: it is inactive';
    expect(await cause(join({}, { vars: { wait_timeout: 1 } }))).toContain(stopped);

    await joinByHand();
    await dropCertificate();
    await says(second, 'host-node', new RegExp(stopped));
    await says(second, 'systemd-unit unit=kubelet', new RegExp(`first error: ".*(CRI|runtime).*${NO_BOOTSTRAP}`));
  });

  it('names a wrong sandbox image', async () => {
    await withContainerd(second, 's/pause:3.10.1/pause:9/');
    expect(await cause(join({}, { vars: { wait_timeout: 15 } }))).toMatch(/sandbox image "\S+pause:9": .*not found/);
  });

  it('only checks that node once it is mended, even under --limit', async () => {
    expect(Object.keys(unchanged(await join({}, { args: ['--limit', 'node-2'] })))).toEqual(['node-2']);
  });

  it('names the expired certificate of an earlier join', async () => {
    onTestFinished(leave);
    await expire(lab, second, KUBELET_CERTIFICATE);
    await second.sh('systemctl restart kubelet');
    const words = `${KUBELET_CERTIFICATE} expired on ${EXPIRED_ON}`;
    expect(await cause(join({}, { vars: { wait_timeout: 3 } }))).toContain(words);
  });

  it('joins a worker under a name of its own, and shows no secret', async () => {
    onTestFinished(() => second.reset().then(() => lab.kubectl('delete node renamed')));
    const { code, output } = await join({ nodeRegistration: { name: 'renamed' } }, { args: ['-vvv'] });
    expect(code, output).toBe(0);
    expect(output).not.toMatch(/\b[a-z0-9]{6}\.[a-z0-9]{16}\b/);
    expect((await waitOn(first, `node-ready name=renamed timeout=0 ${ADMIN}`)).ok).toBe(true);

    await second.sh('systemctl stop kubelet');
    await says(second, `node-ready name=renamed kubelet_version=9 ${lent}`, /kubelet.service: UnitNotActive/);
  });

  describe('with a second control plane', () => {
    it('joins it', async () => {
      const configuration = {
        patches: { directory: first.patches },
        controlPlane: { localAPIEndpoint: { advertiseAddress: '192.0.2.2' } },
      };
      const { code, output } = await join(configuration, { group: 'control_planes', version: '2.20' });
      expect(code, output).toBe(0);
      expect(await waitOn(second, 'host-static-pods timeout=0')).toMatchObject({ ok: true, total: 4 });
      expect(await lab.kubectl('get nodes -l node-role.kubernetes.io/control-plane -o name')).toContain('node-2');
    });

    it(
      "gives what this node's etcd logs, once that has lost its quorum",
      async () => {
        await second.sh('mv /etc/kubernetes/manifests/etcd.yaml /run');
        const lost = /etcd: EtcdUnhealthy: .*peer .*192.0.2.2:2380: connect: connection refused/;
        await says(first, `api-ready ${ADMIN}`, lost);
        // The controllers exit once they can't renew their leases, and must not take the lead.
        await says(first, 'host-node', new RegExp(`${lost.source}.*also`));
      },
      PATIENCE.timeout,
    );
  });
});
