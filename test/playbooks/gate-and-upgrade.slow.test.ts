import { readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, it, onTestFinished } from 'vitest';
import { useLab } from '../checks/support.js';
import { INFRA, MD5SUM, SLICE_EXISTS } from '../incidents/reports.js';
import { linkCollection, runPlaybook } from '../lab/ansible.js';
import { tempDir } from '../lab/cleanup.js';
import { needs } from '../lab/needs.js';
import { deployment, node, pod } from '../lab/objects.js';
import { startSshHost } from '../lab/sshd.js';
import { installUntild } from '../lab/untild.js';
import { failure, playbook, taskFile, unchanged, waiting } from './plays.js';

const IMAGE = 'registry.example.com/openshift/node:v3.11';
const GATE = playbook('install-gate');
const UPGRADE = playbook('rolling-upgrade');
const VERSIONS = ['2.14', '2.20'];

const lab = useLab();
const installed = { annotations: MD5SUM, labels: INFRA, images: [IMAGE], runtime: 'cri-o://1.11.16' };
const { dir } = tempDir('upgrade');
linkCollection(dir);
installUntild(join(dir, 'untild'));
const env = { ANSIBLE_COLLECTIONS_PATH: dir, PYTHONDONTWRITEBYTECODE: '1', PATH: `${dir}:${process.env.PATH}` };
const play = (file, nodes, vars, options) =>
  runPlaybook(file, {
    inventory: { nodes },
    vars: { untild_url: lab.untild.url, node_image: IMAGE, check_host: false, ...vars },
    ...options,
    env: { ...env, ...options?.env },
  });

/** Creates nodes that post their status as a kubelet does, until the test ends. Their options can be changed. */
async function kubelets(options) {
  for (const [name, own] of Object.entries(options)) await lab.cluster.create(node(name, own));
  let running = true;
  const posting = (async () => {
    for (; running; await sleep(300))
      for (const [name, own] of Object.entries(options))
        await lab.cluster.setStatus(node(name), node(name, own).status);
  })();
  onTestFinished(() => ((running = false), posting));
  return options;
}

describe('the gate and the rolling upgrade', () => {
  it.each([GATE, UPGRADE])('leave all waiting to untild (%#)', (file) => {
    expect(readFileSync(file, 'utf8')).not.toMatch(/^\s*(until|retries|delay):/m);
  });
});

needs('ansible')('the install gate', () => {
  it('holds at each step in turn, changes nothing, and does the same again', async () => {
    await lab.cluster.create(node('master-1', { ...installed, labels: {} }));
    await lab.cluster.create(node('worker-1', { ...installed, labels: {} }));
    const options = { inventory: join(dirname(GATE), 'inventory.example.ini'), vars: { untild_url: lab.untild.url } };
    const first = runPlaybook(GATE, options);
    await waiting(lab.untild, /2 of 3 nodes annotated: infra-1: NotFound/);
    const infra = await lab.cluster.create(node('infra-1', { ...installed, labels: {}, images: [] }));
    await waiting(lab.untild, /0 of 1 matching nodes schedulable/);
    await lab.cluster.patch(infra, { metadata: { labels: INFRA } });
    await waiting(lab.untild, /2 of 3 nodes have the image: infra-1: ImageMissing/);
    await lab.cluster.setStatus(infra, node('infra-1', installed).status);
    expect(unchanged(await first)).toEqual({ localhost: 4 });
    expect(unchanged(await runPlaybook(GATE, options))).toEqual({ localhost: 4 });
  });

  it('says that a node runs another runtime', async () => {
    await lab.cluster.create(node('other-runtime', installed));
    const run = await play(GATE, ['other-runtime'], { node_runtime: 'docker' });
    expect(failure(run)).toContain('other-runtime: RuntimeMismatch: it runs cri-o://1.11.16, not docker');
  });
});

needs('ansible')('the rolling upgrade', () => {
  it('takes one node at a time, changes nothing, and does the same again', async () => {
    const nodes = await kubelets({ 'roll-1': { kubeletVersion: 'v1.33.0' }, 'roll-2': { kubeletVersion: 'v1.33.0' } });
    const say = (msg) => taskFile(lab.cluster.dir, { debug: { msg: `${msg} {{ inventory_hostname }}` } });
    const vars = { kubelet_version: '1.34', upgrade_tasks: say('upgrading'), uncordon_tasks: say('uncordoning') };
    const first = play(UPGRADE, Object.keys(nodes), vars);
    for (const [name, options] of Object.entries(nodes)) {
      await waiting(lab.untild, new RegExp(`${name}: VersionMismatch`));
      await lab.cluster.patch(node(name), { spec: { unschedulable: true } });
      options.kubeletVersion = 'v1.34.3';
      await waiting(lab.untild, new RegExp(`${name}: Cordoned`));
      await lab.cluster.patch(node(name), { spec: { unschedulable: false } });
    }
    const counts = unchanged(await first);
    expect((await first).output.match(/(upgrading|uncordoning) roll-\d/g)).toEqual([
      'upgrading roll-1',
      'uncordoning roll-1',
      'upgrading roll-2',
      'uncordoning roll-2',
    ]);
    expect(unchanged(await play(UPGRADE, Object.keys(nodes), vars))).toEqual(counts);
  });

  /** A Deployment with its one pod on this node. */
  async function webOn(name) {
    const namespace = await lab.cluster.namespace();
    const web = await lab.cluster.create(deployment(namespace, 'web'));
    const owner = { apiVersion: 'apps/v1', kind: 'ReplicaSet', metadata: { name: 'web-5d8f', uid: '1' } };
    const labels = { app: 'web', 'pod-template-hash': '5d8f' };
    const only = await lab.cluster.create(pod(namespace, 'web-5d8f-a', { node: name, owner, labels }));
    return { only, setReady: (ready) => lab.cluster.setStatus(web, deployment(namespace, 'web', { ready }).status) };
  }

  it('upgrades a node only once it is drained, and goes on only once its workloads are back', async () => {
    const nodes = await kubelets({ 'drain-1': {} });
    const { only, setReady } = await webOn('drain-1');
    const run = play(UPGRADE, Object.keys(nodes), {
      drain_tasks: taskFile(lab.cluster.dir, { debug: { msg: 'drain' } }),
    });
    await waiting(lab.untild, /drain-1: NotCordoned/);
    await lab.cluster.patch(node('drain-1'), { spec: { unschedulable: true } });
    await waiting(lab.untild, /drain-1: PodsRemain: .*web-5d8f-a/);
    await setReady(0);
    await lab.cluster.remove(only);
    await waiting(lab.untild, /drain-1: Cordoned/);
    await lab.cluster.patch(node('drain-1'), { spec: { unschedulable: false } });
    await waiting(lab.untild, /Deployment \S+web: PodsUnavailable/);
    await setReady(1);
    unchanged(await run);
  });

  it.each(VERSIONS)('leaves the next node alone while a Deployment is down, on ansible-core %s', async (version) => {
    const [first, next] = [`evict-${version}`, `spared-${version}`];
    await kubelets({ [first]: {}, [next]: {} });
    await (await webOn(first)).setReady(0);
    const run = await play(UPGRADE, [first, next], { wait_timeout: 5 }, { version });
    expect(failure(run)).toMatch(/Deployment \S+web: PodsUnavailable/);
    expect(Object.keys(run.recap)).toEqual([first]);
  });

  it('does not take an old Ready=True for a node that is back', async () => {
    await lab.cluster.create(node('silent'));
    expect(failure(await play(UPGRADE, ['silent'], { wait_timeout: 1 }))).toContain('silent: NotReported');
  });

  needs('root')('with a stand-in for untild on the node', () => {
    it('asks the node before the uncordon and last of all, and then leaves the next one alone', async () => {
      const nodes = await kubelets({ 'asked-1': {}, 'asked-2': {} });
      const [log, standIn] = [join(dir, 'steps'), join(dir, 'stand-in')];
      const script = `echo "$4" >>${log}
        grep -q uncordon ${log} && echo '{"ok": false, "msg": "no sandbox"}' || echo '{"ok": true, "msg": "sound"}'`;
      writeFileSync(standIn, `#!/bin/sh\n${script}\n`, { mode: 0o755 });
      const step = (word) => taskFile(dir, { shell: `echo ${word} >>${log}` });
      const tasks = { upgrade_tasks: step('upgrade'), uncordon_tasks: step('uncordon') };
      const run = await play(UPGRADE, Object.keys(nodes), {
        ...tasks,
        check_host: undefined,
        untild_executable: standIn,
      });
      expect(failure(run)).toBe('no sandbox');
      expect(readFileSync(log, 'utf8')).toBe('upgrade\nhost-node\nuncordon\nhost-node\n');
    });
  });

  it('waits for no change in check mode', async () => {
    await lab.cluster.create(node('rehearsed'));
    const vars = { check_host: true, wait_timeout: 1, drain_tasks: taskFile(dir, { command: 'false' }) };
    unchanged(await play(UPGRADE, ['rehearsed'], vars, { args: ['--check'] }));
  });

  describe.each(VERSIONS)('on ansible-core %s', (version) => {
    const noService = { untild_url: undefined, wait_timeout: 5 };

    it('needs no service, finds files from the working directory, and fails in a few lines', async () => {
      const name = `alone-${version}`;
      await kubelets({ [name]: {} });
      await (await webOn(name)).setReady(0);
      const cwd = tempDir('cwd').dir;
      lab.cluster.writeKubeconfig({ path: join(cwd, 'admin.conf') });
      writeFileSync(join(cwd, 'upgrade.yml'), '- debug: { msg: upgrading }');
      const vars = { ...noService, wait_timeout: 2, kubeconfig: 'admin.conf', upgrade_tasks: 'upgrade.yml' };
      const run = await play(UPGRADE, [name], { ...vars, untild_run_on: 'host' }, { version, cwd });
      expect(failure(run)).toMatch(/Deployment \S+web: PodsUnavailable/);
      expect(run.output).toContain('"msg": "upgrading"');
      expect(/^fatal: .*/m.exec(run.output)[0].length).toBeLessThan(600);
    });

    it("drains no node whose workloads it can't see", async () => {
      const name = `unseen-${version}`;
      await lab.cluster.create(node(name));
      const token = await lab.cluster.userWith([
        { apiGroups: [''], resources: ['nodes'], verbs: ['get', 'list', 'watch'] },
      ]);
      const kubeconfig = lab.cluster.writeKubeconfig({ token });
      const vars = { ...noService, drain_tasks: taskFile(dir, { debug: { msg: 'draining' } }) };
      const run = await play(UPGRADE, [name], vars, { version, env: { KUBECONFIG: kubeconfig } });
      expect(failure(run)).toMatch(/^cannot tell which workloads run on the node: .*forbidden/i);
      expect(run.output).not.toContain('draining');
    });

    needs(
      'namespaces',
      'sshd',
      'ssh',
      'sudo',
      'busybox',
    )('with kubeconfig_host', () => {
      it("asks the cluster there, with root's admin.conf", async () => {
        const name = `far-${version}`;
        await kubelets({ [name]: {} });
        const host = await startSshHost();
        onTestFinished(() => host.stop());
        await host.admit(lab.cluster.port);
        lab.cluster.writeKubeconfig({ path: host.outsidePath('/etc/kubernetes/admin.conf') });
        await host.run(['chmod', '600', '/etc/kubernetes/admin.conf']);
        installUntild(host.outsidePath('/run/untild'));
        const inventory = { nodes: [name], masters: { hosts: { 'cp-1': host.variables } } };
        const vars = { ...noService, kubeconfig_host: 'cp-1', untild_executable: '/run/untild' };
        unchanged(await play(UPGRADE, [], vars, { version, inventory, remote: true }));
      });
    });
  });
});

for (const version of VERSIONS) {
  needs(`ansible-${version}`)(`ansible-core ${version}`, { concurrent: true }, () => {
    it('keeps a uri task with no timeout of its own waiting for over 30 s', { timeout: 150_000 }, async () => {
      const name = `late-${version}`;
      const run = play(GATE, [name], {}, { version });
      await waiting(lab.untild, new RegExp(`${name}: NotFound`));
      await sleep(35_000);
      await lab.cluster.create(node(name, installed));
      expect(unchanged(await run)).toEqual({ localhost: 4 });
    });

    it("has the kubelet's message in the failed task's own msg, and leaves the next node alone", async () => {
      const [broken, next] = [`broken-${version}`, `next-${version}`];
      for (const name of [broken, next]) await lab.cluster.create(node(name));
      const { status } = node(broken, { ready: false, message: SLICE_EXISTS });
      const patch = ['patch', 'node', broken, '--subresource=status', '--type=merge', '-p', JSON.stringify({ status })];
      const argv = [lab.cluster.bin.kubectl, `--kubeconfig=${lab.cluster.kubeconfig}`, ...patch];
      const vars = { wait_timeout: 2, upgrade_tasks: taskFile(lab.cluster.dir, { command: { argv } }) };
      const run = await play(UPGRADE, [broken, next], vars, { version });
      expect(failure(run)).toContain(`${broken}: KubeletNotReady: ${SLICE_EXISTS}`);
      expect(failure(run)).toContain("systemctl stop 'kubepods*.slice'");
      expect(Object.keys(run.recap)).toEqual([broken]);
    });
  });
}
