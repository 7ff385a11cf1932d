import { beforeAll, describe, expect, it } from 'vitest';
import { useLab } from '../checks/support.js';
import { condition, crd, daemonSet, deployment, job, pod, statefulSet } from '../lab/objects.js';

const NS = 'default';
const HELD = { finalizers: ['example.com/hold'] };
const thing = (status, metadata) => (name) => ({
  apiVersion: 'example.com/v1',
  kind: 'Thing',
  metadata: { name, namespace: NS, ...metadata },
  spec: { size: 1 },
  status,
});
const ready = (status, extra) => ({ conditions: [condition('Ready', status, extra)] });
const of = (builder, options) => (name) => builder(NS, name, options);
const bump = (cluster, made) =>
  cluster.patch(made, { spec: made.kind === 'Thing' ? { size: 2 } : { minReadySeconds: 1 } });
/** The kubelet writes the new generation before it pulls the image. */
async function newImage(cluster, made) {
  await cluster.patch(made, { spec: { containers: [{ ...made.spec.containers[0], image: 'app:2' }] } });
  await cluster.setStatus(made, { observedGeneration: 2 });
}
const remove = (cluster, made) => cluster.remove(made);
const STALLED = [condition('Progressing', false, { reason: 'ProgressDeadlineExceeded' })];
const PORTS = {
  ports: [
    { name: 'web', port: 80, open: true },
    { name: 'db', port: 5432 },
  ],
  empty: '',
  zero: 0,
  map: {},
  none: null,
};

// Each row: what is asked, the object, a change to it, and what kubectl and untild answer.
// Where the two differ, docs/migration.md says why.
const WAIT = [
  ['condition=Ready', thing(ready(true)), undefined, true],
  ['condition=ready=TRUE', thing(ready(true)), undefined, true],
  ['condition=Ready', thing(ready(false)), undefined, false],
  ['condition=Ready=False', thing(ready(false)), undefined, true],
  ['condition=Ready=False', thing({}), undefined, false],
  ['condition=Ready=Unknown', thing(ready('Unknown')), undefined, true],
  ['condition=Ready', thing(ready(true, { observedGeneration: 1 })), bump, false],
  ['condition=Ready', thing({ ...ready(true), observedGeneration: 1 }), bump, false],
  ['condition=Ready', of(pod, {}), undefined, true],
  ['condition=Complete', of(job, { state: 'failed' }), undefined, false],
  ['condition=Available', of(deployment, { conditions: [condition('Available', true)] }), undefined, true],
  ['jsonpath={.status.phase}=Running', of(pod, {}), undefined, true],
  ['jsonpath={.status.phase}=running', of(pod, {}), undefined, false],
  ['jsonpath=.status.ports[0].port=80', thing(PORTS), undefined, true],
  ['jsonpath={.status.ports[-1].port}=5432', thing(PORTS), undefined, true],
  ['jsonpath={.status.ports[?(@.name=="db")].port}=5432', thing(PORTS), undefined, true],
  ['jsonpath={.status.ports[?(@.port>80)].name}=db', thing(PORTS), undefined, true],
  ['jsonpath={.status.ports[0].open}=true', thing(PORTS), undefined, true],
  ['jsonpath={.status.ports[*].port}=80', thing(PORTS), undefined, false],
  ['jsonpath={.status.ports}=80', thing(PORTS), undefined, false],
  ['jsonpath={.status.ports}', thing(PORTS), undefined, true],
  ['jsonpath={.status.empty}', thing(PORTS), undefined, true],
  ['jsonpath={.status.zero}=0', thing(PORTS), undefined, true],
  ['jsonpath={.status.map}', thing(PORTS), undefined, true],
  ['jsonpath={.status.absent}', thing(PORTS), undefined, false],
  [
    String.raw`jsonpath={.metadata.labels.example\.com/tier}=db`,
    thing({}, { labels: { 'example.com/tier': 'db' } }),
    undefined,
    true,
  ],
  ['create', thing({}), undefined, true],
  ['create', thing({}), remove, false],
  ['delete', thing({}), remove, true],
  ['delete', thing({}, HELD), remove, false],
  ['delete', thing({}), undefined, false],
  ['condition=Ready', thing(ready(true)), bump, true, false],
  ['condition=Ready', of(pod, {}), newImage, true, false],
  ['condition=Ready', of(pod, HELD), remove, true, false],
  ['jsonpath={.status.phase}=Done', thing({ phase: 'Done', observedGeneration: 1 }), bump, true, false],
  ['condition=Ready', thing({ ...ready(true, { observedGeneration: 2 }), observedGeneration: 1 }), bump, true, false],
  [
    'condition=Available',
    of(deployment, { conditions: [condition('Available', true)], observedGeneration: 0 }),
    undefined,
    true,
    false,
  ],
];

const partition = (at) => ({ updateStrategy: { rollingUpdate: { partition: at } } });
const ROLLOUT = [
  ['complete', of(deployment, { replicas: 3 }), undefined, true],
  ['scaled to zero', of(deployment, { replicas: 0 }), undefined, true],
  ['half updated', of(deployment, { replicas: 3, updated: 2 }), undefined, false],
  ['an old pod left', of(deployment, { replicas: 3, status: { replicas: 4 } }), undefined, false],
  ['unavailable', of(deployment, { replicas: 3, ready: 2 }), undefined, false],
  ['stalled', of(deployment, { ready: 0, conditions: STALLED }), undefined, false],
  ['just changed', of(deployment, {}), bump, false],
  ['complete', of(daemonSet, { desired: 2 }), undefined, true],
  ['half updated', of(daemonSet, { desired: 2, updated: 1 }), undefined, false],
  ['unavailable', of(daemonSet, { desired: 2, ready: 1 }), undefined, false],
  ['just created', of(daemonSet, { status: null }), undefined, false],
  ['complete', of(statefulSet, { replicas: 3 }), undefined, true],
  ['half updated', of(statefulSet, { replicas: 3, updated: 1 }), undefined, false],
  ['at its partition', of(statefulSet, { replicas: 3, updated: 1, spec: partition(2) }), undefined, true],
  ['short of its partition', of(statefulSet, { replicas: 3, updated: 1, spec: partition(1) }), undefined, false],
  ['on no node', of(daemonSet, { desired: 0 }), undefined, true, false],
  [
    'under OnDelete',
    of(daemonSet, { updated: 0, spec: { updateStrategy: { type: 'OnDelete' } } }),
    undefined,
    false,
    true,
  ],
  ['scaling down', of(statefulSet, { replicas: 3, spec: { replicas: 2 } }), undefined, true, false],
  [
    'within minReadySeconds',
    of(statefulSet, { spec: { minReadySeconds: 60 }, status: { availableReplicas: 0 } }),
    undefined,
    true,
    false,
  ],
];

describe('beside the real kubectl', () => {
  const lab = useLab();
  beforeAll(() => lab.cluster.create(crd('example.com', 'Thing')));
  let count = 0;

  async function compare([, build, change, byKubectl, byUntild = byKubectl], args, check, params) {
    const made = await lab.cluster.create(build(`object-${++count}`));
    await change?.(lab.cluster, made);
    const { kind, metadata } = made;
    // What is expected to pass gets all the time that a loaded machine needs.
    const kubectl = await lab.cluster.kubectl([
      ...args,
      `${kind}/${metadata.name}`,
      `--timeout=${byKubectl ? 60 : 1}s`,
    ]);
    const { status } = await lab.untild.check(check, { kind, name: metadata.name, namespace: NS, ...params });
    expect([200, 412, 424]).toContain(status);
    expect({ kubectl: kubectl.code === 0, untild: status === 200 }, kubectl.output).toEqual({
      kubectl: byKubectl,
      untild: byUntild,
    });
  }

  it.concurrent.each(WAIT)('wait --for=%s (%#)', (...row) =>
    compare(row, ['wait', `--for=${row[0]}`], 'resource', { for: row[0] }),
  );

  it.concurrent.each(ROLLOUT)('rollout status: %s (%#)', (...row) => compare(row, ['rollout', 'status'], 'rollout'));
});
