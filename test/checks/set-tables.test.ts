import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { PASS, failed, pending, unknown } from '../../src/checks/result.js';
import { ObjectSet } from '../../src/checks/set/set.js';
import { Tally } from '../../src/checks/set/tally.js';
import { KINDS } from '../../src/query/kinds.js';
import { job, node, pod } from '../lab/objects.js';
import { deleting, evaluate, meta } from './support.js';

const up = (name, options) => node(name, options);
const down = (name) => node(name, { ready: false });
const brief = ({ state, reason, passed, total }) => `${state} ${reason} ${passed}/${total}`;

describe('choosing and counting', () => {
  it.each([
    ['an empty set', { registered_only: true }, [], 'pending TooFew 0/1'],
    ['a missing name counts in the total', { name: 'a,b' }, [up('a')], 'pending NotFound 1/2'],
    ['a name given twice', { name: 'a,A' }, [up('a')], 'satisfied Satisfied 1/1'],
    ['min_count short', { min_count: 3 }, [up('a'), up('b')], 'pending TooFew 2/3'],
    ['min_count needs all to pass', { min_count: 1 }, [up('a'), down('b')], 'pending KubeletNotReady 1/2'],
    ['exact_count over', { exact_count: 1 }, [up('a'), up('b')], 'pending TooMany 2/2'],
    ['exact_count counts one being deleted', { exact_count: 1 }, [up('a'), deleting(up('b'))], 'pending TooMany 1/2'],
    ['and it does not pass', { exact_count: 2 }, [up('a'), deleting(up('b'))], 'pending Terminating 1/2'],
    ['exact_count=0 on none', { exact_count: 0 }, [], 'satisfied Satisfied 0/0'],
    ['exact_count=0 on one', { exact_count: 0 }, [up('a')], 'pending TooMany 0/1'],
    [
      'min_passing ignores the rest',
      { min_passing: 1, name: 'a,b,c' },
      [up('a'), down('b')],
      'satisfied Satisfied 1/3',
    ],
    ['min_passing short', { min_passing: 2 }, [up('a'), down('b')], 'pending KubeletNotReady 1/2'],
    ['one being deleted is left out', { min_count: 1 }, [up('a'), deleting(down('b'))], 'satisfied Satisfied 1/1'],
    ['and blocks if named', { name: 'a' }, [deleting(up('a'))], 'pending Terminating 0/1'],
    ['a name that the selector drops', { name: 'a', selector: 'x' }, [up('a')], 'pending NotFound 0/1'],
    [
      'where keeps some',
      { min_count: 1, where: 'self.metadata.name == "a"' },
      [up('a'), down('b')],
      'satisfied Satisfied 1/1',
    ],
    [
      'where that can’t be evaluated',
      { min_count: 1, where: 'self.spec.nope == 1' },
      [up('a')],
      'pending WhereError 0/1',
    ],
  ])('%s', (_title, params, nodes, expected) => expect(brief(evaluate('node-ready', params, nodes))).toBe(expected));

  it('fails on one failed object, unless under min_passing', () => {
    const jobs = [job('x', 'a'), job('x', 'b', { state: 'failed' })];
    expect(brief(evaluate('job', {}, jobs))).toBe('failed BackoffLimitExceeded 1/2');
    expect(brief(evaluate('job', { min_passing: 1 }, jobs))).toBe('satisfied Satisfied 1/2');
    expect(brief(evaluate('job', { min_passing: 2 }, jobs))).toBe('pending BackoffLimitExceeded 1/2');
  });

  it('lists failed ones first, then by name, 100 at most, with whole counts', () => {
    const many = (prefix, state) => Array.from({ length: 150 }, (_, i) => job('x', `${prefix}${999 - i}`, { state }));
    const result = evaluate('job', {}, [
      ...many('a', 'running'),
      job('x', 'z', { state: 'failed' }),
      ...many('b', 'complete'),
    ]);
    expect(result).toMatchObject({ passed: 150, total: 301, blocked: 151 });
    expect(result.blockers.slice(0, 3).map(({ name }) => name)).toEqual(['z', 'a850', 'a851']);
    expect([result.blockers.length, result.matched.length, result.matched[0].name]).toEqual([100, 100, 'b850']);
  });

  it.each([
    [{ min_count: 1, min_passing: 1 }, /min_passing: cannot be given with min_count/],
    [{ name: 'a,b', min_passing: 3 }, /min_passing: 3 can never hold of 2 names/],
    [{ min_count: 0 }, /min_count/],
    [{ name: 'a', fields: { owner: '.metadata.managedFields' } }, /fields: metadata.managedFields is dropped/],
  ])('refuses %j', (params, message) => expect(() => evaluate('node-ready', params, [])).toThrow(message));

  it('gives the same result after any history as on its last state alone', () => {
    const choices = [PASS, pending('P', 'p'), pending('Q', 'q'), failed('F', 'f'), unknown('U', 'u'), undefined];
    const step = fc.tuple(fc.constantFrom(...'abcde'), fc.constantFrom(...choices));
    const need = fc.record({
      mode: fc.constantFrom('min_count', 'exact_count', 'min_passing'),
      count: fc.integer({ min: 1, max: 4 }),
    });
    const after = (steps, wanted) => {
      const tally = new Tally([wanted]);
      const choice = { query: { names: ['a', 'b'] }, need: wanted };
      const set = new ObjectSet({ kind: KINDS.node }, choice, tally, 0);
      const kind = { isServed: true, resources: [KINDS.node] };
      set.update(kind, new Map());
      for (const [name, result] of steps) set.update(kind, new Map([[name, result && { ref: { name }, result }]]));
      return tally.result('things');
    };
    const property = fc.property(fc.array(step, { maxLength: 40 }), need, (steps, wanted) => {
      expect(after(steps, wanted)).toEqual(after(new Map(steps), wanted));
    });
    fc.assert(property, { seed: 4, numRuns: 500 });
  });
});

describe('marks', () => {
  const web = (name, uid, options) => meta(pod('x', name, options), { uid });
  const before = [web('a', '1'), web('b', '2')];
  const { mark } = evaluate('pods', { mark: true }, before);
  const since = (key, pods, params) => evaluate('pods', { [key]: mark, ...params }, pods);

  it.each([
    ['nothing changed', before, 'pending NotRestarted', 'satisfied Satisfied'],
    ['one restarted', [web('a', '1', { restarts: 1 }), before[1]], 'pending NotRestarted', 'failed Restarted'],
    [
      'one restarted, one replaced',
      [web('a', '1', { restarts: 1 }), web('b', '3')],
      'satisfied Satisfied',
      'failed Restarted',
    ],
    ['replaced under new names', [web('c', '3')], 'satisfied Satisfied', 'failed Restarted'],
    [
      'replaced, the old one still terminating',
      [deleting(before[0]), web('c', '3')],
      'pending Terminating',
      'failed Restarted',
    ],
    ['replaced and not ready', [web('c', '3', { ready: false })], 'pending NotReady', 'failed Restarted'],
    ['all gone', [], 'pending TooFew', 'failed Restarted'],
    ['one more joined', [...before, web('c', '3')], 'pending NotRestarted', 'satisfied Satisfied'],
  ])('%s', (_title, pods, renewed, same) => {
    const results = ['restarted_since', 'not_restarted_since'].map((key) => since(key, pods));
    expect(results.map(({ state, reason }) => `${state} ${reason}`)).toEqual([renewed, same]);
  });

  it('takes a new container for a restart in any pod, but not the first start of one', () => {
    const withContainer = (id, options) => {
      const made = web('a', '1', { startedAt: 0, ...options });
      made.status.containerStatuses[0].containerID = id;
      return [made];
    };
    const states = (taken, now) => {
      const { mark } = evaluate('pods', { mark: true }, taken);
      return ['restarted_since', 'not_restarted_since'].map((key) => evaluate('pods', { [key]: mark }, now).state);
    };
    expect(states(withContainer('c1'), withContainer('c2'))).toEqual(['satisfied', 'failed']);
    expect(states(withContainer('c1'), withContainer('c1'))).toEqual(['pending', 'satisfied']);
    expect(states(withContainer(undefined, { phase: 'Pending' }), withContainer('c1'))).toEqual([
      'pending',
      'satisfied',
    ]);
  });

  it('does not let newcomers stand in under min_passing', () => {
    expect(since('not_restarted_since', [web('c', '3')], { min_passing: 1 }).state).toBe('pending');
    expect(since('restarted_since', [before[0], web('c', '3')], { min_passing: 1 }).state).toBe('pending');
  });

  it('is URL-safe, carries its format, and is absent for an empty set', () => {
    expect(mark).toMatch(/^m1\.[\w-]+$/);
    expect(evaluate('pods', { mark: true }, []).mark).toBeUndefined();
    expect(evaluate('pods', {}, before).mark).toBeUndefined();
  });

  it('still reads a mark of format 1', () => {
    const kept = 'm1.eJyLVqoycnUsDDDKTApKLVDSiY5WqtBPVNJRyjIzMCg1d3EyD8xJU4rVAQknKekoeXj5mpiZVngElXp4KMXGxgIAU28SLg';
    expect(evaluate('pods', { not_restarted_since: kept }, before).state).toBe('satisfied');
    expect(evaluate('pods', { not_restarted_since: kept }, [before[0], web('b', '3')]).blockers).toMatchObject([
      { name: 'b' },
    ]);
  });

  it.each([
    ['another selector', { restarted_since: mark, selector: 'a=b' }, /restarted_since: the mark was taken elsewhere/],
    ['another namespace', { restarted_since: mark, namespace: 'y' }, /taken elsewhere/],
    ['other names', { restarted_since: mark, name: 'a' }, /taken elsewhere/],
    ['a cut one', { restarted_since: mark.slice(0, -4) }, /is not a whole mark/],
    ['a newer format', { restarted_since: mark.replace('m1', 'm2') }, /newer untild/],
    ['both at once', { restarted_since: mark, not_restarted_since: mark }, /keep one/],
  ])('refuses %s', (_title, params, message) => expect(() => evaluate('pods', params, before)).toThrow(message));

  it('refuses another check’s mark', () => {
    expect(() => evaluate('node-ready', { min_count: 1, rebooted_since: mark }, [])).toThrow(/taken elsewhere/);
  });

  it('takes the same names and selectors in another spelling', () => {
    const nodes = ['a', 'b'].map((name) => up(name, { labels: { x: '1', y: '2' } }));
    const taken = evaluate('node-ready', { name: 'a,b', selector: 'x=1,y', mark: true }, nodes).mark;
    const params = { name: ['B', 'a'], selector: { y: null, x: 1 }, not_rebooted_since: taken };
    expect(evaluate('node-ready', params, nodes).state).toBe('satisfied');
  });

  it('does not take a node with no boot ID for rebooted', () => {
    const taken = evaluate('node-ready', { name: 'a', mark: true }, [up('a')]).mark;
    expect(evaluate('node-ready', { name: 'a', rebooted_since: taken }, [up('a', { bootID: '' })]).reason).toBe(
      'LifeUnknown',
    );
  });
});
