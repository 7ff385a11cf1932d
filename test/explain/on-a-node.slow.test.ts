import { readFileSync } from 'node:fs';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { eventually } from '../lab/eventually.js';
import { needs } from '../lab/needs.js';
import { startNode } from '../lab/node/node.js';
import { daemonSet, deployment, job } from '../lab/objects.js';

const LAST_WORDS = 'FATAL: password authentication failed for user app';
const CRASH = ['sh', '-c', `seq 30; printf '\\033[31m${LAST_WORDS}\\033[0m\\n'; exit 3`];
const PATIENCE = { timeout: 120_000, interval: 200 };

const resource = (kind, namespace, name, spec) => ({ apiVersion: 'v1', kind, metadata: { namespace, name }, spec });
const claim = (namespace) =>
  resource('PersistentVolumeClaim', namespace, 'data', {
    accessModes: ['ReadWriteOnce'],
    resources: { requests: { storage: '1Gi' } },
  });

needs('whole-node')('what a wait says of ordinary breakages, with the real kubelet', { timeout: 180_000 }, () => {
  let lab, untild, image;
  const applyRole = (file) =>
    lab.kubectl(['apply', '-f', '-'], { input: readFileSync(new URL(`../../deploy/${file}`, import.meta.url)) });
  /** An untild with just the rights that deploy/ gives it. */
  async function startWithRole(args) {
    const { stdout } = await lab.kubectl(['create', 'token', '-n', 'untild', 'untild']);
    return lab.startUntild({ kubeconfig: lab.writeKubeconfig({ token: stdout.trim() }), args });
  }
  beforeAll(async () => {
    lab = await startNode();
    image = await lab.pushImage('busybox:1');
    for (const file of ['rbac.yaml', 'rbac-logs.yaml']) expect(await applyRole(file)).toMatchObject({ code: 0 });
    untild = await startWithRole(['--trust-local']);
  });
  afterAll(() => lab?.stop());

  const withPods = (container, spec) => ({
    status: null,
    podSpec: { terminationGracePeriodSeconds: 1, containers: [{ name: 'main', image, ...container }], ...spec },
  });
  const web = (namespace, container, spec) => lab.create(deployment(namespace, 'web', withPods(container, spec)));
  const rollout = (namespace, params) => ({ kind: 'Deployment', namespace, name: 'web', timeout: 150, ...params });

  /** Resolves to the open wait in this namespace, once it says this. */
  const saying = (namespace, pattern, service = untild) =>
    eventually(
      async () => {
        const { open } = (await service.get('/v1/waits')).body;
        const wait = open.find(({ subject }) => subject.includes(namespace));
        expect(wait?.msg).toMatch(pattern);
        return wait;
      },
      { what: String(pattern), ...PATIENCE },
    );

  /** What Ansible would show of a wait that has ended. It must be all of `msg`. */
  function shown({ body, statusMessage }) {
    expect(statusMessage).toBe(body.msg);
    return body.msg;
  }

  describe.concurrent('under stuck_for', () => {
    it.each([
      [
        'a bad image',
        (namespace) => web(namespace, { image: lab.imageName('shop/typo:1') }),
        /pod web-\S+ on node-1: \w+: container main cannot pull image "localhost:5000\/shop\/typo:1": not found\. Hint: The registry has no such image/,
      ],
      [
        'a crash loop',
        (namespace) => web(namespace, { command: CRASH, readinessProbe: { exec: { command: ['false'] } } }),
        new RegExp(
          `container main .*(exited with|last exit) 3.*; last log line( of its previous run)?: "${LAST_WORDS}"$`,
        ),
      ],
      [
        'a missing ConfigMap as env',
        (namespace) => web(namespace, { envFrom: [{ configMapRef: { name: 'settings' } }] }),
        /CreateContainerConfigError: container main is waiting: configmap "settings" not found\. Hint: Create it/,
      ],
      [
        'a missing ConfigMap as a volume',
        (namespace) =>
          web(
            namespace,
            { volumeMounts: [{ name: 'etc', mountPath: '/etc/app' }] },
            { volumes: [{ name: 'etc', configMap: { name: 'settings' } }] },
          ),
        /volume "etc" : configmap "settings" not found\. Hint: Create it/,
      ],
      [
        'an unbound claim',
        async (namespace) => {
          await lab.create(claim(namespace));
          await web(namespace, {}, { volumes: [{ name: 'data', persistentVolumeClaim: { claimName: 'data' } }] });
        },
        /claim data is Pending: .*no storage class is set\. Hint: Give the claim a storageClassName/,
      ],
      [
        'a quota',
        async (namespace) => {
          const quota = await lab.create(resource('ResourceQuota', namespace, 'small', { hard: { pods: 0 } }));
          await eventually(async () => (await lab.read(quota)).status.hard, PATIENCE);
          await web(namespace);
        },
        /exceeded quota: small, requested: pods=1, used: pods=0, limited: pods=0\. Hint: Raise/,
      ],
      [
        'an unschedulable pod',
        (namespace) => web(namespace, {}, { nodeSelector: { disk: 'ssd' } }),
        /Unschedulable: 0\/1 nodes are available: 1 node\(s\) didn't match .*selector; its nodeSelector is disk=ssd$/,
      ],
      [
        'a pod that is too large',
        (namespace) => web(namespace, { resources: { requests: { cpu: '500' } } }),
        /1 Insufficient cpu; it requests cpu=500$/,
      ],
    ])('tells of %s while the wait is open, and then fails with that cause', async (_, arrange, cause) => {
      const namespace = await lab.namespace();
      await arrange(namespace);
      const caller = new AbortController();
      untild.wait('rollout', rollout(namespace), { signal: caller.signal }).catch(() => {});
      await saying(namespace, cause);
      caller.abort();

      const reply = await untild.wait('rollout', rollout(namespace, { stuck_for: 3 }));
      expect([reply.status, reply.body.reason]).toEqual([424, 'Stuck']);
      expect(shown(reply)).toMatch(cause);
    });

    it.each([
      ['a container that is not ready', (talker) => [{ ...talker, readinessProbe: { exec: { command: ['false'] } } }]],
      [
        'an init container that has not ended',
        (talker) => [{}, { initContainers: [{ name: 'init', image, ...talker }] }],
      ],
    ])('shows the growing log of %s', async (_, arrange) => {
      const namespace = await lab.namespace();
      await web(
        namespace,
        ...arrange({ command: ['sh', '-c', 'echo starting; sleep 5; echo waiting for db:5432; sleep 999'] }),
      );
      const caller = new AbortController();
      untild.wait('rollout', rollout(namespace), { signal: caller.signal }).catch(() => {});
      const { blockers } = await saying(namespace, /last log line: "waiting for db:5432"/);
      caller.abort();
      expect(blockers[0]).toMatchObject({ log: ['starting', 'waiting for db:5432'], log_run: 'present' });
    });

    it('passes no brief run of a crash loop that has no probe, and then a run that lasts', async () => {
      const namespace = await lab.namespace();
      // The fourth run is the first that stays up.
      const command = ['sh', '-c', 'echo >>/runs/count; [ $(wc -l </runs/count) -lt 4 ] || sleep 999; sleep 3; exit 1'];
      await web(
        namespace,
        { command, volumeMounts: [{ name: 'runs', mountPath: '/runs' }] },
        { volumes: [{ name: 'runs', emptyDir: {} }] },
      );
      const restarts = async () => {
        const { stdout } = await lab.kubectl(['get', 'pods', '-n', namespace, '-o', 'json']);
        const [{ restartCount, state }] = JSON.parse(stdout).items[0]?.status.containerStatuses ?? [{ state: {} }];
        return restartCount + (state.running ? 0 : 0.5);
      };
      await eventually(async () => (await restarts()) > 1, PATIENCE);
      const calls = [
        ['rollout', rollout(namespace)],
        ['pods', { namespace, timeout: 150 }],
        ['ready', { namespace, objects: 'deploy/web', timeout: 150 }],
      ];
      const passes = calls.map(async ([check, params]) => {
        const { status, body } = await untild.wait(check, params);
        return [status, await restarts(), body.timeline.some(({ msg }) => msg.includes('CrashLooping'))];
      });
      expect(await Promise.all(passes)).toEqual(Array(3).fill([200, 3, true]));
    });

    it("fails on a DaemonSet's pods that Pod Security refuses", async () => {
      const labels = { 'pod-security.kubernetes.io/enforce': 'baseline' };
      const namespace = await lab.namespace();
      await lab.patch(resource('Namespace', undefined, namespace), { metadata: { labels } });
      await lab.create(daemonSet(namespace, 'web', withPods({}, { hostNetwork: true })));
      const reply = await untild.wait('rollout', rollout(namespace, { kind: 'ds', stuck_for: 2 }));
      expect([reply.status, shown(reply)]).toEqual([424, expect.stringMatching(/violates PodSecurity.*hostNetwork/)]);
    });

    it('tells of a failing readiness probe, which is not stuck', async () => {
      const namespace = await lab.namespace();
      await web(namespace, { readinessProbe: { httpGet: { port: 8080, path: '/ready' }, periodSeconds: 1 } });
      const cause = /Readiness probe failed: .*:8080\/ready.*connection refused\. Hint: Compare the probe/;
      const caller = new AbortController();
      untild.wait('rollout', rollout(namespace), { signal: caller.signal }).catch(() => {});
      await saying(namespace, cause);
      caller.abort();
      const reply = await untild.wait('rollout', rollout(namespace, { stuck_for: 1, timeout: 4 }));
      expect([reply.status, shown(reply)]).toEqual([412, expect.stringMatching(cause)]);
    });

    it('waits for a slow pull of the new revision, while the old one is in a crash loop', async () => {
      const namespace = await lab.namespace();
      const fixed = await lab.pushImage('shop/fixed:2');
      lab.stall(fixed);
      const made = await web(namespace, { command: CRASH, readinessProbe: { exec: { command: ['false'] } } });
      expect((await untild.wait('rollout', rollout(namespace, { stuck_for: 1 }))).status).toBe(424);
      await lab.patch(made, { spec: { template: { spec: { containers: [{ name: 'main', image: fixed }] } } } });

      const reply = untild.wait('rollout', rollout(namespace, { stuck_for: 1 }));
      await saying(namespace, /it has been pulling image "localhost:5000\/shop\/fixed:2" since \d{4}-/);
      const byLabel = await untild.wait('pods', { namespace, selector: 'app=web', stuck_for: 1, timeout: 4 });
      expect(byLabel.status).toBe(412);
      lab.release(fixed);
      expect((await reply).status).toBe(200);
    });

    it('counts the brief runs of a crash loop as one error, though the pod is ready in each', async () => {
      const namespace = await lab.namespace();
      await web(namespace, { command: ['sh', '-c', 'sleep 2; exit 1'] });
      // The first back-off is 10 s, so 15 s span a run.
      const reply = await untild.wait('rollout', rollout(namespace, { stuck_for: 15, stable_for: 60 }));
      expect([reply.status, shown(reply)]).toEqual([424, expect.stringContaining('Stuck for 15s (crash loop)')]);
    });
  });

  describe.concurrent('a Job', () => {
    const migrate = (namespace, spec, container = { command: CRASH }, backoffLimit = 0) =>
      lab.create(job(namespace, 'migrate', { ...withPods(container, spec), spec: { backoffLimit } }));

    it('that fails has its last 20 lines in the blocker, and the last one in msg', async () => {
      const namespace = await lab.namespace();
      await migrate(namespace);
      const reply = await untild.wait('job', { namespace, timeout: 150 });
      expect(reply.status).toBe(424);
      expect(shown(reply)).toMatch(new RegExp(`container main exited with 3; last log line: "${LAST_WORDS}"$`));
      const numbers = Array.from({ length: 19 }, (_, index) => String(12 + index));
      expect(reply.body.blockers[0].log).toEqual([...numbers, LAST_WORDS]);
      expect((await untild.check('job', { namespace, logs: false })).text).not.toContain('FATAL');
    });

    it('that runs for a while and then fails has spent that time running', async () => {
      const namespace = await lab.namespace();
      await migrate(namespace, {}, { command: ['sh', '-c', 'sleep 16; exit 3'] });
      const { body } = await untild.wait('job', { namespace, timeout: 150 });
      const running = body.held_by.find(({ message }) => /^1 pods active[^;]*$/.test(message));
      expect([body.reason, running?.reason], JSON.stringify(body.held_by)).toEqual([
        'BackoffLimitExceeded',
        'NotComplete',
      ]);
    });

    it('that deletes its pod on giving up still has the log that was seen', async () => {
      const namespace = await lab.namespace();
      await migrate(namespace, { restartPolicy: 'OnFailure' }, { command: CRASH }, 2);
      const reply = await untild.wait('job', { namespace, timeout: 150 });
      expect([reply.status, shown(reply)]).toEqual([424, expect.stringContaining(LAST_WORDS)]);
    });

    it('whose work has ended names the container that runs on', async () => {
      const namespace = await lab.namespace();
      const containers = [
        { name: 'work', image, command: ['true'] },
        { name: 'proxy', image },
      ];
      await migrate(namespace, { containers });
      const caller = new AbortController();
      untild.wait('job', { namespace, timeout: 150 }, { signal: caller.signal }).catch(() => {});
      await saying(namespace, /StillRunning: container proxy is still running, though work has completed$/);
      caller.abort();
    });
  });

  it('names the image once under all, with the hint and the other broken checks', async () => {
    const namespace = await lab.namespace();
    await web(namespace, { image: lab.imageName('shop/typo:1') });
    await lab.create(claim(namespace));
    const checks = [
      { check: 'rollout', kind: 'Deployment', namespace, name: 'web' },
      { check: 'resource', kind: 'pvc', namespace, name: 'data', for: 'jsonpath={.status.phase}=Bound' },
      { check: 'job', namespace, name: 'migrate' },
      { check: 'api-ready' },
    ];
    const reply = await untild.wait('all', { checks, stuck_for: 2, timeout: 150 });
    expect(shown(reply)).toMatch(
      /^1 of 4 checks hold .*not found \(also resource data.*job migrate.*\)\. Hint: .*tag\.$/,
    );
    expect(reply.body.msg.split('shop/typo')).toHaveLength(2);
  });

  describe("a container's log", () => {
    let namespace;
    beforeAll(async () => {
      namespace = await lab.namespace();
      await lab.create(job(namespace, 'plain', { ...withPods({ command: CRASH }), spec: { backoffLimit: 0 } }));
      const copied = { command: CRASH, terminationMessagePolicy: 'FallbackToLogsOnError' };
      await lab.create(job(namespace, 'copied', { ...withPods(copied), spec: { backoffLimit: 0 } }));
      const failed = { kind: 'job', namespace, min_count: 2, for: 'condition=Failed', timeout: 150 };
      expect((await untild.wait('resource', failed)).status).toBe(200);
    });

    it('does not reach an untrusted caller, even from a status, and the reply says how to get it', async () => {
      const untrusting = await startWithRole([]);
      for (const check of ['job', 'pods']) {
        const reply = await untrusting.check(check, { namespace, ...(check === 'pods' && { state: 'succeeded' }) });
        expect([reply.status, reply.text.includes('FATAL')]).toEqual([424, false]);
        expect(shown(reply)).toMatch(/Hint: .*--token-file.*--trust-local/);
      }
    });

    it("never reaches untild's own log", () => {
      expect(JSON.stringify(untild.logs)).toContain('exited with 3');
      expect(JSON.stringify(untild.logs)).not.toContain('FATAL');
    });

    it('is left out without the optional role, and the outcome is the same', async () => {
      await lab.kubectl(['delete', 'clusterrolebinding', 'untild-logs']);
      const reply = await eventually(async () => {
        const made = await untild.check('job', { namespace, name: 'plain' });
        return !made.text.includes('FATAL') && made;
      });
      expect([reply.status, shown(reply)]).toEqual([424, expect.stringMatching(/exited with 3\. Hint: .*pods\/log/)]);
      expect((await untild.check('job', { namespace, name: 'copied' })).body.msg).toContain(LAST_WORDS);
    });
  });
});
