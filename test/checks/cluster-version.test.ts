import { beforeAll, describe, expect, it } from 'vitest';
import { clusterOperator, clusterVersion, MISSING_STATIC_POD, release } from '../incidents/reports.js';
import { needs } from '../lab/needs.js';
import { condition, installOpenShiftKinds } from '../lab/objects.js';
import { evaluate, meta, useLab } from './support.js';

const OLD = { '4.9.21': 'Completed' };
const UNDER_WAY = { '4.10.3': 'Partial', ...OLD };
const DONE = { '4.10.3': 'Completed', ...OLD };
const NEW = release('4.10.3');
const wanting = (desiredUpdate, history) => clusterVersion(history, { desiredUpdate });
const failing = (message) => condition('Failing', true, { reason: 'ClusterOperatorDegraded', message });
const refused = condition('ReleaseAccepted', false, { reason: 'RetrievePayload', message: 'the signature is bad' });
const completedAndFailing = clusterVersion(DONE, { conditions: [failing('x')] });
const CONSOLE = { additionalEnabledCapabilities: ['Console'] };
/** The operator has not written the new generation. */
const edited = (object, spec) => meta({ ...object, spec: { ...object.spec, ...spec } }, { generation: 2 });

describe('cluster-version', () => {
  it.each([
    ['a completed release passes', {}, clusterVersion(DONE), 'Satisfied'],
    ['a leading v is allowed', { version: 'v4.10.3' }, clusterVersion(DONE), 'Satisfied'],
    ['Available=True says nothing of a partial one', {}, clusterVersion(UNDER_WAY), 'Progressing'],
    ['an older completed entry does not count', { version: '4.9.21' }, clusterVersion(UNDER_WAY), 'VersionMismatch'],
    ['a part of the version is not the version', { version: '4.10' }, clusterVersion(DONE), 'VersionMismatch'],
    ['an update that has not begun blocks', {}, wanting({ version: '4.10.3' }, OLD), 'VersionMismatch'],
    ['so does one by image', {}, wanting({ version: '', image: NEW.image }, OLD), 'VersionMismatch'],
    ['which passes once complete', {}, wanting({ version: '', image: NEW.image }, DONE), 'Satisfied'],
    ['another image of the same version blocks', {}, wanting({ ...NEW, image: 'other' }, DONE), 'VersionMismatch'],
    ['an empty update is none', {}, wanting({ version: '', image: '' }, DONE), 'Satisfied'],
    ['a preflight is no update', {}, wanting({ version: '4.11.0', mode: 'Preflight' }, DONE), 'Satisfied'],
    ['no history blocks', {}, clusterVersion({}), 'VersionMismatch'],
    ['no status blocks', {}, { ...clusterVersion({}), status: undefined }, 'VersionMismatch'],
    ['an edit of the channel does not block', {}, edited(clusterVersion(DONE), { channel: 'fast' }), 'Satisfied'],
    ['an update blocks the old release', { version: '4.9.21' }, edited(wanting(NEW, OLD)), 'StaleStatus'],
    ['a new capability blocks', {}, edited(clusterVersion(DONE), { capabilities: CONSOLE }), 'StaleStatus'],
    ['Failing blocks a completed release', {}, completedAndFailing, 'ClusterOperatorDegraded'],
    ['unless that is allowed', { allow_failing: true }, completedAndFailing, 'Satisfied'],
    [
      'a refusal leads, whatever the generation and Failing say',
      {},
      edited(clusterVersion(OLD, { desiredUpdate: NEW, conditions: [failing('x'), refused] })),
      'RetrievePayload',
    ],
    ['Failing is not failed', {}, clusterVersion(UNDER_WAY, { conditions: [failing('x')] }), 'ClusterOperatorDegraded'],
    [
      'a refused release is told',
      { version: '4.10.3' },
      clusterVersion(OLD, { conditions: [refused] }),
      'RetrievePayload',
    ],
    ['no ClusterVersion blocks', {}, undefined, 'TooFew'],
  ])('%s', (_title, params, object, reason) => {
    const state = reason === 'Satisfied' ? 'satisfied' : 'pending';
    expect(evaluate('cluster-version', params, object ? [object] : [])).toMatchObject({ state, reason });
  });
});

needs('kubernetes-1.34')('cluster-version on a cluster', () => {
  const lab = useLab();
  it("waits while the cluster lacks OpenShift's kinds", async () => {
    expect(await lab.look('cluster-version', {})).toEqual([412, 'KindNotServed']);
  });

  describe('explains a stalled upgrade', () => {
    beforeAll(async () => {
      await installOpenShiftKinds(lab.cluster);
      for (const object of [
        clusterVersion(OLD),
        clusterOperator('insights', '4.9.21', { degraded: { reason: 'UploadFailed', message: 'no route' } }),
        clusterOperator('kube-apiserver', '4.9.21', { degraded: MISSING_STATIC_POD, progressing: true }),
        clusterOperator('dns', '4.9.21'),
        clusterOperator('network', '4.9.21'),
      ])
        await lab.cluster.create(object);
    });
    async function blockers(history, conditions) {
      const object = clusterVersion(history, { conditions });
      await lab.cluster.setStatus(object, object.status);
      const { body, statusMessage } = await lab.untild.check('cluster-version', { version: '4.10.3' });
      return { names: body.blockers.map(({ name }) => name).join(' '), shown: statusMessage };
    }

    it.each([
      ['Cluster operator kube-apiserver is degraded', 'kube-apiserver insights version'],
      ['Cluster operators dns, kube-apiserver are not available', 'kube-apiserver dns insights version'],
      ['Working towards 4.10.3: 95 of 771 done (12% complete), waiting on dns', 'dns insights kube-apiserver version'],
      ['waiting up to 40 minutes on network', 'network insights kube-apiserver version'],
      ['wait has exceeded 40 minutes for these operators: dns', 'dns insights kube-apiserver version'],
      ['dial tcp: connect: network is unreachable', 'insights kube-apiserver version'],
    ])('by the operators in "%s", then the degraded ones', async (message, names) => {
      expect((await blockers(UNDER_WAY, [failing(message)])).names).toBe(names);
    });

    it("with the operator's own words in what Ansible shows", async () => {
      const { shown } = await blockers(UNDER_WAY, [failing('Cluster operator kube-apiserver is degraded')]);
      expect(shown).toContain(MISSING_STATIC_POD.message.split('\n')[0]);
    });

    it('by the refusal of its release, ahead of operators that have nothing to do with it', async () => {
      const { names, shown } = await blockers(OLD, [refused]);
      expect(names).toBe('version insights kube-apiserver');
      expect(shown).toContain('RetrievePayload: ReleaseAccepted=False: the signature is bad');
    });
  });
});
