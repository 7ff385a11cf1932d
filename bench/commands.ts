import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import yaml from 'js-yaml';
import { condaInstall } from '../test/lab/conda.js';
import { cleanEnvironment } from '../test/lab/environment.js';
import { condition, deployment, installOpenShiftKinds, node, statefulSet } from '../test/lab/objects.js';
import { mustRun } from '../test/lab/processes.js';
import { NODE_TS } from '../test/lab/typescript.js';
import { UNTILD } from '../test/lab/untild.js';
import { apiRequests, exitOf, inParallel, inTurns, median, ms } from './measure.js';
import { onCluster, passed } from './rig.js';

const OC = { name: 'openshift-cli-4.20.2', packages: ['openshift-cli=4.20.2'] };
const HELM = { name: 'helm-4.2.0', packages: ['kubernetes-helm=4.2.0'] };
const STABLE_SECONDS = 5;
const OBJECTS_OF_A_KIND = 60;

function timer(cluster) {
  const env = cleanEnvironment({ HOME: cluster.dir, KUBECONFIG: cluster.kubeconfig, NODE_EXTRA_CA_CERTS: undefined });
  return async (argv) => -performance.now() + (await exitOf(argv, { env }));
}

async function fromNothing(report, cluster) {
  await cluster.create(node('ready'));
  const file = join(cluster.dir, 'untild');
  await mustRun([...NODE_TS, join(import.meta.dirname, '../scripts/build-binary.ts'), file]);
  const words = ['wait', 'node-ready', 'name=ready'];
  const bareGet = join(import.meta.dirname, 'bare-get.mjs');
  const argv = {
    kubectl: [cluster.bin.kubectl, 'wait', '--for=condition=Ready', 'node/ready'],
    file: [file, ...words],
    node: [...UNTILD, ...words],
    bare: [UNTILD[0], bareGet, `${cluster.server}/api/v1/nodes/ready`, cluster.caFile, cluster.token],
  };
  const took = await inTurns(41, Object.keys(argv), (id) => timer(cluster)(argv[id]));
  const beside = (id) => `${ms(took[id])}: ${(took[id] / took.kubectl).toFixed(2)} times`;
  report('a Ready node, from nothing: `kubectl wait`', '', ms(took.kubectl));
  report('the same: the single file', '', beside('file'));
  report('the same: `node dist/main.js`', '', beside('node'));
  report('the same: a bare Node script', '', beside('bare'));
}

async function stableOperators(report, cluster, untild) {
  await installOpenShiftKinds(cluster);
  const create = (kind, name, status) =>
    cluster.create({ apiVersion: 'config.openshift.io/v1', kind, metadata: { name }, spec: {}, status });
  await create('ClusterVersion', 'version', { desired: { version: '4.20.2' } });
  const conditions = [condition('Available', true), condition('Progressing', false), condition('Degraded', false)];
  const versions = [{ name: 'operator', version: '4.20.2' }];
  await inParallel(0, 34, (index) => create('ClusterOperator', `operator-${index}`, { conditions, versions }));
  const argv = {
    curl: ['curl', '-sf', `${untild.url}/v1/wait/cluster-operators?stable_for=${STABLE_SECONDS}`],
    oc: [
      join(await condaInstall(OC), 'bin/oc'),
      'adm',
      'wait-for-stable-cluster',
      `--minimum-stable-period=${STABLE_SECONDS}s`,
    ],
  };
  const { curl, oc } = await inTurns(
    3,
    Object.keys(argv),
    async (id) => (await timer(cluster)(argv[id])) - STABLE_SECONDS * 1000,
  );
  const what = `34 operators, stable for ${STABLE_SECONDS} s: time over that for curl, \`oc adm wait-for-stable-cluster\``;
  report(what, '', `${ms(curl)}, ${ms(oc)}`);
}

/** Ten kinds. The workloads want no pods, since the lab's control plane has no nodes to run them on. */
function manifest(namespace) {
  const plain = (apiVersion, kind, rest) => (name) => ({ apiVersion, kind, metadata: { name, namespace }, ...rest });
  const rbac = 'rbac.authorization.k8s.io';
  const builders = [
    (name) => deployment(namespace, name, { replicas: 0, status: null }),
    (name) => statefulSet(namespace, name, { replicas: 0, status: null }),
    plain('v1', 'Service', { spec: { type: 'ExternalName', externalName: 'example.com' } }),
    plain('v1', 'ConfigMap', { data: { key: 'value' } }),
    plain('v1', 'Secret', { stringData: { key: 'value' } }),
    plain('v1', 'ServiceAccount'),
    plain('v1', 'LimitRange', { spec: { limits: [] } }),
    plain('networking.k8s.io/v1', 'NetworkPolicy', { spec: { podSelector: {} } }),
    plain(`${rbac}/v1`, 'Role', { rules: [] }),
    plain(`${rbac}/v1`, 'RoleBinding', { roleRef: { apiGroup: rbac, kind: 'Role', name: 'app-0' } }),
  ];
  const objects = builders.flatMap((build) =>
    Array.from({ length: OBJECTS_OF_A_KIND }, (_, index) => build(`app-${index}`)),
  );
  return objects.map((object) => yaml.dump(object, { skipInvalid: true, noRefs: true })).join('---\n');
}

/** `helm install --wait`, beside the same install without `--wait` and then `ready`. */
async function everythingApplied(report, cluster, start) {
  const helm = join(await condaInstall(HELM), 'bin/helm');
  const time = timer(cluster);
  const chart = join(cluster.dir, 'chart');
  mkdirSync(join(chart, 'templates'), { recursive: true });
  writeFileSync(join(chart, 'Chart.yaml'), 'apiVersion: v2\nname: shop\nversion: 1.0.0\n');
  async function install(...flags) {
    const namespace = await cluster.namespace();
    const objects = manifest(namespace);
    writeFileSync(join(chart, 'templates/all.yaml'), objects);
    return { objects, took: await time([helm, 'install', 'shop', chart, '-n', namespace, ...flags]) };
  }

  const waiting = await install('--wait');
  const plain = await install();
  async function askNewService() {
    const untild = await start();
    const began = performance.now();
    const { total } = await passed(untild.wait('ready', { objects: plain.objects }));
    const measured = { total, took: performance.now() - began, ...(await apiRequests(untild)) };
    await untild.stop();
    return measured;
  }
  // The first call may have to wait for the controllers. The median of the later ones shows untild's own cost.
  const first = await askNewService();
  const later = [];
  while (later.length < 9) later.push(await askNewService());
  const took = median(later.map((each) => each.took));
  const { total, get, list, watch } = later.at(-1);
  const measured = `${ms(waiting.took)}; ${ms(plain.took)} and ${ms(first.took)}`;
  report(`${total} objects of ten kinds: \`helm install --wait\`; \`helm install\`, then \`ready\``, '', measured);
  report('the same objects, once they are ready: `ready`', '', ms(took));
  report(
    'the same: its requests',
    '12 lists',
    `${list} lists, ${watch} watches, ${get} GETs`,
    list <= 12 && watch <= 10,
  );
}

/** untild beside the commands that people would use instead. */
export async function commands(report) {
  await onCluster(async (cluster, start) => {
    await fromNothing(report, cluster);
    await stableOperators(report, cluster, await start());
  });
  await onCluster((cluster, start) => everythingApplied(report, cluster, start), { controllers: true });
}
