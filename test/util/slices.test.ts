import { afterEach, beforeEach, expect, it, vi } from 'vitest';

// The clock moves only when a task says so, and the event loop turns only when a test does.
const clock = vi.hoisted(() => ({ ms: 0 }));
vi.mock('../../src/util/async.js', () => ({ now: () => clock.ms }));

const realImmediate = setImmediate;
let slices, ran, immediates;

beforeEach(async () => {
  vi.resetModules();
  slices = await import('../../src/util/slices.js');
  [ran, immediates] = [[], []];
  vi.stubGlobal('setImmediate', (callback) => immediates.push(callback));
});
afterEach(() => vi.unstubAllGlobals());

function task(name, ms = 0) {
  return () => {
    ran.push(name);
    clock.ms += ms;
  };
}

/** Turns the event loop once. Gives the tasks that ran in that turn. */
async function turn() {
  ran = [];
  for (const callback of immediates.splice(0)) callback();
  await new Promise((resolve) => realImmediate(resolve));
  return ran;
}

/** Leaves a turn with no time, in which background work is not overdue. */
async function beBusy() {
  slices.scheduleInBackground(task('earlier', 5));
  await turn();
}

it('runs tasks at once until the slice is used up, and the rest in order, a slice in each turn', async () => {
  for (const name of 'abcde') slices.schedule(task(name, 3));
  expect(ran).toEqual(['a', 'b']);
  expect(slices.hasTime()).toBe(false);
  expect([await turn(), await turn(), await turn()]).toEqual([['c', 'd'], ['e'], []]);
  expect(immediates).toEqual([]);
});

it('lets no new task overtake one that is queued', async () => {
  await beBusy();
  slices.schedule(() => slices.schedule(task('new')));
  slices.schedule(task('queued'));
  expect(await turn()).toEqual(['queued', 'new']);
});

it('does not queue a task twice', async () => {
  await beBusy();
  const once = task('once');
  slices.schedule(once);
  slices.schedule(once);
  expect(await turn()).toEqual(['once']);
});

it('runs background work in a later turn, though this one has time', async () => {
  void slices.backgroundTurn().then(task('background'));
  await Promise.resolve();
  expect(ran).toEqual([]);
  expect(await turn()).toEqual(['background']);
});

it('puts urgent work ahead of background work', async () => {
  await beBusy();
  slices.scheduleInBackground(task('background'));
  slices.schedule(task('urgent'));
  expect(await turn()).toEqual(['urgent', 'background']);
});

it("counts what a task's promises go on to do toward the slice", async () => {
  for (const name of 'ab') {
    void slices
      .backgroundTurn()
      .then(() => Promise.resolve())
      .then(task(name, 5));
  }
  expect([await turn(), await turn()]).toEqual([['a'], ['b']]);
});

it('holds back only background work for a new connection, and for one turn', async () => {
  await beBusy();
  slices.scheduleInBackground(task('background'));
  slices.schedule(task('urgent'));
  slices.giveWayToConnections();
  expect([await turn(), await turn()]).toEqual([['urgent'], ['background']]);
});

it.each([
  ['connections', () => (slices.giveWayToConnections(), (clock.ms += 5))],
  ['urgent work', () => slices.schedule(task('urgent', 5))],
])('puts background work off for 50 ms at most under endless %s', async (_, press) => {
  await beBusy();
  const lastRan = clock.ms - 5;
  let waited;
  slices.scheduleInBackground(() => (waited = clock.ms - lastRan));
  for (let turns = 0; turns < 20; turns += 1) {
    press();
    await turn();
  }
  expect(waited).toBe(50);
});
