import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { linkCollection, runPlaybook } from '../lab/ansible.js';
import { startCluster } from '../lab/cluster.js';
import { cleanEnvironment } from '../lab/environment.js';
import { needs } from '../lab/needs.js';
import { condition, crd, deployment, job, node } from '../lab/objects.js';
import { run } from '../lab/processes.js';
import { installUntild } from '../lab/untild.js';

const page = readFileSync(join(import.meta.dirname, '../../docs/recipes.md'), 'utf8');
const sections = page.split(/^## /m).slice(1);
const recipe = (heading, language = 'sh') =>
  new RegExp(`\`\`\`${language}\n([^]*?)\`\`\``).exec(sections.find((text) => text.startsWith(heading)))[1];

/** With a timeout of 0 a wait reads once, so that no test has to sit out a wait that must not pass. */
const once = (text) => text.replace(/(timeout(?:=|: ))\d+m/, (_all, key) => `${key}0`);

const OLD = 'a'.repeat(40);
const NEW = 'b'.repeat(40);

/** An `onOutput` that takes each `[cause, change]` in turn: once the progress shows the cause, it makes the change. */
function steps(...pairs) {
  const changes = [];
  let seen = '';
  function onOutput(text) {
    seen += text;
    const [cause, change] = pairs[changes.length] ?? [];
    if (!cause?.test(seen)) return;
    seen = '';
    changes.push(change());
  }
  return { onOutput, allTaken: async () => (await Promise.all(changes)).length === pairs.length };
}

needs('ansible', 'jq')('the recipes of docs/recipes.md', { timeout: 240_000 }, () => {
  let cluster;
  let bin;
  const writeProgram = (name, script) => writeFileSync(join(bin, name), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  const environment = () => ({ PATH: `${bin}:${process.env.PATH}`, KUBECONFIG: cluster.kubeconfig });
  const shell = (script, onOutput) =>
    run(['sh', '-c', script], { env: cleanEnvironment({ HOME: cluster.dir, ...environment() }), onOutput });

  /** Runs `script`, which must be seen to wait for each of the steps before it passes. */
  async function expectPass(script, ...pairs) {
    const { onOutput, allTaken } = steps(...pairs);
    const { code, output } = await shell(script, onOutput);
    expect(await allTaken(), output).toBe(true);
    expect(code, output).toBe(0);
  }

  /** The cause is checked too, or the pause after an edit could stand in for the recipe's own condition. */
  async function expectBlocked(script, cause) {
    const { code, stdout, output } = await shell(once(script));
    expect(code, output).toBe(1);
    expect(stdout).toMatch(cause);
  }

  beforeAll(async () => {
    cluster = await startCluster();
    bin = join(cluster.dir, 'recipes-bin');
    mkdirSync(bin);
    installUntild(join(bin, 'untild'));
    writeProgram('git', `echo ${NEW}`);
    writeProgram('ssh', 'true');
    linkCollection(cluster.dir);
    for (const name of ['argocd', 'flux-system', 'shop']) await cluster.namespace(name);
  });
  afterAll(() => cluster?.stop());

  it('are all run here', () => {
    expect(page.match(/^```\w+/gm)).toEqual(['```sh', '```sh', '```sh', '```yaml', '```sh', '```sh']);
  });

  it('waits for a commit in Argo CD', async () => {
    const script = recipe('A commit is live in Argo CD');
    const definition = crd('argoproj.io', 'Application', { version: 'v1alpha1' });
    // Argo CD writes the status as part of the object.
    delete definition.spec.versions[0].subresources;
    await cluster.create(definition);
    const source = { repoURL: 'https://git.example.com/shop', path: 'deploy', targetRevision: 'main' };
    const app = await cluster.create({
      apiVersion: 'argoproj.io/v1alpha1',
      kind: 'Application',
      metadata: { name: 'shop', namespace: 'argocd' },
      spec: { source },
    });
    const report = (revision, sync, health, phase = 'Succeeded', synced = revision) =>
      cluster.patch(app, {
        status: {
          sync: { status: sync, revision, comparedTo: { source } },
          health: { status: health },
          operationState: { phase, operation: { sync: {} }, syncResult: { revision: synced, source } },
        },
      });
    const notSeen = new RegExp(`has not seen commit ${NEW}`);

    await expectBlocked(script, /no controller has written its status/);
    await report(OLD, 'Synced', 'Healthy');
    await expectBlocked(script, notSeen);
    await report(OLD, 'OutOfSync', 'Healthy', 'Failed');
    await expectBlocked(script, notSeen);
    await report(NEW, 'OutOfSync', 'Healthy', 'Succeeded', OLD);
    await expectBlocked(script, /OutOfSync/);
    await report(NEW, 'Synced', 'Healthy', 'Running');
    await expectBlocked(script, /Running/);
    await report(NEW, 'Synced', 'Degraded');
    await expectBlocked(script, /Degraded/);
    await report(NEW, 'OutOfSync', 'Healthy', 'Failed');
    expect(await shell(script)).toMatchObject({ code: 3, stdout: expect.stringMatching(/no retries left/) });
    await report(OLD, 'Synced', 'Healthy');
    await expectPass(script, [notSeen, () => report(NEW, 'Synced', 'Healthy')]);

    const sources = [{ repoURL: 'https://charts.example.com', chart: 'shop', targetRevision: '1.0.0' }, source];
    const reportSeveral = (commit) =>
      cluster.patch(app, {
        spec: { source: null, sources },
        status: { sync: { revision: null, revisions: ['1.0.0', commit], comparedTo: { source: null, sources } } },
      });
    await reportSeveral(OLD);
    await expectBlocked(script, notSeen);
    await reportSeveral(NEW);
    await expectPass(script);
  });

  it('waits for a commit in Flux', async () => {
    const script = recipe('A commit is live in Flux');
    await cluster.create(crd('kustomize.toolkit.fluxcd.io', 'Kustomization'));
    const kustomization = await cluster.create({
      apiVersion: 'kustomize.toolkit.fluxcd.io/v1',
      kind: 'Kustomization',
      metadata: { name: 'shop', namespace: 'flux-system' },
      spec: { wait: true },
    });
    async function report(attempted, applied, ready, details) {
      const observedGeneration = (await cluster.read(kustomization)).metadata.generation;
      await cluster.setStatus(kustomization, {
        observedGeneration,
        lastAttemptedRevision: `main@sha1:${attempted}`,
        lastAppliedRevision: `main@sha1:${applied}`,
        conditions: [condition('Ready', ready, { observedGeneration, ...details })],
      });
    }
    const notFinished = new RegExp(`has not finished commit ${NEW}`);

    await report(OLD, OLD, true);
    await expectBlocked(script, notFinished);
    await expectBlocked(script.replace(/^commit=.*/, 'commit='), /has not finished commit/);
    await report(NEW, OLD, 'Unknown', { reason: 'Progressing' });
    await expectBlocked(script, notFinished);
    await report(NEW, OLD, false, { reason: 'HealthCheckFailed', message: 'web is stalled' });
    await expectBlocked(script, /web is stalled/);
    await report(NEW, NEW, false, { reason: 'HealthCheckFailed', message: 'web broke later' });
    await expectBlocked(script, /web broke later/);
    await report(OLD, OLD, true);
    await expectPass(script, [notFinished, () => report(NEW, NEW, true)]);

    for (const spec of [{ wait: null }, { wait: false, healthChecks: [] }]) {
      await cluster.patch(kustomization, { spec });
      await report(NEW, NEW, true);
      await expectBlocked(script, /checks no health/);
    }
    await cluster.patch(kustomization, { spec: { healthChecks: [{ kind: 'Deployment', name: 'web' }] } });
    await report(NEW, NEW, true);
    await expectPass(script);
  });

  it('waits for a reboot', async () => {
    const script = recipe('A node has rebooted');
    const machine = await cluster.create(node('node-1'));
    const report = (options) => cluster.setStatus(machine, node('node-1', options).status);

    await expectBlocked(script, /not rebooted/);
    await expectPass(
      script,
      [/not rebooted/, () => report({ bootID: 'boot-2', ready: false })],
      [/KubeletNotReady/, () => report({ bootID: 'boot-2' })],
    );
  });

  it('waits for a reboot in a playbook', async () => {
    const machine = await cluster.create(node('node-2'));
    // The host is this machine, so the test writes the new boot ID in place of the reboot.
    const tasks = recipe('A node has rebooted', 'yaml').replace(/- ansible.builtin.reboot:\n {2}become: true\n/, '');
    expect(tasks.match(/^- [\w.]+/gm)).toEqual(['- untild.untild.wait', '- untild.untild.wait']);
    function play(text, onOutput) {
      const file = join(cluster.dir, 'reboot.yml');
      writeFileSync(file, `- hosts: all\n  gather_facts: false\n  tasks:\n${text.replace(/^/gm, '    ')}`);
      const env = { ...environment(), ANSIBLE_COLLECTIONS_PATH: cluster.dir, PYTHONDONTWRITEBYTECODE: '1' };
      return runPlaybook(file, { env, inventory: 'node-2,', onOutput });
    }

    const early = await play(once(tasks));
    expect(early.recap['node-2'], early.output).toMatchObject({ ok: 1, failed: 1 });
    expect(early.output).toMatch(/not rebooted/);

    const reboot = () => cluster.setStatus(machine, node('node-2', { bootID: 'boot-2' }).status);
    const { onOutput, allTaken } = steps([/not rebooted/, reboot]);
    const { recap, output } = await play(tasks, onOutput);
    expect(await allTaken(), output).toBe(true);
    expect(recap['node-2'], output).toMatchObject({ ok: 2, failed: 0 });
  });

  it.each(['complete', 'failed'])('waits for a Job to end as %s', async (state) => {
    const script = recipe('A Job has ended');
    await expectBlocked(script, /NotFound/);
    const running = await cluster.create(job('shop', 'smoke-test', { state: 'running' }));
    await expectBlocked(script, /FieldMissing/);
    const { conditions, ...counts } = job('shop', 'smoke-test', { state }).status;
    // The first condition announces the end, while pods may still run.
    await cluster.setStatus(running, { active: 1, failed: 1, conditions: conditions.slice(0, 1) });
    await expectBlocked(script, /UntilFalse/);
    const end = { ...counts, startTime: running.status.startTime, failed: 1, conditions };
    await expectPass(script, [/UntilFalse/, () => cluster.setStatus(running, end)]);
    await cluster.kubectl(['-n', 'shop', 'delete', 'job', 'smoke-test']);
  });

  it('waits for whichever objects match, if any', async () => {
    const script = recipe('Whichever objects match');
    const labels = { tier: 'addon' };
    await cluster.create(deployment('shop', 'no-addon', { ready: 0 }));
    await expectPass(script);

    const unseen = await shell(`export KUBECONFIG="$HOME/missing.yaml"\n${once(script)}`);
    expect(unseen.code, unseen.output).toBe(4);

    await cluster.create(deployment('shop', 'dns', { labels }));
    const late = await cluster.create(deployment('shop', 'metrics', { labels, ready: 0 }));
    await expectBlocked(script, /1 of 2 objects ready.*metrics/);
    await expectPass(script, [/metrics/, () => cluster.setStatus(late, deployment('shop', 'metrics').status)]);
  });
});
