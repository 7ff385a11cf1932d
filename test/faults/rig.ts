import { eventually } from '../lab/eventually.js';
import { node } from '../lab/objects.js';
import { startRelay } from '../lab/relay.js';
import { startUntild } from '../lab/untild.js';

let nodes = 0;

/** An untild that ends with the test. `test` is the test's context. */
export async function untildFor(test, options) {
  const untild = await startUntild(options);
  test.onTestFinished(() => untild.stop('SIGKILL'));
  return untild;
}

/** A new node that is not ready, and the means to change that. */
export async function newNode(cluster, options) {
  const name = `worker-${++nodes}`;
  const created = await cluster.create(node(name, { ready: false, labels: { only: name }, ...options }));
  return { name, setReady: (ready = true) => cluster.setStatus(created, node(name, { ready }).status) };
}

/** A relay, an untild behind it and a new node, all for one test. */
export async function rig(test, cluster, { token, ready = false, ...options } = {}) {
  const relay = await startRelay(cluster);
  test.onTestFinished(() => relay.stop());
  const kubeconfig = token ? relay.writeKubeconfig({ token }) : relay.kubeconfig;
  const untild = await untildFor(test, { kubeconfig, ...options });
  const watching = (match) => eventually(() => relay.openWatches(match) > 0, { what: 'a watch' });
  return { relay, untild, watching, ...(await newNode(cluster, { ready })) };
}

/** The requests for one resource. A wait on nodes reads their Leases too, which have a back-off of their own. */
export const requestsFor = (relay, plural) => relay.requests.filter(({ url }) => url.includes(`/${plural}`));

/** The two ways in which untild reads: one object by its name, and a set. */
export const CHOOSERS = [
  ['one name', (name) => ({ name })],
  ['a selector', (name) => ({ selector: `only=${name}`, min_count: 1 })],
];
