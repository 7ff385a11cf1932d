import { afterEach, beforeEach, describe, expect, it, vi } from 'vitest';
import { currentPodEvent } from '../../src/checks/objects/events.js';
import { pending } from '../../src/checks/result.js';
import { StuckClock } from '../../src/stuck/clock.js';
import { readerOf } from '../checks/reader.js';
import { condition, event, pod } from '../lab/objects.js';

const creating = pod('shop', 'web', { node: 'a', phase: 'Pending' });

const failed = (count, message = 'Failed to create pod sandbox') => ({
  reason: 'FailedCreatePodSandBox',
  count,
  message,
});
const changed = (count) => ({ type: 'Normal', reason: 'SandboxChanged', count });
const pulling = { type: 'Normal', reason: 'Pulling' };

describe('a sandbox that keeps failing', () => {
  let clock;
  beforeEach(() => {
    vi.useFakeTimers({ toFake: ['performance'] });
    clock = new StuckClock();
  });
  afterEach(() => vi.useRealTimers());

  /** Shows the clock these events, oldest first, after this many seconds. */
  function after(seconds, events, object = creating) {
    vi.advanceTimersByTime(seconds * 1000);
    const written = events.map((fields, index) => event(object, { at: 1e12 + index * 1000, ...fields }));
    clock.update('web', { object, result: pending('ContainerCreating', '') }, readerOf(written));
  }
  /** For how many seconds the pod has been stuck, if it is. */
  function stuckFor() {
    const error = clock.oldest(0);
    return error && (performance.now() - error.since) / 1000;
  }

  const nine = Array.from({ length: 9 }, (_, index) => failed(1, `sandbox ${index}`));
  const combined = (count) => failed(count, '(combined from similar events): sandbox 10');

  it.each([
    ['one event is counted up', [failed(1)], [failed(2)]],
    ['each failure has its own event', nine.slice(0, 1), nine.slice(0, 2)],
    ['the events are combined', [...nine, combined(1)], [...nine, combined(2)]],
    ['the failed sandbox cannot be removed', [failed(1), changed(1)], [failed(1), changed(2)]],
  ])('is stuck when %s', (_, first, second) => {
    after(0, first);
    after(12, second);
    expect(stuckFor()).toBe(12);
    expect(clock.oldest(0).words).toBe('sandbox creation');
  });

  it.each([
    ['one failure and a slow attempt', [failed(1)], [failed(1)]],
    ['one failure, its removal and a slow attempt', [failed(1)], [failed(1), changed(1)]],
    ['failures from before the wait', [failed(25)], [failed(25)]],
    ['failures that the pod has got past', [failed(1)], [failed(2), pulling]],
    ['events that expire', nine, nine.slice(1)],
  ])('is not stuck after %s', (_, first, second) => {
    after(0, first);
    expect(stuckFor()).toBeUndefined();
    after(5, second);
    expect(stuckFor()).toBeUndefined();
  });

  it('is not stuck while an attempt may be under way, and keeps its time through the spam filter', () => {
    after(0, [failed(24)]);
    after(12, [failed(25)]);
    vi.advanceTimersByTime(11_000);
    expect(stuckFor()).toBeUndefined();
    after(289, [failed(49)]);
    expect(stuckFor()).toBe(312);
  });

  it('is stuck after a reboot too, and the failure is its current event', () => {
    const state = { terminated: { exitCode: 255, reason: 'Unknown' } };
    const rebooted = pod('shop', 'web', {
      node: 'a',
      ready: false,
      conditions: [condition('PodReadyToStartContainers', false)],
      status: { containerStatuses: [{ name: 'main', containerID: 'containerd://1', restartCount: 0, state }] },
    });
    after(0, [pulling, failed(1)], rebooted);
    after(12, [pulling, failed(2)], rebooted);
    expect(stuckFor()).toBe(12);
    expect(currentPodEvent(rebooted, [event(rebooted, failed(2))])).toMatchObject(failed(2));
  });

  it('is not stuck once a container runs, though the spam filter has dropped the events of that', () => {
    after(0, [failed(1)]);
    after(12, [failed(2)], pod('shop', 'web', { node: 'a', ready: false }));
    expect(stuckFor()).toBeUndefined();
  });
});
