import { expect, it } from 'vitest';
import { readParams } from '../../src/params/validate.js';

it.each([
  ['pods', 'count', '"min_count" or "exact_count" or "min_passing"'],
  ['pods', 'label', '"selector"'],
  ['pods', 'label_selectors', '"selector"'],
  ['pods', 'labelSelector', '"selector"'],
  ['pods', '-l', '"selector"'],
  ['pods', 'field_selectors', '"field_selector"'],
  ['pods', '--field-selector', '"field_selector"'],
  ['pods', 'nodes', '"on_nodes"'],
  ['pods', 'all-namespaces', '"namespace"'],
  ['pods', 'ns', '"namespace"'],
  ['pods', 'phase', '"state"'],
  ['pods', 'wait_timeout', '"timeout"'],
  ['pods', 'minCount', '"min_count"'],
  ['node-ready', 'nodes', '"name"'],
  ['node-ready', 'node_selector', '"selector"'],
  ['static-pod', 'labels', '"node_selector"'],
  ['static-pod', 'count', '"min_count"'],
  ['rollout', 'deployment', '"name"'],
  ['resource', 'wait_condition', '"for"'],
  ['resource', 'apiVersion', '"api_version"'],
  ['cluster-operators', 'minimum-stable-period', '"stable_for"'],
  ['systemd-unit', 'name', '"unit"'],
  ['http', 'status_code', '"status"'],
  ['tcp', 'search_regex', '"contains"'],
])('on %s, the key %s is told to be %s', (check, key, meant) => {
  expect(() => readParams(check, { [key]: 'x' })).toThrow(
    `"${key}" is not a parameter of ${check}; did you mean ${meant}?`,
  );
});

it('lists the parameters, and makes no wild guess, for a key that means nothing on that check', () => {
  expect(() => readParams('api-ready', { count: 3 })).toThrow(/of api-ready; Known: .*timeout/);
});
