// Plays two real incidents and an apply against a real API server, with scripted nodes. `npm run demo`, or with `-- --keep`.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs, styleText } from 'node:util';
import yaml from 'js-yaml';
import { INFRA, MD5SUM, SLICE_EXISTS } from '../test/incidents/reports.js';
import { which } from '../test/lab/cache.js';
import { startCluster } from '../test/lab/cluster.js';
import { cleanEnvironment } from '../test/lab/environment.js';
import { eventually } from '../test/lab/eventually.js';
import { condition, crd, daemonSet, deployment, event, node, pod } from '../test/lab/objects.js';
import { run } from '../test/lab/processes.js';
import { startUntild } from '../test/lab/untild.js';

const IMAGE = 'registry.example.com/openshift/node:v3.11';
const NAMESPACE = 'openshift-node';
const CRI_O = { runtime: 'cri-o://1.11.16' };
const BOTH = 'master-1,infra-1';

const paint = (style, text) => (process.stdout.isTTY && process.stdout.hasColors() ? styleText(style, text) : text);
const heading = (text) => console.log(`\n${paint('bold', `== ${text} ==`)}`);
const tell = (text) => console.log(`\n${paint('cyan', text.replace(/^/gm, '# '))}`);
const aside = (text) => console.log(paint('dim', `        (${text})`));

/** Prints a curl call, makes it, and prints its answer as it comes. Throws unless it ends in `outcome`. */
async function curl(untild, path, params, outcome, meanwhile) {
  const data = params.split(' ').flatMap((param) => [param.startsWith('@') ? '--data-binary' : '-d', param]);
  const flags = meanwhile ? '-sN' : '-s';
  console.log(
    paint('bold', `$ curl ${flags} ${path.includes('?') ? `"$UNTILD${path}"` : `$UNTILD${path}`} ${data.join(' ')}`),
  );
  let seen = '';
  const onOutput = (text) => {
    seen += text;
    process.stdout.write(text);
  };
  const said = (text) => eventually(() => seen.includes(text), { what: `curl to print "${text}"` });
  const call = run(['curl', flags, untild.url + path, ...data], { onOutput, env: cleanEnvironment() });
  await Promise.all([call, meanwhile?.(said)]);
  if (!seen.split('\n').some((line) => line.startsWith(`${outcome}: `))) throw new Error(`Expected "${outcome}".`);
}

async function lateNodes(cluster, untild) {
  heading('"No schedulable nodes found", halfway through an install');
  await cluster.namespace(NAMESPACE);
  await cluster.create(node('master-1', { ...CRI_O, annotations: MD5SUM, images: [IMAGE] }));
  const sync = await cluster.create(daemonSet(NAMESPACE, 'sync', { image: IMAGE }));
  const counts = (options) => cluster.setStatus(sync, daemonSet(NAMESPACE, 'sync', options).status);
  const syncPod = (name, options) =>
    pod(NAMESPACE, name, { owner: sync, labels: { app: 'sync' }, image: IMAGE, ...options });
  await cluster.create(syncPod('sync-7xk2p', { node: 'master-1' }));
  const infraNode = 'selector=node-role.kubernetes.io/infra=true';
  const rollout = `kind=ds namespace=${NAMESPACE} name=sync`;

  tell(
    'A DaemonSet, sync, labels each node. Only master-1 has joined so far.\nThe installer looks once for an infra node, minutes too early:',
  );
  await curl(untild, '/v1/check/node-selector', `${infraNode} format=text`, 'pending');

  tell('Waiting for the DaemonSet is no cure. It is complete, at one pod of one:');
  await curl(untild, '/v1/wait/rollout', `${rollout} format=text`, 'satisfied');

  tell('Name the nodes that you expect, and the wait holds:');
  await curl(untild, '/v1/wait/rollout', `${rollout} on_nodes=${BOTH} timeout=2s format=text`, 'timeout');

  const infra = await cluster.create(node('infra-1', CRI_O));
  const stuck = await cluster.create(syncPod('sync-m4qzd', { node: 'infra-1', phase: 'Pending' }));
  const pulling = { type: 'Normal', reason: 'Pulling', message: `Pulling image "${IMAGE}"` };
  await cluster.create(event(stuck, { ...pulling, at: Date.now() - 29 * 60_000 }));
  await counts({ desired: 2, ready: 1 });
  tell('infra-1 joins, but half an hour later sync has still not annotated it. The timeout says why:');
  await curl(untild, '/v1/wait/node-annotations', `name=${BOTH} timeout=2s format=text`, 'timeout');

  tell('But that image was pre-pulled, into Docker. This needs no waiting:');
  await curl(untild, '/v1/wait/image-pulled', `name=infra-1 image=${IMAGE} runtime=docker format=text`, 'failed');

  tell('So just wait for the infra node. One call, no retry loop, and an answer the moment it holds:');
  await curl(untild, '/v1/wait/node-selector', `${infraNode} timeout=5m format=progress`, 'satisfied', async (said) => {
    await said('TooFew');
    await sleep(1500);
    aside('the pull ends, and sync labels infra-1, which is still cordoned');
    await cluster.setStatus(infra, node('infra-1', { ...CRI_O, images: [IMAGE] }).status);
    await cluster.setStatus(stuck, syncPod('sync-m4qzd').status);
    await counts({ desired: 2 });
    await cluster.patch(infra, { metadata: { labels: INFRA, annotations: MD5SUM }, spec: { unschedulable: true } });
    await said('Cordoned');
    await sleep(1500);
    aside('the installer uncordons it');
    await cluster.patch(infra, { spec: { unschedulable: false } });
  });

  tell('A wait only reads, so it can be repeated. The ones that timed out now pass:');
  await curl(untild, '/v1/wait/rollout', `${rollout} on_nodes=${BOTH} format=text`, 'satisfied');
  await curl(untild, '/v1/wait/node-annotations', `name=${BOTH} format=text`, 'satisfied');
}

async function lostNode(cluster, untild) {
  heading('A node never returns from its upgrade');
  await cluster.create(node('worker-1', { ...CRI_O, ready: false, message: SLICE_EXISTS, unschedulable: true }));
  tell("This wait fails, with the kubelet's own words and what to do. Ansible shows the first line as the task's msg:");
  await curl(untild, '/v1/wait/node-ready', 'name=worker-1 timeout=2s format=text', 'timeout');
}

async function apply(cluster, untild) {
  heading('One wait for everything that was applied');
  const namespace = await cluster.namespace('shop');
  const web = deployment(namespace, 'web', { status: null });
  const metadata = (name, labels) => ({ name, namespace, labels });
  const spec = { selector: { app: 'wbe' }, ports: [{ port: 80 }] };
  const service = { apiVersion: 'v1', kind: 'Service', metadata: metadata('web'), spec };
  const database = { apiVersion: 'example.com/v1', kind: 'Database', metadata: metadata('orders') };
  const objects = [crd('example.com', 'Database'), web, service, database];
  const file = join(cluster.dir, 'app.yaml');
  writeFileSync(file, objects.map((object) => yaml.dump(object, { skipInvalid: true })).join('---\n'));
  for (const object of objects) await cluster.create(object);
  await cluster.create(pod(namespace, 'web-1', { labels: { app: 'web' } }));
  await cluster.setStatus(web, deployment(namespace, 'web').status);

  tell('app.yaml has a CRD, a Deployment, a Service and a Database. All four exist, and two do not work:');
  await curl(untild, '/v1/wait/ready?timeout=2s&format=text', `@${file}`, 'timeout');

  await cluster.patch(service, { spec: { selector: { app: 'web' } } });
  await cluster.create({
    apiVersion: 'discovery.k8s.io/v1',
    kind: 'EndpointSlice',
    metadata: metadata('web-1', { 'kubernetes.io/service-name': 'web' }),
    addressType: 'IPv4',
    endpoints: [{ addresses: ['192.0.2.1'], conditions: { ready: true } }],
  });
  await cluster.setStatus(database, { conditions: [condition('Ready', true, { observedGeneration: 1 })] });
  tell("With the selector mended and the Database's operator running:");
  await curl(untild, '/v1/wait/ready?timeout=1m&format=text', `@${file}`, 'satisfied');
}

function invite({ bin, kubeconfig }, untild) {
  heading('Your turn');
  console.log(`
In another terminal:

  export UNTILD=${untild.url} KUBECONFIG=${kubeconfig}
  curl -s $UNTILD/v1/wait/node-ready -d min_count=3 -d timeout=2s
  curl -s $UNTILD/v1/wait/node-selector -d selector=demo=yes -d format=text &
  ${bin.kubectl} label node infra-1 demo=yes

${untild.url}/ lists the waits. Press Ctrl-C to stop.`);
}

const { keep } = parseArgs({ options: { keep: { type: 'boolean' } } }).values;
if (!which('curl')) {
  console.error('The demo needs curl on the PATH.');
  process.exit(1);
}

console.log('Starting a real etcd and kube-apiserver on loopback, and untild. The nodes are scripted.');
const cluster = await startCluster();
let untild;
try {
  untild = await startUntild({ kubeconfig: cluster.kubeconfig, args: ['--trust-local'] });
  console.log(paint('bold', `$ UNTILD=${untild.url}`));
  await lateNodes(cluster, untild);
  await lostNode(cluster, untild);
  await apply(cluster, untild);
  if (keep) {
    const interrupted = new Promise((resolve) => process.on('SIGINT', resolve).on('SIGTERM', resolve));
    invite(cluster, untild);
    await interrupted;
  } else console.log('\nThat is all. To make calls of your own: npm run demo -- --keep');
} finally {
  await untild?.stop();
  await cluster.stop();
}
