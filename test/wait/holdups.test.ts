import { afterEach, beforeEach, describe, expect, it, vi } from 'vitest';
import { withClauses } from '../../src/checks/blocker.js';
import { whyNotReady } from '../../src/checks/objects/pod-status.js';
import { failed, PASS, pending, unknown } from '../../src/checks/result.js';
import { resultOf, Tally } from '../../src/checks/set/tally.js';
import { NOT_READ_YET, UnavailableError } from '../../src/util/errors.js';
import { unknownResult } from '../../src/wait/part.js';
import { Progress } from '../../src/wait/progress.js';
import { toAnswer } from '../../src/wait/reply.js';

const pods = (results) =>
  resultOf(
    'pods ready',
    Object.entries(results).map(([name, result]) => ({ ref: { kind: 'Pod', name }, result })),
  );
const app = (status) => whyNotReady({ status: { containerStatuses: [{ name: 'app', image: 'app:1', ...status }] } });
const SLOW = app({ state: { waiting: { reason: 'ContainerCreating' } } });
const NO_IMAGE = app({ state: { waiting: { reason: 'ErrImagePull', message: 'not found' } } });
const BACK_OFF = app({ state: { waiting: { reason: 'ImagePullBackOff' } } });
const exit = (exitCode) => ({ terminated: { reason: 'Error', exitCode } });
const exited = (code) => app({ restartCount: 1, state: exit(code) });
const crashing = (code) => app({ state: { waiting: { reason: 'CrashLoopBackOff' } }, lastState: exit(code) });
const OUTAGE = unknownResult(new UnavailableError('connection refused'));

/** One set over time. Each of its results is made only when it is played. */
function changingPods() {
  const tally = new Tally();
  const details = () => ({ matched: tally.passing().map(({ member, since }) => ({ ref: member.ref, since })) });
  return (results) => () => {
    for (const [name, result] of Object.entries(results)) tally.set(name, { ref: { kind: 'Pod', name }, result });
    return { ...tally.result('pods ready'), details };
  };
}

function open(check = 'pods') {
  const clock = { arrivedAt: performance.now(), stableMs: 0 };
  const told = [];
  const progress = new Progress(check, clock, { onLine: ({ msg }) => told.push(msg) });
  async function reply() {
    const { result } = progress;
    const reportOf = (result) => ({
      check: 'pods',
      result,
      ...result.details?.(),
      children: result.parts?.map((part) => reportOf(part.result)),
    });
    const ending = { state: result.state, report: reportOf(result), elapsedMs: performance.now() - clock.arrivedAt };
    return (await toAnswer(ending, { clock }, progress.holdups)).reply;
  }
  return { progress, told, reply };
}

/** Shows each result to the waits for its number of seconds. */
function play(waits, ...steps) {
  for (const [result, seconds = 0] of steps) {
    for (const { progress } of [waits].flat()) progress.update(typeof result === 'function' ? result() : result);
    vi.advanceTimersByTime(seconds * 1000);
  }
}

const heldBy = ({ held_by }) => held_by.map(({ name, reason, seconds }) => `${name} ${reason} ${seconds}`);

describe('where the time went', () => {
  beforeEach(() => void vi.useFakeTimers({ toFake: ['performance'] }));
  afterEach(() => void vi.useRealTimers());

  it('is counted without the details of a reply, which go over every object', () => {
    const details = vi.fn();
    play(open(), [{ ...pods({ a: SLOW, b: PASS }), details }]);
    expect(details).not.toHaveBeenCalled();
  });

  it('is counted for each object and cause, and a slow pass tells the longest', async () => {
    const [wait, pods] = [open(), changingPods()];
    play(
      wait,
      [pods({ a: SLOW, b: SLOW, c: PASS }), 3],
      [pods({ a: NO_IMAGE, b: PASS, c: PASS }), 10],
      [pods({ a: BACK_OFF, b: SLOW, c: PASS }), 20],
      [pods({ a: NO_IMAGE, b: PASS, c: PASS, d: PASS }), 10],
      [pods({ a: PASS, b: PASS, c: PASS, d: PASS })],
    );
    const reply = await wait.reply();
    expect(heldBy(reply)).toEqual(['a ImagePullBackOff 40', 'b ContainerCreating 23', 'a ContainerCreating 3']);
    expect(reply.matched.map(({ after }) => after)).toEqual([43, 33, 0, 33]);
    expect(reply.msg).toBe(
      `4 of 4 pods ready after 43s; held longest (40s) by a: ImagePullBackOff: ${BACK_OFF.message}`,
    );
  });

  it('is not kept for a wait that passes at once, nor told by a quick pass', async () => {
    const [atOnce, quick] = [open(), open()];
    play(atOnce, [pods({ a: PASS })]);
    expect(atOnce.progress.holdups).toBeUndefined();
    expect(await atOnce.reply()).toMatchObject({ held_by: [], matched: [{ after: 0 }] });
    play(quick, [pods({ a: SLOW }), 10], [pods({ a: PASS })]);
    expect((await quick.reply()).msg).toBe('1 of 1 pods ready after 10s');
  });

  it('goes to the check itself in an outage, and while too few objects match', async () => {
    const wait = open();
    const slow = pods({ a: SLOW });
    play(wait, [pods({}), 2], [slow, 3], [OUTAGE, 30], [slow, 4]);
    expect(heldBy(await wait.reply())).toEqual(['pods Unreachable 30', 'a ContainerCreating 7', 'pods TooFew 2']);
  });

  it('stays with a blocker whose cause is looked up in steps', async () => {
    const wait = open();
    const plain = pods({ a: pending('Unavailable', '0 of 1 are available.') });
    play(wait, [plain, 1]);
    for (const found of [['pod a is waiting'], ['pod a is waiting', 'no volume']]) {
      play(wait, [{ ...plain, blockers: [withClauses(plain.blockers[0], found, { cause: found.join('; ') })] }, 1]);
    }
    const message = '0 of 1 are available; pod a is waiting; no volume';
    expect((await wait.reply()).held_by).toMatchObject([{ message, seconds: 3 }]);
  });

  it('goes by what a blocker is, however its message is worded', async () => {
    const wait = open();
    const reworded = (result, message) => pods({ a: { ...result, message } });
    play(wait, [reworded(crashing(1), 'one thing'), 2], [reworded(exited(1), 'another'), 3]);
    play(wait, [reworded(exited(2), 'another'), 1]);
    expect(heldBy(await wait.reply())).toEqual(['a CrashLoopBackOff 5', 'a Error 1']);
  });

  it('counts from its own start for a wait that joins another', async () => {
    const slow = pods({ a: SLOW, b: PASS });
    const first = open();
    play(first, [slow, 20]);
    const second = open();
    play([first, second], [slow, 5], [pods({ a: NO_IMAGE, b: PASS }), 1]);
    expect(heldBy(await first.reply())).toEqual(['a ContainerCreating 25', 'a ErrImagePull 1']);
    expect(heldBy(await second.reply())).toEqual(['a ContainerCreating 5', 'a ErrImagePull 1']);
  });

  it('is told for each part of all, and once for what held two of them', async () => {
    const wait = open();
    const all = (...results) => ({
      ...results[0],
      blockers: [],
      parts: results.map((result) => ({ check: 'pods', result })),
    });
    play(wait, [all(pods({ a: SLOW }), pods({ a: SLOW, b: SLOW })), 2]);
    play(wait, [all(pods({ a: SLOW }), pods({ b: PASS })), 3]);
    const reply = await wait.reply();
    expect(heldBy(reply)).toEqual(['a ContainerCreating 5', 'b ContainerCreating 2']);
    expect(reply.results[1]).toMatchObject({ matched: [{ after: 2 }], held_by: [{ seconds: 2 }, { seconds: 2 }] });
  });

  it('does not go to a part of any while another part holds, or may hold', async () => {
    const wait = open('any');
    const dead = pods({ dead: SLOW });
    const any = (other) => ({ ...other, parts: [other, dead].map((result) => ({ check: 'pods', result })) });
    play(wait, [any({ ...unknownResult(NOT_READ_YET), unread: true }), 0.1], [any(pods({ a: PASS })), 15]);
    expect(await wait.reply()).toMatchObject({ held_by: [], msg: expect.not.stringContaining('held longest') });
    play(wait, [any(pods({ a: SLOW })), 2], [any(pods({ a: PASS })), 15]);
    expect(heldBy(await wait.reply())).toEqual(['a ContainerCreating 2', 'dead ContainerCreating 2']);
  });

  it('is not told of a moment in a long stable_for, and does not list a first read that was quick', async () => {
    const wait = open();
    play(wait, [pods({ a: unknown('NotReadYet', '') }), 0.1], [pods({ a: SLOW }), 0.2], [pods({ a: PASS }), 15]);
    const reply = await wait.reply();
    expect([reply.msg, heldBy(reply)]).toEqual(['1 of 1 pods ready after 15s', ['a ContainerCreating 0.2']]);
  });

  it('does not go to the failure that ended the wait', async () => {
    const wait = open();
    const { loop } = exited(3);
    play(wait, [pods({ a: { ...pending('NotComplete', '1 pods active'), loop } }), 16]);
    play(wait, [pods({ a: { ...failed('BackoffLimitExceeded', 'it gave up'), loop } })]);
    expect(heldBy(await wait.reply())).toEqual(['a NotComplete 16', 'a BackoffLimitExceeded 0']);
  });

  it("goes to a Job's run, and not to the exit that ends it", async () => {
    const wait = open();
    const [running, over] = ['1 pods active', '0 pods active'].map((text) => pods({ a: pending('NotComplete', text) }));
    const { message, loop } = exited(3);
    const explained = withClauses(over.blockers[0], [message], { cause: message, loop, isBroken: true });
    play(wait, [running, 16], [over, 0.25], [{ ...over, blockers: [explained] }, 1], [pods({ a: PASS })]);
    expect((await wait.reply()).held_by).toMatchObject([
      { message: '1 pods active', seconds: 16.25 },
      { cause: message, seconds: 1 },
    ]);
  });

  it('tells the turns of a failing pull in brief, until its error changes', () => {
    const briefs = [];
    const progress = new Progress('pods', { arrivedAt: 0, stableMs: 0 }, { onLine: ({ brief }) => briefs.push(brief) });
    const pull = (reason, message) => [pods({ a: app({ state: { waiting: { reason, message } } }) })];
    play({ progress }, pull('ErrImagePull', 'EOF'), pull('ImagePullBackOff', 'EOF'), pull('ErrImagePull', 'timed out'));
    expect(briefs).toEqual([undefined, '0 of 1 pods ready: a: as before', undefined]);
  });

  it('does not go to an error that only the last look has found', () => {
    const wait = open();
    const plain = pods({ a: pending('PodsUnavailable', '0 of 1') });
    const withPod = ({ message, loop }) => [
      withClauses(plain.blockers[0], [message], { cause: message, loop, isBroken: Boolean(loop) }),
    ];
    play(wait, [{ ...plain, blockers: withPod(SLOW) }, 30]);
    expect(wait.progress.holdups.list(performance.now(), withPod(NO_IMAGE))).toMatchObject([{ cause: SLOW.message }]);
  });

  it('keeps a long stall through any number of quick changes, and marks the gaps', async () => {
    const wait = open();
    play(wait, [pods({}), 1], [pods({ stall: SLOW }), 20]);
    for (let index = 0; index < 500; index++) play(wait, [pods({ [`p${index}`]: SLOW }), 0.5]);
    const { timeline, holdups } = wait.progress;
    expect(timeline).toHaveLength(21);
    expect(timeline[1]).toMatchObject({ at: 1, msg: expect.stringContaining('stall'), left_out: { at: 21 } });
    expect(timeline.at(-1).msg).toContain('p499');
    expect(timeline.reduce((sum, { left_out }) => sum + 1 + (left_out?.count ?? 0), 0)).toBe(502);
    expect(holdups.ended.length).toBeLessThan(20);
    const longest = heldBy(await wait.reply());
    expect([longest.length, longest[0]]).toEqual([5, 'stall ContainerCreating 20']);
  });

  it('takes the turns of a crash loop as one state, until its exit code changes', async () => {
    const wait = open();
    for (let turn = 0; turn < 5; turn++) play(wait, [pods({ a: crashing(1) }), 4], [pods({ a: exited(1) }), 1]);
    expect([wait.told.length, wait.progress.timeline.length]).toEqual([1, 1]);
    play(wait, [pods({ a: { ...crashing(1), log: ['oh no'] } })], [pods({ a: { ...exited(1), log: ['oh no!'] } })]);
    expect(wait.told.slice(1)).toEqual([expect.stringContaining('oh no')]);
    play(wait, [pods({ a: exited(137) }), 2]);
    const reply = await wait.reply();
    expect(heldBy(reply)).toEqual(['a CrashLoopBackOff 25', 'a Error 2']);
    expect(JSON.stringify(reply.held_by)).not.toContain('oh no');
    expect(wait.progress.timeline).toHaveLength(2);
  });
});
