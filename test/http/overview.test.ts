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

const heldFor = (seconds) => ({ held_by: [{ name: 'a', reason: 'Pulling', message: 'app:v2', seconds }] });
const marks = ({ groups: [{ causes }] }) => causes.map(({ count, standsOut }) => [count, standsOut]);
const ONE_MARKED = [
  [1, true],
  [299, false],
];

function board() {
  const list = new WaitList();
  let id = 0;
  function open(params, result, { startedAt = Date.now(), confidential = false } = {}) {
    const clock = { arrivedAt: performance.now(), stableMs: 0, limitMs: 1000 };
    const progress = new Progress('node-ready', clock, {});
    progress.update(result);
    const request = { label: labelOf({ check: 'node-ready', params }), clock, confidential };
    const wait = { id: ++id, request, startedAt, progress };
    list.add(wait);
    return wait;
  }
  function ended(title, from, elapsed, more) {
    const wait = open({ title }, blockedBy('a', 'slow'), { startedAt: from * 1000 });
    const reply = { ok: true, outcome: 'satisfied', elapsed, msg: '', blockers: [], held_by: [], ...more };
    vi.setSystemTime(Math.round((from + elapsed) * 1000));
    list.end(wait, { reply, publicMsg: '' });
    vi.useRealTimers();
  }
  return { list, open, ended };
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

  const minutesAgo = (minutes) => new Date(Date.now() - minutes * 60_000).toISOString().replace(/\.\d+/, '');
  it.each([
    ['a port beside its own address', (host, isOdd) => `dial tcp 10.0.0.${host}:${isOdd ? 8443 : 6443}: refused`],
    ['a count beside its own name', (host, isOdd) => `disks of host-${host}=${isOdd ? 0 : 4}`],
    ['how long it has pulled', (host, isOdd) => `pulling app:v2 for ${isOdd ? '29m' : `${50 + (host % 20)}s`}`],
    ['when it began to pull', (_host, isOdd) => `pulling app:v2 since ${minutesAgo(isOdd ? 29 : 1)}; wait`],
  ])('lists first, and marks, the one of 300 hosts that differs by %s', (_title, messageOf) => {
    const { list, open } = board();
    for (let host = 0; host < 300; host++)
      open({ name: `host-${host}` }, blockedBy('a', messageOf(host, host === 250)));
    const section = list.overview('', true).open;
    expect(marks(section)).toEqual(ONE_MARKED);
    expect(section.groups[0].causes[0].waits[0].subject).toBe('name=host-250');
  });

  it('sets apart each of several hosts that have an exit code of their own', () => {
    const { list, open } = board();
    for (let host = 0; host < 300; host++) open({}, blockedBy('a', `last exit ${host < 6 ? 130 + host : 1}`));
    expect(marks(list.overview('', true).open)).toEqual([...Array(6).fill([1, true]), [294, false]]);
  });

  it('sets apart a host that has found fewer objects', () => {
    const { list, open } = board();
    for (let host = 0; host < 300; host++) {
      open(
        {},
        { ...blockedBy('a', ''), blockers: [], reason: 'TooFew', message: `only ${host === 250 ? 1 : 4} match` },
      );
    }
    expect(marks(list.overview('', true).open)).toEqual(ONE_MARKED);
  });

  it('marks the pass that took far longer than the rest, and says by how much', () => {
    const { list, ended } = board();
    for (let host = 0; host < 300; host++) {
      const seconds = host === 250 ? 29 * 60 : 60;
      ended(`Pull host-${host}`, 0, seconds, heldFor(seconds));
    }
    const { recent } = list.overview('', true);
    expect(marks(recent)).toEqual(ONE_MARKED);
    expect(recent.groups[0].causes[0]).toMatchObject({
      slow: { seconds: 29 * 60, usual: 60 },
      waits: [{ title: 'Pull host-250' }],
    });
  });

  it('marks neither the one pass that nothing held, nor one that took a few seconds more', () => {
    const { list, ended } = board();
    for (const [host, seconds] of [0.1, 2, 2, 2, 2, 9].entries())
      ended(`Pull host-${host}`, 0, seconds, heldFor(seconds));
    expect(marks(list.overview('', true).recent)).toEqual([
      [1, false],
      [5, false],
    ]);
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

  it.each([
    ['v1.22', 'v1.23', 2],
    ['1.22.0-rc.1', '1.22.0-rc.2', 2],
    ['v1', 'v2', 2],
    ['istio-1.22', 'istio-1.23', 2],
    ['pilot:22', 'pilot:23', 2],
    ['base.yaml', 'gateway.yaml', 2],
    ['10.0.0.1', '10.0.0.2', 1],
    ['fd00::1', 'fd00::2', 1],
    ['ip-10-0-0-1.ec2.internal', 'db.example.com', 1],
    ['dev1', 'kube_node_2', 1],
  ])('charts titles that end in %s and %s as %i bars', (one, other, count) => {
    const { list, ended } = board();
    for (const word of [one, other]) ended(`Install Istio ${word}`, 0, 5);
    expect(list.overview('', true).chart.bars).toHaveLength(count);
  });

  it('finds every wait that did not pass by "failed", and every pass by "passed"', () => {
    const { list, ended } = board();
    for (const outcome of ['timeout', 'unknown', 'error', 'failed']) ended('Step', 0, 1, { ok: false, outcome });
    ended('Step', 0, 1);
    const found = (filter) => ['failed', 'recent'].map((name) => list.overview(filter, true)[name].matching);
    expect(['failed', 'timeout', 'passed'].map(found)).toEqual([
      [4, 0],
      [1, 0],
      [0, 1],
    ]);
  });

  it('finds a wait by what its card shows this viewer', () => {
    const { list, open, ended } = board();
    const items = [...'abcdef'].map((name) => ({
      ref: { kind: 'Pod', name: `pod-${name}` },
      result: pending('Slow', 'slow'),
    }));
    items[5].result = { ...pending('OOMKilled', 'too big'), log: ['last words'] };
    open({}, resultOf('pods ready', items));
    ended('Done', 0, 1);
    const found = (filter, trusted = true) =>
      ['open', 'recent'].filter((name) => list.overview(filter, trusted)[name].matching);
    expect(
      ['oomkilled', 'pod-f big', 'words', 'waiting', 'satisfied', 'absent'].map((filter) => found(filter).join()),
    ).toEqual(['open', 'open', 'open', 'open', 'recent', '']);
    expect(found('words', false)).toEqual([]);
  });

  it('counts in a bar only the time in which one of its waits was open', () => {
    const { list, ended } = board();
    for (let host = 0; host < 30; host++) ended(`Join host-${host}`, 2 * host, host === 12 ? 1.5 : 0.01);
    ended('Pull host-1', 100, 4);
    ended('Pull host-2', 101, 1);
    ended('Pull host-3', 103, 3);
    const { bars } = list.overview('', true).chart;
    expect(bars.map(({ count, seconds }) => [count, seconds])).toEqual([
      [12, 0.12],
      [1, 1.5],
      [17, 0.17],
      [3, 6],
    ]);
  });

  it('charts similar waits that ran together as one bar, skips long pauses, and keeps a slow step among many', () => {
    const { list, ended } = board();
    ended('Install', 1000, 40);
    for (let index = 0; index < 1200; index++) ended(`Join host-${index}`, 1040, 5 + index / 1200);
    ended('Install', 90_000, 10);
    const { seconds, bars } = list.overview('', true).chart;
    expect(bars.map(({ title, count, at, seconds }) => [title, count, Math.round(at), Math.round(seconds)])).toEqual([
      ['Install', 1, 0, 40],
      ['Join', 998, 40, 6],
      ['Install', 1, 46, 10],
    ]);
    expect([Math.round(seconds), bars[1].worst.title]).toEqual([56, 'Join host-1199']);
  });
});
