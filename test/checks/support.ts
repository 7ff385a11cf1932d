import { afterAll, beforeAll, expect } from 'vitest';
import { Exceptions } from '../../src/checks/ready/exceptions.js';
import { RuleBook } from '../../src/checks/ready/rule-book.js';
import { compileRules } from '../../src/checks/ready/written.js';
import { registry } from '../../src/checks/registry.js';
import { readChoice } from '../../src/checks/set/choice.js';
import { ObjectSet } from '../../src/checks/set/set.js';
import { Tally } from '../../src/checks/set/tally.js';
import { resultOfOneKind } from '../../src/checks/set/wording.js';
import { unlessStale } from '../../src/checks/stale/stale.js';
import { summary } from '../../src/explain/summary.js';
import { readRules } from '../../src/params/rules.js';
import { readParams } from '../../src/params/validate.js';
import { loadCel } from '../../src/query/cel.js';
import { inOneStep } from '../../src/query/cost.js';
import { matches } from '../../src/kube/watch/cache.js';
import { startCluster } from '../lab/cluster.js';
import { eventually } from '../lab/eventually.js';
import { readerOf } from './reader.js';

await loadCel();

/** The kind of a made-up object. Its `resource`, as PLURAL.GROUP, is needed where the plural is not regular. */
function resourceOf({ apiVersion, kind, resource }) {
  const [version, group = ''] = apiVersion.split('/').reverse();
  const plural = resource?.split('.')[0] ?? `${kind.toLowerCase()}s`;
  return { group, version, kind, plural, aliases: [], hasStatusSubresource: true };
}

/** What `ready` makes of one object, with `others` for its reader. `rules` are the caller's own. */
export async function applyRule(object, others = [], { isNamed = true, rules = {}, ...kind } = {}) {
  const book = new RuleBook(new Exceptions({}, { own: await compileRules(readRules(rules)), team: [] }));
  for (const each of others.filter(({ apiVersion }) => apiVersion)) await book.prepare(resourceOf(each));
  await book.prepare({ ...resourceOf(object), ...kind });
  const related = readerOf(others);
  const evaluateIt = () => book.evaluate(object, related, isNamed);
  return inOneStep(() => unlessStale(object, related, book.basisOf(object), evaluateIt));
}

/** What a check makes of these objects, with no cluster: the verdict, with `line`, `matched` and `mark`. */
export function evaluate(name, params, objects, related = [], sight = {}) {
  const check = registry[name](readParams(name, params), 'host');
  const choice = readChoice(check);
  const tally = new Tally([choice.need]);
  const set = new ObjectSet(check, choice, tally, 0);
  const resource = { kind: 'Thing', plural: 'things', ...check.kind };
  const kind = { isServed: true, resources: [resource], otherGroups: [] };
  set.locate(kind);
  const reader = { ...readerOf(related), ...sight };
  const chosen = objects.filter((object) => matches(choice.query, object));
  set.update(kind, new Map(chosen.map((object) => [object.metadata.name, set.evaluate(object, reader)])));
  const verdict = resultOfOneKind(set, tally);
  const { matched, mark } = verdict.details();
  return { ...verdict, line: summary(verdict), matched: matched.map(({ ref }) => ref), mark };
}

/** A copy of `object` with more metadata. */
export const meta = (object, metadata) => ({ ...object, metadata: { ...object.metadata, ...metadata } });

export const deleting = (object) => meta(object, { deletionTimestamp: '2026-01-05T07:45:16Z' });

/** A cluster and a trusting untild for the enclosing suite. */
export function useLab({ args = [], ...options } = {}) {
  const lab = {
    /** Opens a wait, and resolves once it has a verdict that matches. Gives `{ reply }`, which is still to come. */
    async open(check, params, verdict) {
      const from = lab.untild.logs.length;
      const reply = lab.untild.wait(check, { timeout: 60, ...params });
      const said = (line) => line.msg === 'verdict changed' && line.check === check && verdict.test(line.verdict);
      const { id, state } = await eventually(() => lab.untild.logs.slice(from).find(said), { what: String(verdict) });
      expect(state).not.toBe('satisfied');
      /** Resolves once the wait, still open, says this. */
      const says = (pattern) =>
        eventually(
          async () => (await lab.untild.get('/v1/waits')).body.open.find((w) => w.id === id && pattern.test(w.msg)),
          {
            what: String(pattern),
          },
        );
      return { reply, says };
    },
    /** One look, as `[status, reason]`. */
    async look(check, params) {
      const { status, body } = await lab.untild.check(check, params);
      return [status, body.reason];
    },
  };
  beforeAll(async () => {
    lab.cluster = await startCluster(options);
    // Importing this builds untild, which the tests that only use `judge` have no need of.
    const { startUntild } = await import('../lab/untild.js');
    lab.untild = await startUntild({ kubeconfig: lab.cluster.kubeconfig, args: ['--trust-local', ...args] });
  });
  afterAll(async () => {
    await lab.untild?.stop();
    await lab.cluster?.stop();
  });
  return lab;
}

export const OK = [200, 'Satisfied'];
