// Each file of rules/ against the table of cases that has its name here.
import { readdirSync, readFileSync } from 'node:fs';
import yaml from 'js-yaml';
import { describe, expect, it } from 'vitest';
import { ruleFor } from '../../src/checks/ready/rules.js';
import { loadProductRule } from '../../src/checks/ready/written.js';
import { productRules } from '../../src/params/product-rules.js';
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

/** With `pods`, the object owns a Deployment whose pod is `ready` or `down`. */
async function evaluate(key, { generation = 1, metadata, pods, ...fields }) {
  const [plural, ...labels] = key.split('.');
  const resource = { group: labels.join('.'), version: 'v1', plural, kind: 'Thing', hasStatusSubresource: true };
  const made = {
    apiVersion: `${resource.group}/v1`,
    kind: 'Thing',
    metadata: { name: 'a', namespace: 'x', generation, ...metadata },
    ...fields,
  };
  const object = JSON.parse(JSON.stringify(made), expand);
  const owned = pods ? [deployment('x', 'a', { ready: pods === 'ready' ? 1 : 0, owner: object })] : [];
  const rule = (await loadProductRule(resource)).over(ruleFor(resource));
  return applyRule(rule, object, owned, { resource, isNamed: true });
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

  const cases = Object.entries(tables).flatMap(([key, table]) => Object.entries(table).map((row) => [key, ...row]));
  it.each(cases)('%s: %s', async (key, _, { is, says = '', ...fields }) => {
    const { state, reason, message } = await evaluate(key, fields);
    expect(state === 'satisfied' ? 'ready' : state, `${reason}: ${message}`).toBe(is);
    expect(`${reason}: ${message}`).toContain(says);
  });
});
