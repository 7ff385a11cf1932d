// Each file of rules/ against the table of cases that has its name here.
import { readdirSync, readFileSync } from 'node:fs';
import yaml from 'js-yaml';
import { describe, expect, it } from 'vitest';
import { fieldName, parseFor } from '../../src/checks/criteria/for.js';
import { productRules } from '../../src/params/product-rules.js';
import { readRule } from '../../src/params/rules.js';
import { applyRule } from '../checks/support.js';
import { deployment } from '../lab/objects.js';

const RULES = new URL('../../rules/', import.meta.url);
const read = (file, folder) => yaml.load(readFileSync(new URL(file, folder), 'utf8')) ?? {};
const files = readdirSync(RULES);

/** In a list of conditions, `Type=Status:Reason` stands for one. */
function expand(key, value) {
  if (key !== 'conditions' || !Array.isArray(value)) return value;
  return value.map((item) => {
    const [, type, status, reason] = (typeof item === 'string' && /^([^=]+)=([^:]+)(?::(.*))?$/.exec(item)) || [];
    return type ? { type, status, reason } : item;
  });
}

/** The object of a case, followed by all that it owns. With `pods`, it owns a Deployment whose pod is `ready` or `down`. */
function objectsOf({ resource, kind = 'Thing', generation = 1, metadata, pods, owns = [], ...fields }, name, owner) {
  const group = resource.split('.').slice(1).join('.');
  const ownerReferences = owner && [{ kind: owner.kind, name: owner.metadata.name, uid: owner.metadata.uid }];
  const made = {
    apiVersion: group ? `${group}/v1` : 'v1',
    resource,
    kind,
    metadata: { name, namespace: 'x', uid: name, generation, ownerReferences, ...metadata },
    ...fields,
  };
  const object = JSON.parse(JSON.stringify(made), expand);
  const workloads = pods ? [deployment('x', name, { ready: pods === 'ready' ? 1 : 0, owner: object })] : [];
  return [object, ...workloads, ...owns.flatMap((each, index) => objectsOf(each, `${name}-${index}`, object))];
}

/** A JSONPath, a CEL expression, or an error in one. */
const NOT_WORDS = /\{\.|jsonpath|self\.|the expression in|ExpressionError/;

/** The parts of a rule that would put an expression into a blocker, whether or not a case reaches them. */
function wordless(rule) {
  const { for: forms = [], unless = [], until = [], fail_when = [], observed_when = [], owned = [] } = readRule(rule);
  const hasNoWords = (part) => {
    if (typeof part !== 'string') return !part.says && !part.optional;
    const { path } = parseFor(part);
    return path !== undefined && fieldName(path) === undefined;
  };
  return [forms, unless, until, fail_when, observed_when, owned].flat().filter(hasNoWords);
}

it('no two files have a rule for the same kind', () => {
  expect(files.flatMap((file) => Object.keys(read(file, RULES))).sort()).toEqual([...productRules.keys()].sort());
});

describe.each(files)('%s', (file) => {
  const rules = read(file, RULES);
  const tables = read(file, import.meta.url);

  it('names its source, and has cases both ways for each rule', () => {
    expect(readFileSync(new URL(file, RULES), 'utf8')).toMatch(/^# [^:\n]+: \S+\/\S+ \S+/);
    const lacksCases = ([key, rule]) => {
      const outcomes = Object.values(tables[key] ?? {}).map(({ is }) => is === 'ready');
      return rule !== 'exists' && !(outcomes.includes(true) && outcomes.includes(false));
    };
    expect(
      Object.entries(rules)
        .filter(lacksCases)
        .map(([key]) => key),
    ).toEqual([]);
  });

  it('has words for each blocker', () => {
    expect(Object.values(rules).flatMap(wordless)).toEqual([]);
  });

  const cases = Object.entries(tables).flatMap(([key, table]) => Object.entries(table).map((row) => [key, ...row]));
  it.each(cases)('%s: %s', async (key, _, { is, says = '', ...fields }) => {
    const [object, ...owned] = objectsOf({ resource: key.replaceAll('*', 'some'), ...fields }, 'a');
    const { state, reason, message } = await applyRule(object, owned);
    expect(state === 'satisfied' ? 'ready' : state, `${reason}: ${message}`).toBe(is);
    expect(`${reason}: ${message}`).toContain(says);
    expect(`${reason}: ${message}`).not.toMatch(NOT_WORDS);
  });
});
