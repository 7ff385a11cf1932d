import { setTimeout as sleep } from 'node:timers/promises';
import { beforeEach, describe, expect, it, onTestFinished } from 'vitest';
import { useLab } from '../checks/support.js';
import { eventually } from '../lab/eventually.js';
import { condition, deployment, event, job, node, pod } from '../lab/objects.js';
import { showing } from '../lab/observe.js';
import { startRelay } from '../lab/relay.js';
import { startUntild } from '../lab/untild.js';

const NO_IMAGE = { reason: 'ErrImagePull', message: 'rpc error: code = NotFound desc = manifest unknown' };

describe('a wait that is open', () => {
  const lab = useLab();
  let namespace;
  beforeEach(async () => (namespace = await lab.cluster.namespace()));
  const create = (object) => lab.cluster.create(object);
  const web = (params) => ({ kind: 'Deployment', namespace, name: 'web', timeout: 60, ...params });
  const webPod = (options) => pod(namespace, 'web-1', { labels: { app: 'web' }, phase: 'Pending', ...options });
  const setPod = (made, options) => lab.cluster.setStatus(made, webPod(options).status);

  /** Opens a wait that lasts until the test ends, or until `hangUp`. */
  function open(untild, check, params) {
    const caller = new AbortController();
    untild.wait(check, { timeout: 60, ...params }, { signal: caller.signal }).catch(() => {});
    onTestFinished(() => caller.abort());
    return { hangUp: () => caller.abort() };
  }

  async function behindRelay() {
    const relay = await startRelay(lab.cluster);
    const untild = await startUntild({ kubeconfig: relay.kubeconfig });
    onTestFinished(() => untild.stop().then(relay.stop));
    const requests = (part) => relay.requests.filter(({ url }) => url.includes(part));
    return { relay, untild, requests };
  }

  it('follows its cause as the cluster changes, in the list and the log, and keeps it when the caller hangs up', async () => {
    await create(deployment(namespace, 'web', { ready: 0 }));
    const made = await create(webPod());
    const { hangUp } = open(lab.untild, 'rollout', web());
    await showing(lab.untild, /pod web-1: ContainerCreating/);
    await create(event(made, { reason: 'FailedMount', message: 'secret "tls" not found' }));
    await showing(lab.untild, /event FailedMount: secret "tls" not found\. Hint: Create it/);
    await create(event(made, { type: 'Normal', reason: 'Pulling' }));
    await create(event(made, { reason: 'Failed', message: 'Error: ErrImagePull' }));
    await setPod(made, { waiting: NO_IMAGE });
    const final = (await lab.untild.check('rollout', web())).body;
    expect(final.msg).toMatch(/cannot pull image .*: manifest unknown\. Hint: The registry has no such image/);

    const listed = async () => (await lab.untild.get('/v1/waits')).body;
    await eventually(async () => (await listed()).open[0].msg === final.msg);
    expect((await listed()).open[0].blockers).toEqual(final.blockers);
    await eventually(() =>
      lab.untild.logs.some(({ msg, verdict }) => msg === 'verdict changed' && verdict === final.msg),
    );
    hangUp();
    await eventually(async () => (await listed()).open.length === 0);
    expect((await listed()).recent[0]).toMatchObject({
      msg: expect.stringMatching(/hung up; last seen: .*manifest unknown\. Hint: The registry/),
      blockers: final.blockers,
    });
  });

  it('follows a change of the blocker that its own result does not show', async () => {
    const made = await create(node('strained', { ready: false }));
    open(lab.untild, 'node-ready', { name: 'strained' });
    await create(event(made, { reason: 'ImageGCFailed', message: 'it freed 0 bytes' }));
    await showing(lab.untild, /ImageGCFailed/);
    await lab.cluster.setStatus(made, { conditions: [...made.status.conditions, condition('DiskPressure', true)] });
    await showing(lab.untild, /it has DiskPressure/);
  });

  it('sees a missing node register under a like name', async () => {
    open(lab.untild, 'node-ready', { name: 'late' });
    await create(node('late.example.org'));
    await showing(lab.untild, /registered as late.example.org/);
    await lab.cluster.remove(node('late.example.org'));
    await create(node('late.example.com'));
    await showing(lab.untild, /registered as late.example.com/);
  });

  it("shows a container's last words in progress lines and in the list, and not in the timeline or the log", async () => {
    const containers = [{ name: 'main', image: 'app', terminationMessagePolicy: 'FallbackToLogsOnError' }];
    const crashing = webPod({ phase: 'Running', waiting: 'CrashLoopBackOff', spec: { containers } });
    crashing.status.containerStatuses[0].lastState = { terminated: { exitCode: 1, message: 'starting\nlast words' } };
    const made = await create(crashing);
    const reply = lab.untild.wait('pods', { namespace, format: 'progress' });
    await showing(lab.untild, /keeps crashing; last exit 1; last log line: "last words"$/);
    const [{ blockers, timeline }] = (await lab.untild.get('/v1/waits')).body.open;
    expect(blockers[0].log).toEqual(['starting', 'last words']);
    await setPod(made, { phase: 'Running' });
    expect((await reply).text).toMatch(/^ +[\d.]+s 0 of 1 pods ready: .*"last words"$/m);
    expect(JSON.stringify([timeline, lab.untild.logs])).not.toContain('last words');
  });

  it('says how long it has held', async () => {
    await create(node('steady'));
    const reply = lab.untild.wait('node-ready', { name: 'steady', stable_for: 2.5, format: 'progress' });
    await showing(lab.untild, /^1 of 1 nodes ready, held for \ds of 2.5s$/);
    expect((await reply).text).toMatch(
      /held for 0s of 2.5s\n[^]*held for [12]s of 2.5s\n[^]*satisfied: .*held for 2.5s\n$/,
    );
  });

  it('looks nothing up if it is short, then only its own objects, and no more while nothing changes', async () => {
    const { untild, requests } = await behindRelay();
    await create(deployment(namespace, 'done', { replicas: 0 }));
    expect((await untild.wait('rollout', web({ name: 'done', stable_for: 0.2 }))).status).toBe(200);
    const lookUps = () => [...requests('/pods'), ...requests('/events')];
    expect(lookUps()).toEqual([]);

    await create(deployment(namespace, 'web', { ready: 0 }));
    await create(event(await create(webPod()), { reason: 'FailedMount', message: 'no such volume' }));
    open(untild, 'rollout', web());
    await showing(untild, /no such volume/);
    await eventually(() => lookUps().length === 4);
    // This is longer than a watch lasts that an answer rests on, behind a relay that has no HTTP/2.
    await sleep(4500);
    expect(lookUps().map(({ url }) => decodeURIComponent(url))).toEqual([
      ...Array(2).fill(expect.stringContaining(`/${namespace}/pods?labelSelector=app=web`)),
      ...Array(2).fill(expect.stringContaining(`/${namespace}/events?fieldSelector=involvedObject.name=web-1`)),
    ]);
  });

  it('shares its look-ups with a crowd', async () => {
    const { untild, requests } = await behindRelay();
    const names = Array.from({ length: 60 }, (_, index) => `pod-${index}`);
    await Promise.all(
      names.map(async (name) => {
        const made = await create(pod(namespace, name, { phase: 'Pending' }));
        await create(event(made, { reason: 'FailedMount', message: `${name} has no volume` }));
      }),
    );
    for (const name of names) open(untild, 'pods', { namespace, name });
    await showing(untild, /\/(pod-\d+): .*FailedMount: \1 has no volume/, names.length);
    expect(requests('/events').length).toBeLessThanOrEqual(14);
  });

  it('does without what RBAC forbids, asks for that once, and does not call the cluster blind', async () => {
    const { relay, untild, requests } = await behindRelay();
    relay.throttle({ status: 403, match: '/events' });
    await create(deployment(namespace, 'web', { ready: 0 }));
    const made = await create(webPod());
    open(untild, 'rollout', web());
    await eventually(() => requests('/events').length > 0);
    await setPod(made, { waiting: NO_IMAGE });
    await showing(untild, /manifest unknown/);
    expect(requests('/events')).toHaveLength(1);
    expect((await untild.get('/v1/waits')).body.clusters).toMatchObject([{ state: 'watching' }]);
  });

  it('does not call a part of all unreachable while its first read is under way', async () => {
    const { relay, untild } = await behindRelay();
    relay.delay(120_000, '/nodes');
    await create(job(namespace, 'broken', { state: 'failed' }));
    const checks = [
      { check: 'node-ready', name: 'far' },
      { check: 'job', namespace },
    ];
    const { status, body, text } = await untild.wait('all', { checks });
    expect([status, body.results[0].reason]).toEqual([424, 'NotReadYet']);
    expect(text).not.toContain('Unreachable');
  });

  it('goes on following after its watches break, and has that cause in its reply when the last look-ups are slow', async () => {
    const { relay, untild } = await behindRelay();
    await create(deployment(namespace, 'web', { ready: 0 }));
    const made = await create(webPod());
    const reply = untild.wait('rollout', web());
    await showing(untild, /ContainerCreating/);
    relay.cut();
    await setPod(made, { waiting: NO_IMAGE });
    await showing(untild, /manifest unknown/);
    relay.delay(120_000, '/pods');
    const conditions = [condition('Progressing', false, { reason: 'ProgressDeadlineExceeded' })];
    await lab.cluster.setStatus(deployment(namespace, 'web'), { conditions });
    expect(await reply).toMatchObject({ status: 424, body: { msg: expect.stringContaining('manifest unknown') } });
  });
});
