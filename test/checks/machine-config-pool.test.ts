import { describe, expect, it } from 'vitest';
import { pool } from '../incidents/reports.js';
import { needs } from '../lab/needs.js';
import { condition, installOpenShiftKinds } from '../lab/objects.js';
import { evaluate, meta, useLab } from './support.js';

const NOW = { current: true };
const CHRONY = { config: '99-chrony' };
const WITH_CHRONY = { sources: ['00-base', '99-chrony'] };
const FROM_A = { changed_from: 'rendered-worker-a' };
const worker = (options) => [pool('worker', options)];
const NONE = { machineCount: 0, updatedMachineCount: 0, readyMachineCount: 0 };

describe('machine-config-pool', () => {
  it.each([
    ['an updated pool passes', NOW, worker(), 'Satisfied'],
    ['Updated=True of an older configuration blocks', NOW, worker({ has: 'a' }), 'Updating'],
    ['a machine that is not updated blocks', NOW, worker({ updatedMachineCount: 2 }), 'Updating'],
    ['a machine that is not ready blocks', NOW, worker({ readyMachineCount: 2 }), 'Updating'],
    ['an absent counter is zero', NOW, worker({ readyMachineCount: undefined }), 'Updating'],
    ['a pool of no machines passes, as on a single node', NOW, worker(NONE), 'Satisfied'],
    ['but not before its status names the configuration', NOW, worker({ ...NONE, has: 'a' }), 'Updating'],
    ['no status blocks', NOW, [{ ...pool('worker'), status: undefined }], 'Updating'],
    ['nothing rendered blocks', NOW, [{ ...pool('worker'), spec: {}, status: {} }], 'NotRendered'],
    ['a status behind the spec blocks', NOW, [meta(pool('worker'), { generation: 2 })], 'StaleStatus'],
    ['a paused pool that is behind says so', NOW, worker({ has: 'a', paused: true }), 'Paused'],
    ['a paused pool that is not behind passes', NOW, worker({ paused: true }), 'Satisfied'],
    ['no pools do not pass', NOW, [], 'TooFew'],
    ['a MachineConfig that is not rendered yet blocks', CHRONY, worker(), 'NotRendered'],
    ['one that is rendered and not rolled out blocks', CHRONY, worker({ ...WITH_CHRONY, has: 'a' }), 'Updating'],
    ['one that is rolled out passes', CHRONY, worker(WITH_CHRONY), 'Satisfied'],
    ['each of several is needed', { config: '99-chrony,99-ssh' }, worker(WITH_CHRONY), 'NotRendered'],
    ['an unchanged configuration blocks', FROM_A, worker({ wants: 'a' }), 'NotRendered'],
    ['a changed one passes', FROM_A, worker(), 'Satisfied'],
    ["another pool's name is no change", FROM_A, [pool('worker-gpu')], 'OtherPool'],
    [
      'each pool may have its own',
      { changed_from: 'rendered-worker-a,rendered-master-a' },
      [pool('worker'), pool('master')],
      'Satisfied',
    ],
  ])('%s', (_title, params, pools, reason) => {
    const state = reason === 'Satisfied' ? 'satisfied' : 'pending';
    expect(evaluate('machine-config-pool', params, pools)).toMatchObject({ state, reason });
  });

  it("puts a degraded pool first, in its node's own words, and keeps waiting", () => {
    const said = {
      reason: '1 nodes are reporting degraded status on sync',
      message: 'Node w-1 is reporting: "no disk"',
    };
    const conditions = [condition('Degraded', true), condition('NodeDegraded', true, said)];
    const pools = [pool('master', { has: 'a' }), pool('worker', { has: 'a', conditions })];
    const { state, line } = evaluate('machine-config-pool', NOW, pools);
    expect(state).toBe('pending');
    expect(line).toContain(`0 of 2 pools updated: worker: NodeDegraded: ${said.reason}; ${said.message}`);
  });

  it.each([{}, { current: false }, { ...NOW, ...CHRONY }, { ...CHRONY, ...FROM_A }])('refuses %j', (params) => {
    expect(() => evaluate('machine-config-pool', params, [])).toThrow('give exactly one of');
  });
});

needs('kubernetes-1.34')('machine-config-pool on a cluster', () => {
  const lab = useLab();

  it('follows a MachineConfig from its rendering to the last machine', async () => {
    await installOpenShiftKinds(lab.cluster);
    const made = await lab.cluster.create(pool('worker', { wants: 'a' }));
    const { reply, says } = await lab.open('machine-config-pool', { name: 'worker', ...CHRONY }, /NotRendered/);
    const report = (options) =>
      lab.cluster.setStatus(made, pool('worker', { observedGeneration: 2, ...options }).status);
    await lab.cluster.patch(made, { spec: pool('worker', WITH_CHRONY).spec });
    await says(/StaleStatus/);
    await report({ has: 'a', updatedMachineCount: 1 });
    await says(/1 of 3 machines are updated/);
    await report(WITH_CHRONY);
    expect((await reply).status).toBe(200);
  });
});
