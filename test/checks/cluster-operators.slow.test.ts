import { setTimeout as sleep } from 'node:timers/promises';
import { beforeAll, describe, expect, it } from 'vitest';
import { clusterOperator, clusterVersion, MISSING_STATIC_POD, release } from '../incidents/reports.js';
import { needs } from '../lab/needs.js';
import { installOpenShiftKinds } from '../lab/objects.js';
import { evaluate, OK, useLab } from './support.js';

const AT = { '4.10.3': 'Completed' };
const dns = (options, version = '4.10.3') => clusterOperator('dns', version, options);
const byImage = (version, history) => [clusterVersion(history, { desiredUpdate: { image: release(version).image } })];

describe('cluster-operators', () => {
  it.each([
    ['a settled operator passes', {}, [dns()], 'Satisfied'],
    ['an unavailable one blocks', {}, [dns({ available: false })], 'NotAvailable'],
    ['one without a status blocks', {}, [{ ...dns(), status: undefined }], 'ConditionMissing'],
    ['a degraded one blocks, though Available', {}, [dns({ degraded: MISSING_STATIC_POD })], MISSING_STATIC_POD.reason],
    ['Degraded=Unknown blocks', {}, [dns({ degraded: 'Unknown' })], 'DegradedUnknown'],
    ['a progressing one blocks', {}, [dns({ progressing: true })], 'Progressing'],
    ['unless that is allowed', { allow_progressing: true }, [dns({ progressing: true })], 'Satisfied'],
    ['which does not allow Degraded', { allow_progressing: true }, [dns({ degraded: true })], 'Degraded'],
    ['a healthy one at the old version blocks', {}, [dns({}, '4.9.21')], 'VersionMismatch'],
    ["an operand's version does not count", { version: '1.23.3' }, [dns({}, null)], 'VersionMismatch'],
    ['an ignored one is left out', { ignore: 'bad' }, [dns(), clusterOperator('bad', '1')], 'Satisfied'],
    ['ignoring them all does not pass', { ignore: 'dns' }, [dns()], 'TooFew'],
    ['no operators do not pass', {}, [], 'TooFew'],
    ['a named one must exist', { name: 'dns,etcd' }, [dns()], 'NotFound'],
    ['no ClusterVersion blocks', {}, [dns()], 'NoClusterVersion', []],
    ['unless the version is given', { version: 'v4.10.3' }, [dns()], 'Satisfied', []],
    [
      'an update that was only just asked for counts',
      {},
      [dns()],
      'VersionMismatch',
      [clusterVersion(AT, { desiredUpdate: { version: '4.11.0' } })],
    ],
    ['an update by an image that is not read yet blocks', {}, [dns()], 'ReleaseUnknown', byImage('4.11.0', AT)],
    ['once read, it gives the version', {}, [dns()], 'Satisfied', byImage('4.10.3', AT)],
  ])('%s', (_title, params, operators, reason, related = [clusterVersion(AT)]) => {
    const state = reason === 'Satisfied' ? 'satisfied' : 'pending';
    expect(evaluate('cluster-operators', params, operators, related)).toMatchObject({ state, reason });
  });

  it('suggests ignore for an operator with a version of its own, and not for one that is behind', () => {
    const upgrading = [clusterVersion({ '4.10.3': 'Partial', '4.9.21': 'Completed' })];
    const hint = (version, params = {}) =>
      evaluate('cluster-operators', params, [dns({}, version)], upgrading).blockers[0].hint;
    expect([hint('v1.0.0'), hint('0.2', { version: '4.10.3' })]).toEqual(
      Array(2).fill(expect.stringContaining('ignore=dns')),
    );
    expect([hint('4.9.21'), hint('4.9.21', { version: '4.10.3' })]).toEqual([undefined, undefined]);
  });

  it('lists the degraded ones first', () => {
    const operators = [dns({ progressing: true }), clusterOperator('storage', '4.10.3', { degraded: true })];
    const { blockers } = evaluate('cluster-operators', { version: '4.10.3' }, operators);
    expect(blockers.map(({ name }) => name)).toEqual(['storage', 'dns']);
  });
});

needs('kubernetes-1.34')('cluster-operators on a cluster', () => {
  const lab = useLab();
  const script = (options) => lab.cluster.setStatus(dns(), dns(options).status);
  beforeAll(async () => {
    await installOpenShiftKinds(lab.cluster);
    await lab.cluster.create(dns());
  });

  it('names the node from the middle of a long message with a chain of reasons', async () => {
    const reason = `StaticPods_Error${'::GuardController_SyncError'.repeat(6)}`;
    const noise = 'StaticPodsDegraded: a container is waiting\n'.repeat(12);
    const message = `${noise}GuardControllerDegraded: Missing operand on node master-2\n${noise}`;
    await script({ degraded: { reason, message } });
    const { body } = await lab.untild.check('cluster-operators', { version: '4.10.3' });
    await script();
    expect(body.msg).toMatch(
      /dns: StaticPods_Error::\.\.\.: GuardControllerDegraded: Missing operand on node master-2$/,
    );
  });

  it('follows the ClusterVersion as it comes and changes', async () => {
    const { reply } = await lab.open('cluster-operators', {}, /NoClusterVersion/);
    const version = await lab.cluster.create(clusterVersion(AT));
    expect((await reply).status).toBe(200);
    await lab.cluster.patch(version, { spec: { desiredUpdate: { version: '4.11.0' } } });
    expect(await lab.look('cluster-operators', {})).toEqual([412, 'VersionMismatch']);
    await lab.cluster.patch(version, { spec: { desiredUpdate: null } });
    expect(await lab.look('cluster-operators', {})).toEqual(OK);
  });

  it('starts stable_for again at each flip of Progressing', async () => {
    await script({ progressing: true });
    const { reply } = await lab.open('cluster-operators', { version: '4.10.3', stable_for: 5 }, /Progressing/);
    const answered = reply.then(() => performance.now());
    let lastFlip;
    for (let flip = 0; flip < 6; flip++) {
      await script({ progressing: true });
      lastFlip = performance.now();
      await script({ progressing: false });
      await sleep(500);
    }
    expect((await reply).status).toBe(200);
    expect((await answered) - lastFlip).toBeGreaterThanOrEqual(5000);
  });
});
