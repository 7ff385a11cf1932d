// The objects have the fields that OpenShift's API server, controllers and deployer wrote in each of these states.
import { describe, expect, it } from 'vitest';
import { behindWorkload } from '../../src/explain/causes/workloads.js';
import { podErrors } from '../../src/stuck/errors.js';
import { UnavailableError } from '../../src/util/errors.js';
import { readerOf } from './reader.js';
import { condition, event, pod } from '../lab/objects.js';
import { evaluate } from './support.js';

const template = (image) => ({ metadata: { labels: { app: 'web' } }, spec: { containers: [{ name: 'main', image }] } });
const progressing = (status, reason, message) => [condition('Progressing', status, { reason, message })];
const NO_PODS = { replicas: 0, updatedReplicas: 0, availableReplicas: 0 };
const DONE = { conditions: progressing(true, 'NewReplicationControllerAvailable') };
const STARTING = { ...NO_PODS, conditions: progressing('Unknown', undefined, 'waiting for pod "web-1-deploy" to run') };
const FAILED = {
  ...NO_PODS,
  conditions: progressing(false, 'ProgressDeadlineExceeded', '"web-1" has failed progressing'),
};
const NEVER = { ...NO_PODS, latestVersion: 0 };
const ON_CHANGE = { type: 'ConfigChange' };
const ON_IMAGE = { type: 'ImageChange', imageChangeParams: { from: { namespace: 'x', name: 'app:v1' } } };

function config({ image = 'app:1', ...spec } = {}, status = DONE) {
  return {
    apiVersion: 'apps.openshift.io/v1',
    kind: 'DeploymentConfig',
    metadata: { name: 'web', namespace: 'x', generation: 1 },
    spec: { replicas: 1, selector: { app: 'web' }, triggers: [ON_CHANGE], template: template(image), ...spec },
    status: {
      observedGeneration: 1,
      latestVersion: 1,
      replicas: 1,
      updatedReplicas: 1,
      availableReplicas: 1,
      ...status,
    },
  };
}

function replicator(phase) {
  const rolledOut = config();
  rolledOut.spec.template.metadata.creationTimestamp = null;
  const annotations = {
    'openshift.io/deployment.phase': phase,
    'openshift.io/encoded-deployment-config': JSON.stringify(rolledOut),
  };
  return {
    kind: 'ReplicationController',
    metadata: { name: 'web-1', annotations },
    spec: { template: template('app:1') },
  };
}

const rollout = (object, related, sight) => evaluate('rollout', { kind: 'dc' }, [object], related, sight);

describe('the rollout of a DeploymentConfig', () => {
  it.each([
    ['paused, with the template that it rolled out', config({ paused: true }), 'satisfied'],
    ['paused, with a new one', config({ paused: true, image: 'app:2' }), 'pending', 'the rollout is paused'],
    ['with no trigger', config({ triggers: [] }), 'satisfied'],
    ['with no trigger and a new template', config({ triggers: [], image: 'app:2' }), 'pending', 'oc rollout latest'],
    ['with only an image trigger', config({ triggers: [ON_IMAGE], image: 'app:2' }), 'pending', 'not been rolled out'],
    ['whose image was blanked', config({ triggers: [ON_CHANGE, ON_IMAGE], image: ' ' }), 'pending', 'x/app:v1'],
    [
      'that has no image yet',
      config({ triggers: [ON_IMAGE], image: ' ' }, NEVER),
      'pending',
      'ImageStreamTag x/app:v1',
    ],
    ['under test, begun', config({ test: true }, STARTING), 'pending', 'web-1-deploy'],
    ['under test, finished', config({ test: true }, { ...DONE, ...NO_PODS }), 'satisfied'],
    ['past its deadline', config({}, FAILED), 'failed', 'with image app:1', 'Failed'],
    ['just after a retry', config({}, FAILED), 'pending', 'tried again', 'New'],
  ])('%s', (_title, object, state, says = '', phase = 'Complete') => {
    expect(rollout(object, [replicator(phase)])).toMatchObject({ state, line: expect.stringContaining(says) });
  });

  it('goes by the status, and says so, under a Role without replicationcontrollers', () => {
    const objects = ({ kind }) => {
      if (kind.kind === 'Pod') return [];
      throw new UnavailableError('no', 'Forbidden');
    };
    expect(rollout(config({ paused: true }), [], { objects })).toMatchObject({
      state: 'satisfied',
      line: expect.stringContaining('may have a newer template'),
    });
    expect(rollout(config({}, FAILED), [], { objects }).state).toBe('failed');
  });
});

describe("a DeploymentConfig's deployer and hook pods", () => {
  const helper = (name, options) =>
    pod('x', name, { labels: { 'openshift.io/deployer-pod-for.name': name.slice(0, 'web-1'.length) }, ...options });
  const refused = condition('PodScheduled', false, { reason: 'Unschedulable', message: 'no node fits' });
  const unschedulable = { phase: 'Pending', conditions: [refused] };
  const cannotPull = { phase: 'Pending', waiting: 'ImagePullBackOff' };
  const causes = (object, reader) =>
    behindWorkload(object, reader)
      .map(({ message }) => message)
      .join('; ');

  it.each([
    [[helper('web-1-deploy', unschedulable)], /pod web-1-deploy: Unschedulable/, ['unschedulable']],
    [
      [helper('web-1-deploy'), helper('web-1-hook-pre', cannotPull)],
      /pod web-1-hook-pre: ImagePullBackOff/,
      ['image pull'],
    ],
    [[helper('web-1-deploy'), helper('web-1-hook-pre', { phase: 'Failed' })], /^$/, []],
    [
      [helper('web-1-deploy', { phase: 'Failed' }), helper('web-1-hook-pre', { phase: 'Failed' })],
      /^pod web-1-hook-pre/,
      [],
    ],
    [[helper('web-0-deploy', unschedulable)], /^$/, []],
  ])('count for causes and for stuck_for (%#)', (pods, cause, errors) => {
    const object = config({}, STARTING);
    expect(causes(object, readerOf(pods))).toMatch(cause);
    const found = podErrors(object, { state: 'pending', reason: 'Updating' }, readerOf(pods), () => {});
    expect(found.map(({ words }) => words)).toEqual(errors);
  });

  it("leave the failed pull to be told by the events of the rollout's deleted pods", () => {
    const pull = (name, error) => event(pod('x', name), { message: `Failed to pull image "app:1": ${error}` });
    const events = [pull('web-10-x7k2p', 'of another rollout'), pull('web-1-x7k2p', 'manifest unknown')];
    const reader = readerOf([helper('web-1-deploy', { phase: 'Failed' }), ...events]);
    expect(causes(config({}, FAILED), reader)).toBe('its pull failed: manifest unknown');
  });
});
