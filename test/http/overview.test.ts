import { describe, expect, it, vi } from 'vitest';
import { WaitList } from '../../src/board/wait-list.js';
import { pending } from '../../src/checks/result.js';
import { resultOf } from '../../src/checks/set/tally.js';
import { labelOf } from '../../src/wait/label.js';
import { Progress } from '../../src/wait/progress.js';

const blockedBy = (name, message, more) =>
  resultOf('nodes ready', [{ ref: { kind: 'Node', name }, result: { ...pending('NotReady', message), ...more } }]);
const all = (...results) => ({
  ...results[0],
  blockers: [],
  culprit: 0,
  parts: results.map((result) => ({ check: 'node-ready', result })),
});

function board() {
  const list = new WaitList();
  let id = 0;
  function open(params, result, { startedAt = 0, confidential = false } = {}) {
    const clock = { arrivedAt: performance.now(), stableMs: 0, limitMs: 1000 };
    const progress = new Progress('node-ready', clock, {});
    progress.update(result);
    const request = { label: labelOf({ check: 'node-ready', params }), clock, confidential };
    const wait = { id: ++id, request, startedAt, progress };
    list.add(wait);
    return wait;
  }
  function passed(title, from, elapsed) {
    const wait = open({ title }, blockedBy('a', 'slow'), { startedAt: from * 1000 });
    const reply = { ok: true, outcome: 'satisfied', elapsed, msg: '', blockers: [], held_by: [] };
    vi.setSystemTime((from + elapsed) * 1000);
    list.end(wait, { reply, publicMsg: '' });
    vi.useRealTimers();
  }
  return { list, open, passed };
}

describe('the overview', () => {
  const LONG = 'the same words '.repeat(20);
  it.each([
    ['a second condition', 'no network', 'no network; DiskPressure'],
    ['its exit code', 'container app: last exit 1 (Error)', 'container app: last exit 127 (Error)'],
    ['a status', 'cannot pull app:v2: 429 from the registry', 'cannot pull app:v2: 403 from the registry'],
    ['the end of a long message', `${LONG}timeout`, `${LONG}refused`],
  ])('sets apart the one of 300 hosts that differs by %s', (_title, usual, odd) => {
    const { list, open } = board();
    for (let index = 0; index < 300; index++) {
      const [name, message] = [`host-${index}`, index === 250 ? odd : usual];
      open({ name }, blockedBy(name, `on ${name} for ${index % 2}m, port 6443: ${message}`));
    }
    const [{ causes }] = list.overview('', true).open.groups;
    expect(causes.map(({ count, cause }) => [count, cause.split('port 6443: ')[1]])).toEqual([
      [1, odd],
      [299, usual],
    ]);
    expect(causes[1].cause).toMatch(/^NotReady: on … for … port/);
  });

  it('sets apart a host that differs in the second part of all', () => {
    const { list, open } = board();
    for (let index = 0; index < 20; index++)
      open({}, all(blockedBy('a', 'booting'), blockedBy('b', index === 7 ? 'full' : 'slow')));
    const [{ causes }] = list.overview('', true).open.groups;
    expect(causes.map(({ count, cause }) => `${count} ${cause}`)).toEqual([
      '1 NotReady: booting · NotReady: full',
      '19 NotReady: booting · NotReady: slow',
    ]);
  });

  it.each([
    [
      'hosts that choose their node by its label',
      (word) => ({ selector: `kubernetes.io/hostname=${word}`, title: `Join ${word}` }),
      1,
    ],
    ['hosts named in the title', (word) => ({ name: word, title: `Join ${word}` }), 1],
    ['hosts that ask the same', (word) => ({ name: 'master', title: `Join ${word}-1` }), 1],
    ['tasks with different titles', (word) => ({ name: 'master', title: `Wait for ${word}` }), 4],
    ['other selectors', (word) => ({ selector: `zone=${word}` }), 4],
  ])('counts the groups of %s', (_title, paramsOf, groups) => {
    const { list, open } = board();
    for (const word of ['ash', 'elm', 'fir', 'oak']) open(paramsOf(word), blockedBy(word, 'slow'));
    expect(list.overview('', true).open.groups).toHaveLength(groups);
  });

  it('finds a wait by what its card shows this viewer', () => {
    const { list, open, passed } = board();
    const items = [...'abcdef'].map((name) => ({
      ref: { kind: 'Pod', name: `pod-${name}` },
      result: pending('Slow', 'slow'),
    }));
    items[5].result = { ...pending('OOMKilled', 'too big'), log: ['last words'] };
    open({}, resultOf('pods ready', items));
    passed('Done', 0, 1);
    const found = (filter, trusted = true) =>
      ['open', 'recent'].filter((name) => list.overview(filter, trusted)[name].matching);
    expect(
      ['oomkilled', 'pod-f big', 'words', 'waiting', 'satisfied', 'absent'].map((filter) => found(filter).join()),
    ).toEqual(['open', 'open', 'open', 'open', 'recent', '']);
    expect(found('words', false)).toEqual([]);
  });

  it('charts like waits that ran together as one bar, skips long pauses, and keeps a slow step among many', () => {
    const { list, passed } = board();
    passed('Install', 1000, 40);
    for (let index = 0; index < 1200; index++) passed(`Join host-${index}`, 1040, 5 + index / 1200);
    passed('Install', 90_000, 10);
    const { seconds, bars } = list.overview('', true).chart;
    expect(bars.map(({ title, count, at, seconds }) => [title, count, Math.round(at), Math.round(seconds)])).toEqual([
      ['Install', 1, 0, 40],
      ['Join', 998, 40, 6],
      ['Install', 1, 46, 10],
    ]);
    expect([Math.round(seconds), bars[1].worst.title]).toEqual([56, 'Join host-1199']);
  });
});
