import { afterAll, beforeAll, beforeEach, describe, expect, it, onTestFinished } from 'vitest';
import { EXPIRED_ON } from '../lab/certificates.js';
import { needs } from '../lab/needs.js';
import { VERSION } from '../lab/node/kubeadm.js';
import { PAUSE } from '../lab/node/machine.js';
import { imageName } from '../lab/node/registry.js';
import { startTwoNodes } from '../lab/node/two-nodes.js';
import {
  ADMIN,
  CONTAINERD,
  during,
  expire,
  expiredIn,
  lendKubeconfig,
  NEEDS,
  says,
  waitOn,
  withContainerd,
} from './nodes.js';
import { failure, taskFile } from './plays.js';

const NEXT = 'v1.34.4';
const CRI_OFF = 's/^disabled_plugins = .*/disabled_plugins = ["io.containerd.grpc.v1.cri"]/';

needs(...NEEDS)('a cluster of two real nodes', { timeout: 480_000 }, () => {
  let lab, first, second, lent;
  async function bothAreSound() {
    for (const machine of [first, second]) {
      const { ok, msg } = await waitOn(machine, 'host-node timeout=3m');
      expect(ok, msg).toBe(true);
    }
    const { ok, msg } = await waitOn(first, `node-ready name=cp-1,node-2 timeout=2m ${ADMIN}`);
    expect(ok, msg).toBe(true);
  }
  beforeAll(async () => {
    ({ first, second } = lab = await startTwoNodes());
    lent = lendKubeconfig(lab);
    const vars = { join_configuration: { nodeRegistration: { ignorePreflightErrors: ['all'] } } };
    const { code, output } = await lab.play('untild.untild.join', { groups: { workers: ['node-2'] }, vars });
    expect(code, output).toBe(0);
  }, 480_000);
  // Each test begins with both nodes mended, which also shows that no blocker outlasts its cause.
  beforeEach(bothAreSound, 480_000);
  afterAll(() => lab?.stop());

  /** A Deployment that only the worker takes, until the test has ended. */
  async function deployWeb() {
    onTestFinished(() => lab.kubectl('delete deployment web --wait=false'));
    await lab.kubectl(`create deployment web --image=${imageName(PAUSE)}`);
    await lab.kubectl(`patch deployment web -p '{"spec":{"template":{"spec":{"terminationGracePeriodSeconds":0}}}}'`);
  }

  it('passes host-node on both, with every probe and no note', async () => {
    const [ofFirst, ofSecond] = [await waitOn(first, 'host-node'), await waitOn(second, 'host-node')];
    expect([ofFirst.total, ofFirst.notes, ofSecond.total, ofSecond.notes]).toEqual([15, undefined, 10, undefined]);
  });

  it('does not take what it may not read for healthy', async () => {
    const asUser = ['setpriv', '--reuid=deploy', '--regid=deploy', '--clear-groups', '--inh-caps=+dac_read_search'];
    const { stdout } = await second.run([
      ...asUser,
      '--ambient-caps=+dac_read_search',
      'untild',
      'wait',
      'host-node',
      'timeout=0',
    ]);
    expect(stdout).toMatch(/^unknown: .*containerd: Unreachable: .*EACCES/);
  });

  it('names a kubelet that hangs', async () => {
    await during(second, 'systemctl kill -s STOP kubelet', 'systemctl kill -s CONT kubelet');
    await says(second, 'host-node', /KubeletUnhealthy: \/healthz at 127.0.0.1:10248: no answer in 3s/);
  });

  it('names the server that the kubelet cannot reach, or that refuses it', async () => {
    const file = '/etc/kubernetes/kubelet.conf';
    await during(second, `sed -i.good s/:6443/:6444/ ${file}`, `mv ${file}.good ${file}`);
    await says(second, 'host-node', /ServerUnreachable: https:\/\/cp-1:6444, in \S+kubelet.conf: .*ECONNREFUSED/);
    await second.sh(`sed '/client-key/d; s/client-certificate:.*/token: wrong/' ${file}.good >${file}`);
    await says(second, 'host-node', /CredentialsRefused: .*401/);
  });

  it('names cgroup drivers that differ, while the cluster calls the node Ready', async () => {
    const runc = 'containerd.runtimes.runc';
    await withContainerd(
      second,
      `$a ${runc}.runtime_type = "io.containerd.runc.v2"\\n${runc}.options.SystemdCgroup = true`,
    );
    await says(second, 'host-node', /the kubelet uses cgroupfs \(\S+config.yaml\), and containerd uses systemd/);
    expect((await waitOn(first, `node-ready name=node-2 ${ADMIN}`)).ok).toBe(true);

    // The kubelet reads its file only when it starts.
    const file = '/var/lib/kubelet/config.yaml';
    await during(second, `sed -i.good 's/^cgroupDriver:.*/cgroupDriver: systemd/' ${file}`, `mv ${file}.good ${file}`);
    await says(second, 'host-node', /the kubelet started with cgroupfs, and containerd uses systemd/);
  });

  it('blocks on a new sandbox image at once, while the old sandboxes still run', async () => {
    await withContainerd(second, 's/pause:3.10.1/pause:9/');
    expect((await waitOn(second, 'host-node timeout=0')).ok).toBe(false);
    await says(second, 'host-node', /SandboxImageMissing: .*pause:9.*crictl pull/);
    // That explains nothing of why a Node lacks an annotation.
    const { msg } = await waitOn(second, `node-annotations name=node-2 annotation=absent timeout=0 ${lent}`);
    expect([msg.includes('absent'), msg.includes('pause:9')], msg).toEqual([true, false]);
  });

  it('names a missing CNI program, with pods and without, and ends a wait for those as stuck', async () => {
    await during(second, 'mv /opt/cni/bin/bridge /run', 'mv /run/bridge /opt/cni/bin');
    await says(second, 'host-node', /CniProgramMissing: .* \/etc\/cni\/net.d needs bridge in \/opt\/cni\/bin/);
    await deployWeb();
    await says(second, 'host-node', /SandboxFailing: pod default\/web-.*failed to find plugin "bridge"/);
    const { reason, msg } = await waitOn(first, `rollout kind=deployment name=web stuck_for=5s timeout=2m ${ADMIN}`);
    expect([reason, msg]).toEqual(['Stuck', expect.stringContaining('failed to find plugin "bridge"')]);
  });

  it('judges a kubelet that is the child of its unit and logs to a file, as under RKE2', async () => {
    const pid = '$(systemctl show --property=MainPID --value kubelet)';
    const command = (await second.sh(`tr '\\0' ' ' </proc/${pid}/cmdline`)).trim();
    const loop = `while :; do ${command} 2>>/etc/kubernetes/logs/kubelet.log; sleep 5; done`;
    await during(
      second,
      `mkdir -p /etc/kubernetes/logs; systemctl stop kubelet; systemd-run --unit=rke2-agent sh -c '${loop}'`,
      'systemctl stop rke2-agent; systemctl start kubelet',
    );
    const check = 'host-node --kubelet-unit=rke2-agent.service';
    await says(second, check, /Starting: .*counts once this run has lasted/);
    const { ok, msg, notes } = await waitOn(second, `${check} timeout=2m`);
    expect([ok, notes], msg).toEqual([true, undefined]);

    await during(second, 'mv /opt/cni/bin/bridge /run', 'mv /run/bridge /opt/cni/bin');
    await deployWeb();
    await says(second, check, /SandboxFailing: pod default\/web-.*failed to find plugin "bridge"/);
  });

  it("names the network plugin's pod and its log, on the node and from elsewhere", async () => {
    // The stand-in copies this file, and exits if it is gone.
    const undo = 'mv /run/lab.conflist /etc/lab';
    const restart = () => lab.kubectl('-n kube-system delete pod -l app=network --field-selector=spec.nodeName=node-2');
    onTestFinished(restart);
    await during(second, 'mv /etc/lab/lab.conflist /run; rm /etc/cni/net.d/*', undo);
    await restart();
    const crash = /pod kube-system\/network-\w+.*can't stat '\/lab\/lab.conflist'/;
    await says(first, `node-ready name=node-2 ${ADMIN}`, crash);
    await says(second, `node-ready name=node-2 ${lent}`, crash);
    await says(second, 'node-ready name=node-2 --kubeconfig=/etc/kubernetes/kubelet.conf', crash);
    await says(second, 'host-node', crash);
  });

  it('names the taints that keep a pod out', async () => {
    onTestFinished(() => lab.kubectl('taint node node-2 dedicated-'));
    await lab.kubectl('taint node node-2 dedicated=db:NoSchedule');
    await deployWeb();
    const taints = /control-plane:NoSchedule on cp-1, dedicated=db:NoSchedule on node-2/;
    await says(first, `rollout kind=deployment name=web ${ADMIN}`, taints);
  });

  it('gives the date of an expired admin.conf', async () => {
    const good = await first.sh('cat /etc/kubernetes/admin.conf');
    const [, data] = /client-certificate-data: (\S+)/.exec(good);
    const pem = await expiredIn(lab, atob(data));
    await second.run(['tee', '/run/old.conf'], { input: good.replace(data, btoa(pem)) });
    const { reason, msg } = await waitOn(second, 'rollout kind=deployment name=web --kubeconfig=/run/old.conf');
    expect([reason, msg]).toEqual(['Unauthorized', expect.stringMatching(`/run/old.conf expired on ${EXPIRED_ON}$`)]);
  });

  describe('the rolling upgrade', () => {
    const kubectl = (words) => ({ command: `kubectl ${ADMIN} ${words}`, delegate_to: 'cp-1', become: true });
    function upgrade(nodes, script, vars) {
      const tasks = {
        drain_tasks: taskFile(first.dir, kubectl('drain --ignore-daemonsets {{ inventory_hostname }}')),
        upgrade_tasks: taskFile(first.dir, { shell: `set -e; ${script}`, become: true }),
        uncordon_tasks: taskFile(first.dir, kubectl('uncordon {{ inventory_hostname }}')),
      };
      const groups = { nodes };
      return lab.play('untild.untild.rolling_upgrade', {
        groups,
        vars: { kubeconfig_host: 'cp-1', ...tasks, ...vars },
      });
    }

    it('stops at a node whose runtime has lost its CRI, and leaves the next one alone', async () => {
      onTestFinished(() => lab.kubectl('uncordon node-2'));
      await during(
        second,
        `cp ${CONTAINERD} /run/good.toml`,
        `mv /run/good.toml ${CONTAINERD}; systemctl restart containerd`,
      );
      const script = `sed -i '${CRI_OFF}' ${CONTAINERD}; systemctl restart containerd`;
      const played = await upgrade(['node-2', 'cp-1'], script, { wait_timeout: 10 });
      expect(failure(played).slice(0, 400)).toMatch(/containerd: CriNotServed: .*disabled_plugins in \S+config.toml/);
      expect(Object.keys(played.recap)).toEqual(['node-2']);
      expect(await lab.kubectl('get node cp-1 -o jsonpath={.spec.unschedulable}')).toBe('');
    });

    it('takes both nodes through kubeadm upgrade', async () => {
      for (const name of ['kube-apiserver', 'kube-controller-manager', 'kube-scheduler']) {
        await first.tagImage(`${name}:${VERSION}`, `${name}:${NEXT}`);
      }
      // The stand-in for CoreDNS ignores SIGTERM.
      const noGrace = '{"spec":{"template":{"spec":{"terminationGracePeriodSeconds":0}}}}';
      await lab.kubectl(`-n kube-system patch deployment coredns -p '${noGrace}'`);
      await deployWeb();
      const common =
        '--etcd-upgrade=false --certificate-renewal=false --ignore-preflight-errors=all --skip-phases=addon';
      const step = `{{ 'apply ${NEXT} --force' if inventory_hostname == 'cp-1' else 'node' }}`;
      const { code, output } = await upgrade(
        ['cp-1', 'node-2'],
        `kubeadm upgrade ${step} ${common}; systemctl restart kubelet`,
      );
      expect(code, output).toBe(0);
      expect(await lab.kubectl('-n kube-system get pod kube-apiserver-cp-1 -o jsonpath={..image}')).toContain(NEXT);
      expect((await waitOn(first, `rollout kind=deployment name=web timeout=0 ${ADMIN}`)).ok).toBe(true);
    });
  });

  // This comes last, since the API server is then slow to count as sound again.
  it("names the API server's expired certificates, on its node and from elsewhere", async () => {
    const restore = await expire(lab, first, '/etc/kubernetes/pki/apiserver.crt');
    await says(second, `api-ready ${lent}`, new RegExp(`the certificate of cp-1 expired on ${EXPIRED_ON}`));
    await restore();

    const file = '/etc/kubernetes/pki/apiserver-etcd-client.crt';
    await expire(lab, first, file, 'etcd/ca');
    await first.sh('kill -KILL $(pidof kube-apiserver)');
    for (const words of [`api-ready ${ADMIN}`, `node-ready name=node-2 ${ADMIN}`, 'host-static-pods', 'host-node']) {
      await says(first, words, new RegExp(`CertificateNotValid: ${file} expired on ${EXPIRED_ON}`));
    }
  });
});
