import { readFileSync } from 'node:fs';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { untildFor } from '../faults/rig.js';
import { clusterOperator, clusterVersion, MD5SUM, pool } from '../incidents/reports.js';
import { startCluster } from '../lab/cluster.js';
import { needs } from '../lab/needs.js';
import { deployment, installOpenShiftKinds, job, node, pod } from '../lab/objects.js';

const page = readFileSync(new URL('../../docs/security.md', import.meta.url), 'utf8');
const table = page.split('## The least RBAC')[1].split('\n## ')[0];
const ROWS = [...table.matchAll(/^\| `(\S+)` +\|([^|]*)/gm)].map(([, check, cell]) => [
  check,
  cell.match(/(?<=`)[a-z]\S+(?=`)/g),
]);

const CALLS = {
  'node-ready': { name: 'a' },
  'node-annotations': { name: 'a' },
  'node-selector': { selector: 'role=infra' },
  'node-drained': { name: 'drained' },
  'image-pulled': { name: 'a', image: 'app:1' },
  pods: { name: 'web-a' },
  job: { name: 'once' },
  rollout: { kind: 'Deployment', name: 'web' },
  resource: { kind: 'cm', name: 'settings' },
  ready: { objects: 'deploy/web' },
  'static-pod': { name: 'web', namespace: 'default', on_nodes: 'a' },
  'cluster-version': {},
  'cluster-operators': { version: '4.10.3' },
  'machine-config-pool': { current: true },
};

it('has a row for each check of objects', () => {
  expect(ROWS.map(([check]) => check)).toEqual(Object.keys(CALLS));
});

needs('kubernetes-1.34')('the least RBAC in the manual', () => {
  let cluster;
  beforeAll(async () => {
    cluster = await startCluster();
    await installOpenShiftKinds(cluster);
    const objects = [
      node('a', { labels: { role: 'infra' }, annotations: MD5SUM, images: ['app:1'] }),
      pod('default', 'web-a', { node: 'a', annotations: { 'kubernetes.io/config.mirror': 'hash' } }),
      node('drained', { unschedulable: true }),
      job('default', 'once'),
      deployment('default', 'web'),
      { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'settings', namespace: 'default' } },
      clusterVersion({ '4.10.3': 'Completed' }),
      clusterOperator('dns', '4.10.3'),
      pool('worker'),
    ];
    for (const object of objects) await cluster.create(object);
  });
  afterAll(() => cluster?.stop());

  it.for(ROWS)('is enough for %s: %s', async ([check, reads], test) => {
    const rules = reads.map((name) => {
      const [resource, ...group] = name.split('.');
      return { apiGroups: [group.join('.')], resources: [resource], verbs: ['get', 'list', 'watch'] };
    });
    const kubeconfig = cluster.writeKubeconfig({ token: await cluster.userWith(rules) });
    const untild = await untildFor(test, { kubeconfig });
    // Stability takes a watch as well as a read.
    const { body } = await untild.wait(check, { ...CALLS[check], stable_for: '500ms', timeout: 30 });
    expect(body).toMatchObject({ outcome: 'satisfied' });
    expect((await untild.check('api-ready')).status).toBe(200);
  });
});
