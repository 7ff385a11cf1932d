import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { toBlocker } from '../../src/checks/blocker.js';
import { pending } from '../../src/checks/result.js';
import { lastLines } from '../../src/explain/lookup/logs.js';
import { summarize } from '../../src/explain/summary.js';
import { toEnded, toListing } from '../../src/board/listed.js';
import { toSection } from '../../src/board/overview.js';
import { Progress } from '../../src/wait/progress.js';
import { toText } from '../../src/wait/reply.js';

const blocker = (name, fields) => ({ kind: 'Pod', name, reason: 'Broken', message: 'it is broken', ...fields });

const result = (...blockers) => ({
  state: 'pending',
  reason: blockers[0].reason,
  headline: `0 of ${blockers.length} pods ready`,
  blockers,
  blocked: blockers.length,
});

const all = (parts) => ({
  state: 'pending',
  headline: `0 of ${parts.length} checks hold`,
  blockers: [],
  blocked: 0,
  parts: parts.map(([check, part]) => ({ check, result: part })),
  culprit: 0,
});

const words = (count) => 'some word '.repeat(count / 2).trim();

describe('a message that fits', () => {
  it('says everything while there is room', () => {
    const first = blocker('a', { cause: 'broken', hint: 'Mend it.', log: ['starting', 'no database'] });
    expect(summarize(result(first, blocker('b')), { after: ' after 2s', withLog: true })).toBe(
      '0 of 2 pods ready after 2s: a: Broken: it is broken; last log line: "no database" (also b: Broken). Hint: Mend it.',
    );
  });

  it('quotes no log unless it is asked to', () => {
    expect(summarize(result(blocker('a', { log: ['password'] })), {})).not.toContain('password');
  });

  it('keeps the root cause alone when the whole message is too long', () => {
    const first = blocker('a', { message: `${words(100)}; the disk is full`, cause: 'the disk is full' });
    expect(summarize(result(first), {})).toBe('0 of 1 pods ready: a: Broken: the disk is full');
  });

  it('keeps both ends of a long chain of errors', () => {
    const line = summarize(result(blocker('a', { message: `cannot start: ${words(200)}: disk full` })), {});
    expect(line).toMatch(/^0 of 1 pods ready: a: Broken: cannot start: some .* \.\.\. .*word: disk full$/);
  });

  it('keeps the node that an operator names, and only the start of its chain of reasons', () => {
    const reason = `GuardController_SyncError${'::StaticPods_Error'.repeat(9)}`;
    const message = `GuardControllerDegraded: ${words(50)} on node ip-10-0-1-7.ec2.internal, ${words(50)}: timed out`;
    const operators = ['etcd', 'kube-apiserver'].map((name) => blocker(name, { reason, message }));
    expect(summarize(result(...operators), {})).toMatch(
      /: etcd: GuardController_SyncError::\.\.\.: Guard.* \.\.\. node ip-10-0-1-7\.ec2\.internal \.\.\. .*timed out/,
    );
  });

  it('cuts a digest before it cuts words', () => {
    const message = `${words(20)} image app@sha256:${'ab12'.repeat(16)}: manifest unknown; ${words(40)}`;
    expect(summarize(result(blocker('a', { message })), {})).toContain('app@sha256:ab12ab12ab12...: manifest unknown');
  });

  it('keeps the end of a message that is too long even for a blocker', () => {
    const finding = { ref: { kind: 'Pod', name: 'a' }, result: pending('Broken', `${words(600)}: disk full`) };
    expect(toBlocker(finding).message).toMatch(/^some word.{900,980}: disk full$/);
  });

  it('names the other broken checks, through nested groups, and not those that hold or have not been read', () => {
    const unread = { ...result(blocker('d')), state: 'unknown', unread: true };
    const holds = { ...result(blocker('e')), state: 'satisfied' };
    const nested = all([
      ['job', result(blocker('b'))],
      ['rollout', result(blocker('c'))],
    ]);
    expect(
      summarize(
        all([
          ['pods', result(blocker('a'))],
          ['any', nested],
          ['tcp', unread],
          ['http', holds],
        ]),
        {},
      ),
    ).toBe(
      '0 of 4 checks hold: pods: 0 of 1 pods ready: a: Broken: it is broken (also job b: Broken, rollout c: Broken)',
    );
  });

  it('keeps the count, the root cause, the hint and the other checks, whatever their lengths', () => {
    const name = fc.integer({ min: 1, max: 63 }).map((length) => 'n'.repeat(length));
    const filler = fc
      .tuple(fc.constantFrom('word ', 'x', '🙂'), fc.nat(900))
      .map(([unit, count]) => unit.repeat(count));
    const hint = `${'Do this. '.repeat(13)}Then that.`;
    const property = fc.property(name, filler, filler, fc.array(name, { maxLength: 49 }), (own, chain, log, others) => {
      const first = blocker(own, { message: `${chain}: disk full`, hint, log: [`${log}bye`] });
      const parts = [['pods', result(first, ...others.map((other) => blocker(other)))]];
      parts.push(...others.map((other) => ['job', result(blocker(other))]));
      const line = summarize(all(parts), { after: ' after 300s', withLog: true });
      expect(line.length).toBeLessThanOrEqual(400);
      expect(line.isWellFormed()).toBe(true);
      expect(line).toMatch(/^0 of \d+ checks hold after 300s: pods: .*disk full; last log line: /);
      expect(line.endsWith(`Hint: ${hint}`)).toBe(true);
      expect(line.includes('job')).toBe(others.length > 0);
    });
    fc.assert(property, { seed: 13, numRuns: 300 });
  });
});

describe('format=text', () => {
  const reply = (made, fields) => ({
    outcome: 'timeout',
    msg: summarize(made, { withLog: true }),
    blockers: made.blockers,
    matched: [],
    ...fields,
  });

  it('does not repeat the first blocker, or a hint', () => {
    const made = result(...['a', 'b'].map((name) => blocker(name, { hint: 'Mend it.' })));
    expect(toText(reply(made)).split('\n').slice(1)).toEqual(['  Pod b: Broken: it is broken', '']);
  });

  it('shows each check with its own blockers and their logs', () => {
    const parts = [
      ['pods', result(blocker('a'))],
      ['job', result(blocker('b', { hint: 'Mend it.', log: ['one', 'two'] }))],
    ];
    const results = parts.map(([check, made]) => reply(made, { check }));
    expect(
      toText(reply(all(parts), { results }))
        .split('\n')
        .slice(1, -1),
    ).toEqual([
      '  pods: timeout',
      '  job: timeout',
      '    Pod b: Broken: it is broken',
      '      hint: Mend it.',
      '      | one',
      '      | two',
    ]);
  });
});

describe("the last lines of a container's log", () => {
  it('are 20, with no colours, control characters or empty lines', () => {
    const text = `${'earlier\n'.repeat(30)}\x1b[31mfatal:\x1b[0m\x07 no\tdatabase\u202e\r\n\n`;
    expect(lastLines(text)).toEqual([...Array(19).fill('earlier'), 'fatal: no database']);
  });

  it('are kept from an untrusted viewer, while the wait is open and after', () => {
    const made = result(blocker('a', { log: ['password'] }));
    const progress = new Progress('pods', { arrivedAt: 0, stableMs: 0 }, {});
    progress.update(made);
    const open = {
      id: 1,
      request: { label: { check: 'pods', title: 'pods', subject: '' }, clock: { limitMs: 0 } },
      startedAt: 0,
      progress,
    };
    const reply = { outcome: 'timeout', msg: summarize(made, { withLog: true }), blockers: made.blockers, held_by: [] };
    for (const wait of [open, toEnded(open, { reply, publicMsg: summarize(made, {}), result: made })]) {
      const shows = (trusted) =>
        JSON.stringify([toListing(wait, trusted), toSection('open', 1, [wait], { trusted, more: [] })]).includes(
          'password',
        );
      expect([shows(true), shows(false)]).toEqual([true, false]);
    }
  });

  it('stay under 4 KiB, and keep the last line', () => {
    const lines = lastLines(`${`${'語'.repeat(20_000)}\n`.repeat(20)}the end`);
    expect(Buffer.byteLength(lines.join('\n'))).toBeLessThanOrEqual(4096);
    expect(lines.at(-1)).toBe('the end');
  });
});
