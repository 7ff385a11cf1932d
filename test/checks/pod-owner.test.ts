import { describe, expect, it } from 'vitest';
import { deployment, node, pod } from '../lab/objects.js';
import { evaluate, meta } from './support.js';

const withUid = (object, uid) => meta(object, { uid, generation: 1 });
const named = (name, uid) => withUid(deployment('x', name, { podLabels: { app: 'web' } }), uid);
const replicaSet = (name, owner) => ({
  ...withUid(deployment('x', name, { owner }), `${name}-uid`),
  kind: 'ReplicaSet',
});
const podOf = (owner) => pod('x', 'p', { node: 'n1', owner, labels: { app: 'web', 'pod-template-hash': '5d8f' } });

describe("a Deployment's pod", () => {
  const [web, canary] = [named('web', 'web-uid'), named('web-canary', 'canary-uid')];
  const ofWeb = replicaSet('web-5d8f', web);
  const adopted = replicaSet('legacy', web);
  const ofEarlierWeb = replicaSet('web-5d8f', named('web', 'earlier-uid'));

  it.each([
    ['is its own', web, [ofWeb, podOf(ofWeb)], 'Satisfied'],
    ['is its own under any name', web, [adopted, podOf(adopted)], 'Satisfied'],
    ['is not that of one whose name begins the same', canary, [ofWeb, podOf(ofWeb)], 'NoPodOnNode'],
    ['is not that of a later one of the same name', web, [ofEarlierWeb, podOf(ofEarlierWeb)], 'NoPodOnNode'],
    ['is known by the whole name once its ReplicaSet is gone', web, [podOf(ofWeb)], 'Satisfied'],
    ['and not by a part of it', canary, [podOf(ofWeb)], 'NoPodOnNode'],
  ])('%s', (_, workload, others, reason) => {
    expect(evaluate('rollout', { kind: 'deploy', on_nodes: 'n1' }, [workload], others).reason).toBe(reason);
  });
});

describe("a node's pod", () => {
  const drained = node('n1', { unschedulable: true });
  it.each([
    ['must leave', {}, 'PodsRemain'],
    ['stays if it is a mirror', { 'kubernetes.io/config.mirror': 'hash' }, 'Satisfied'],
  ])('%s', (_, annotations, reason) => {
    const pods = [pod('x', 'p', { node: 'n1', owner: drained, annotations })];
    expect(evaluate('node-drained', { name: 'n1' }, [drained], pods).reason).toBe(reason);
  });
});
