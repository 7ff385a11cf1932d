import { describe, expect, it, vi } from 'vitest';
import { behindPod } from '../../src/explain/causes/pods.js';
import { readerOf } from '../checks/reader.js';
import { condition, node, pod } from '../lab/objects.js';

const UNNAMED = '0/3 nodes are available: 3 node(s) had untolerated taint(s).';
const GPU = { key: 'gpu', value: '8', effect: 'NoSchedule' };
const CONTROL_PLANE = { key: 'node-role.kubernetes.io/control-plane', effect: 'NoSchedule' };
const NOT_READY = { key: 'node.kubernetes.io/not-ready', effect: 'NoSchedule' };

function unscheduled(spec, message = UNNAMED) {
  const conditions = [condition('PodScheduled', false, { reason: 'Unschedulable', message })];
  return pod('shop', 'web', { phase: 'Pending', conditions, spec });
}
const tainted = (name, ...taints) => node(name, { taints, labels: { name } });
const said = (object, nodes) =>
  behindPod(object, readerOf(nodes))
    .map(({ message }) => message)
    .join('; ');

describe('the taints that keep a pod out', () => {
  const nodes = [tainted('cp', CONTROL_PLANE), tainted('a', GPU), tainted('b', GPU)];

  it.each([
    UNNAMED,
    "0/3 nodes are available: 3 node(s) had taints that the pod didn't tolerate.",
    '0/3 nodes are available: 3 PodToleratesNodeTaints.',
  ])('are named after "%s"', (message) => {
    expect(said(unscheduled({}, message), nodes)).toBe(
      'it does not tolerate gpu=8:NoSchedule on 2 nodes, node-role.kubernetes.io/control-plane:NoSchedule on cp',
    );
  });

  it.each([
    [{ operator: 'Exists' }, true],
    [{ operator: 'Exists', effect: 'NoExecute' }, false],
    [{ key: 'gpu', operator: 'Exists' }, true],
    [{ key: 'tpu', operator: 'Exists' }, false],
    [{ key: 'gpu', value: '8' }, true],
    [{ key: 'gpu', operator: 'Equal', value: '8', effect: 'NoSchedule' }, true],
    [{ key: 'gpu', value: '4' }, false],
    [{ key: 'gpu' }, false],
    [{ key: 'gpu', operator: 'Gt', value: '4' }, true],
    [{ key: 'gpu', operator: 'Lt', value: '4' }, false],
  ])('with the toleration %j, leave out gpu=8: %s', (toleration, isLeftOut) => {
    expect(said(unscheduled({ tolerations: [toleration] }), nodes).includes('gpu=8')).toBe(!isLeftOut);
  });

  it('include no mere preference', () => {
    expect(said(unscheduled(), [tainted('a', { ...GPU, effect: 'PreferNoSchedule' })])).toBe('');
  });

  it('are those of the nodes that its nodeSelector chooses, if there are any', () => {
    const choosing = (name) => said(unscheduled({ nodeSelector: { name } }), [...nodes, tainted('free')]);
    expect(choosing('a')).toBe('it does not tolerate gpu=8:NoSchedule on a');
    expect(choosing('free')).toBe('');
    expect(choosing('none')).toContain('on 2 nodes');
  });

  it.each([
    '0/3 nodes are available: 3 Insufficient cpu.',
    '0/3 nodes are available: 3 node(s) had untolerated taint {gpu: 8}.',
    "0/3 nodes are available: 3 node(s) had taint {gpu: 8}, that the pod didn't tolerate.",
  ])('cost no look at the nodes after "%s"', (message) => {
    const objects = vi.fn(() => []);
    behindPod(unscheduled({}, message), { objects });
    expect(objects.mock.calls.map(([query]) => query.kind.kind)).not.toContain('Node');
  });

  describe('on a node that is not Ready', () => {
    const message = 'container runtime network not ready: NetworkReady=false reason:NetworkPluginNotReady';
    const joining = node('new', { ready: false, message, taints: [NOT_READY] });

    it('lead on to its network, where no other node would take the pod', () => {
      expect(said(unscheduled(), [...nodes, joining])).toMatch(/node new is not Ready.*no network plugin is installed/);
      expect(said(unscheduled(), [tainted('full'), joining])).not.toContain('is not Ready');
    });

    it('are not repeated where the scheduler names them', () => {
      const named = unscheduled({}, '1 node(s) had untolerated taint {node.kubernetes.io/not-ready: }.');
      expect(said(named, [joining])).toMatch(/^node new is not Ready/);
    });
  });
});
