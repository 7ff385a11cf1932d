import { afterEach, beforeEach, expect, it, vi } from 'vitest';
import { pending } from '../../src/checks/result.js';
import { Tally } from '../../src/checks/set/tally.js';
import { LiveCauses } from '../../src/explain/live-causes.js';
import { condition, node } from '../lab/objects.js';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

// Causes are worked out in the background, which needs the real clock.
vi.mock('../../src/util/slices.js', () => ({ scheduleInBackground: (task) => task() }));

/** Eleven cordoned nodes, of which the first ten are followed. `explained` lists the nodes whose causes are looked for. */
function following() {
  const tally = new Tally();
  const onChange = vi.fn();
  const causes = new LiveCauses({ cluster: { latestConnection() {} }, logs: 'off' }, { onChange });
  const explained = new Set();
  function change(name, conditions = []) {
    const { status, ...rest } = node(name);
    const object = {
      ...rest,
      get status() {
        explained.add(name);
        return { conditions: [...status.conditions, ...conditions] };
      },
    };
    const ref = { kind: 'Node', name };
    tally.set(name, { ref, object, result: pending('AnnotationMissing', 'it has no such annotation') });
    causes.onObjectChanged(ref);
  }
  for (const name of 'abcdefghijk') change(name);
  const plain = tally.result('nodes annotated');
  causes.addTo(plain);
  causes.start();
  vi.runAllTimers();
  expect([...explained].join('')).toBe('abcdefghij');
  explained.clear();
  return { change, explained, onChange, first: () => causes.addTo(plain).blockers[0] };
}

it('does nothing for a change to an object whose causes are not followed', () => {
  following().change('k');
  expect(vi.getTimerCount()).toBe(0);
});

it('looks again only at the object that changed, and tells no wait if it finds the same', () => {
  const { change, explained, onChange } = following();
  change('b');
  vi.runAllTimers();
  expect([...explained]).toEqual(['b']);
  expect(onChange).not.toHaveBeenCalled();
});

it('tells the waits once of a new cause', () => {
  const { change, onChange, first } = following();
  for (let time = 0; time < 2; time++) {
    change('a', [condition('DiskPressure', true, { lastTransitionTime: '2026-01-05T07:00:00Z' })]);
    vi.runAllTimers();
  }
  expect(onChange).toHaveBeenCalledOnce();
  expect(first().message).toBe('it has no such annotation; it has DiskPressure');
});

it('keeps apart two objects of one kind and name, as a Service of Knative and its own', () => {
  const tally = new Tally();
  const causes = new LiveCauses({ cluster: {}, logs: 'off' }, { onChange() {} });
  function shown(...messages) {
    const ref = { kind: 'Service', name: 'web' };
    messages.forEach((message, set) => tally.set(`${set}`, { ref, set, result: pending('NotFound', message) }));
    return causes.addTo(tally.result('objects ready')).blockers.map(({ message }) => message);
  }
  shown('a', 'b');
  causes.start();
  vi.runAllTimers();
  expect(shown('a', 'c')).toEqual(['a', 'c']);
});
