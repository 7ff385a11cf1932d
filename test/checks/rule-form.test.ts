// The parts of a written rule, each on made-up objects.
import { describe, expect, it } from 'vitest';
import { compileRules } from '../../src/checks/ready/written.js';
import { readRules } from '../../src/params/rules.js';
import { condition } from '../lab/objects.js';
import { applyRule } from './support.js';

const READY = condition('Ready', true);
const widget = (status, spec = {}, fields = {}) => ({
  apiVersion: 'shop.example.com/v1',
  kind: 'Widget',
  metadata: { name: 'a', namespace: 'x', generation: 2 },
  spec,
  status,
  ...fields,
});

async function judge(rules, object) {
  const { state, reason, message } = await applyRule(object, [], { rules });
  return state === 'satisfied' ? 'passes' : `${state} ${reason}: ${message}`;
}

const table = (title, rows) =>
  it.each(rows)(`${title} %s`, async (_title, rule, object, expected) => {
    expect(await judge({ widgets: rule }, object)).toBe(expected);
  });

const counted = { cel: 'self.status.up == self.spec.size', says: '{.status.up} of {.spec.size} are up' };
const two = { size: 2 };

table('a clause', [
  ['that holds', { until: counted }, widget({ up: 2 }, two), 'passes'],
  ['that does not', { until: counted }, widget({ up: 1 }, two), 'pending UntilFalse: 1 of 2 are up'],
  ['whose field is missing', { until: counted }, widget({ a: 1 }, two), 'pending FieldMissing: none of 2 are up'],
  [
    'with no status',
    { until: counted },
    widget(undefined, two),
    'pending FieldMissing: no controller has written its status',
  ],
  [
    'in a list',
    { until: ['self.status.up > 0', { ...counted, reason: '{.status.why}' }] },
    widget({ up: 1, why: 'Full' }, two),
    'pending Full: 1 of 2 are up',
  ],
  [
    'with no words',
    { until: 'self.status.up > 1' },
    widget({ up: 1 }),
    'pending UntilFalse: self.status.up > 1 is false (status.up is 1)',
  ],
  [
    'under unless',
    { unless: { cel: 'self.status.full', says: 'it is full' }, for: 'create' },
    widget({ full: true }),
    'pending NotSettled: it is full',
  ],
  ['there, whose field is missing', { unless: { cel: 'self.status.full' }, for: 'create' }, widget({ a: 1 }), 'passes'],
  [
    'there, that is no boolean',
    { unless: { cel: 'self.status.full' }, for: 'create' },
    widget({ full: 1 }),
    'pending ExpressionError: self.status.full: its value is neither true nor false',
  ],
]);

table('a plain path', [
  [
    'is put in words',
    'jsonpath={.status.sync.state}=Up',
    widget({ sync: { state: 'Down' } }),
    'pending ValueMismatch: its sync state is "Down", not "Up"',
  ],
  [
    'into the spec is told beside an old status',
    { unless: 'jsonpath={.spec.paused}=true' },
    widget({ observedGeneration: 1, conditions: [READY] }, { paused: true }),
    'pending NotSettled: its spec.paused is true',
  ],
]);

const takenUp = { observed_when: { cel: 'self.status.url == self.spec.url', says: 'it is still at {.status.url}' } };
const stalled = [condition('Stalled', true, { message: 'no such host' })];
const toB = { url: 'b' };

table('observed_when', [
  ['holds up a pass', takenUp, widget({ url: 'a', conditions: [READY] }, toB), 'pending StaleStatus: it is still at a'],
  [
    'and a failure',
    takenUp,
    widget({ url: 'a', conditions: stalled }, toB),
    'pending StaleStatus: it is still at a; Stalled=True: no such host',
  ],
  ['until it is true', takenUp, widget({ url: 'b', conditions: stalled }, toB), 'failed Stalled: no such host'],
  [
    'blocks on a missing field',
    takenUp,
    widget({ conditions: [READY] }, toB),
    'pending StaleStatus: it is still at none',
  ],
]);

const elsewhere = { observed_generation: '{.status.seen}', message: '{.status.error}' };
const BEHIND = 'pending StaleStatus: its status was observed at generation 1, and the object is at generation 2';

table('observed_generation', [
  ['replaces the usual place', elsewhere, widget({ seen: 2, observedGeneration: 1, conditions: [READY] }), 'passes'],
  ['and counts itself', elsewhere, widget({ seen: 1, observedGeneration: 2, conditions: [READY] }), BEHIND],
  [
    "keeps the controller's words",
    elsewhere,
    widget({ seen: 1, error: 'no disk' }),
    `${BEHIND}; it last said: no disk`,
  ],
]);

it("asks the built-in rule's observed_when before a failure that the caller adds", async () => {
  const annotations = { 'reconcile.fluxcd.io/requestedAt': 'now' };
  const fields = { apiVersion: 'helm.toolkit.fluxcd.io/v2', kind: 'HelmRelease', metadata: { name: 'a', annotations } };
  const rules = { helmreleases: { fail_when: 'self.status.failures > 0' } };
  expect(await judge(rules, widget({ failures: 1 }, {}, fields))).toMatch(/^pending StaleStatus/);
  expect(await judge(rules, widget({ failures: 1, lastHandledReconcileAt: 'now' }, {}, fields))).toMatch(/^failed/);
});

it('gives an edited IngressController time, although its generation is current', async () => {
  const fields = { apiVersion: 'operator.openshift.io/v1', kind: 'IngressController' };
  const status = { observedGeneration: 2, conditions: [condition('Available', true)] };
  const editedAt = (specWrittenAt) => judge({}, widget(status, {}, { ...fields, specWrittenAt }));
  expect(await editedAt(Date.now() + 3_600_000)).toMatch(/^pending JustEdited/);
  expect(await editedAt(Date.now() - 60_000)).toBe('passes');
});

it('judges many owned objects without running out of the time for one', async () => {
  const owner = widget({ conditions: [READY] }, {}, { metadata: { name: 'a', namespace: 'x', uid: 'a' } });
  const metadata = { namespace: 'x', ownerReferences: [{ kind: 'Widget', uid: 'a' }] };
  const parts = Array.from({ length: 1500 }, (_, index) =>
    widget({ index }, {}, { kind: 'Part', metadata: { ...metadata, name: `p${index}` } }),
  );
  const rules = { widgets: { owned: 'parts' }, parts: { until: 'self.status.index < 1499' } };
  expect((await applyRule(owner, parts, { rules })).message).toMatch(/^its Part p1499: /);
});

describe('a pattern', () => {
  it.each([
    ['*.shop.example.com', true],
    ['*.example.com', false],
    ['*.*.example.com', true],
    ['widgets.*', true],
    ['Widget.*', true],
    ['*gets.shop.*', true],
    ['gadgets.*', false],
    ['widgets.*/b', false],
  ])('%s matches widgets.shop.example.com: %s', async (key, matches) => {
    expect((await judge({ [key]: 'exists' }, widget())) === 'passes').toBe(matches);
  });

  it('comes after a longer one, and after the kind', async () => {
    const rules = { '*.*': 'exists', 'widgets.*': 'condition=Up' };
    expect(await judge(rules, widget())).toMatch(/no Up condition/);
    expect(await judge({ ...rules, widgets: 'condition=On' }, widget())).toMatch(/no On condition/);
  });

  it('of a built-in rule leaves an object with a Ready condition to the general rule', async () => {
    const config = (...conditions) => widget({ conditions }, {}, { kind: 'ProviderConfig' });
    expect(await judge({}, config())).toBe('passes');
    expect(await judge({}, config(condition('Ready', false)))).toMatch(/^pending NotReady/);
  });
});

it.each([
  [{ widgets: { until: { says: 'it is down' } } }, 'rules: widgets: until: a map needs "cel"'],
  [
    { widgets: { until: { cel: 'true', message: 'a' } } },
    'until: "message" is not part of a clause; write cel, says, reason',
  ],
  [{ widgets: { until: { cel: 'true', says: 'it is {.status[}' } } }, 'until: says: "{.status[}" is not JSONPath'],
  [{ widgets: { until: [] } }, 'until: the list is empty'],
  [{ widgets: { observed_when: 'status.up' } }, 'observed_when: "status" is unknown'],
  [{ widgets: { owned: { where: 'true' } } }, 'owned: a map needs "kind"'],
  [{ widgets: { owned: 'jobs/a' } }, 'owned: kind: "jobs/a" must be a kind'],
  [{ widgets: { owned: { kind: 'jobs', when: 'owned.spec.a' } } }, 'owned: when: "owned" is unknown'],
  [{ widgets: { owned: Array(21).fill('jobs') } }, 'owned: 21 items are too many'],
  [{ '*': 'exists' }, 'must be a kind or KIND/NAME'],
  [{ '**.example.com': 'exists' }, 'must be a kind or KIND/NAME'],
])('refuses %j', async (rules, message) => {
  await expect(async () => compileRules(readRules(rules))).rejects.toThrow(message);
});
