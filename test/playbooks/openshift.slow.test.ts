import { mkdirSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, it } from 'vitest';
import { useLab } from '../checks/support.js';
import { clusterOperator, clusterVersion, pool } from '../incidents/reports.js';
import { runPlaybook } from '../lab/ansible.js';
import { needs } from '../lab/needs.js';
import { condition, crd, installOpenShiftKinds } from '../lab/objects.js';
import { playbook, unchanged, waiting } from './plays.js';

const [OLD, NEW] = ['4.15.2', '4.16.8'];
const MCO = 'machineconfiguration.openshift.io';
const rendered = (version) => ({
  apiVersion: `${MCO}/v1`,
  kind: 'MachineConfig',
  metadata: { name: 'rendered-worker-b', annotations: { [`${MCO}/release-image-version`]: version } },
});
const ROUTE = {
  apiVersion: 'route.openshift.io/v1',
  kind: 'Route',
  metadata: { name: 'console', namespace: 'openshift-console' },
  status: { ingress: [{ routerName: 'default', conditions: [condition('Admitted', true)] }] },
};

needs('kubernetes-1.34', 'ansible')('the OpenShift playbook', () => {
  const lab = useLab();

  it("waits for the release, its health, the pools, the operators and the console's route", async () => {
    const { cluster, untild } = lab;
    const script = (object) => cluster.setStatus(object, object.status);
    await installOpenShiftKinds(cluster);
    await cluster.namespace('openshift-console');
    const kinds = [crd(MCO, 'MachineConfig', { scope: 'Cluster' }), crd('route.openshift.io', 'Route')];
    const before = [clusterVersion({ [OLD]: 'Completed' }), clusterOperator('dns', OLD), pool('worker'), rendered(OLD)];
    for (const object of [...kinds, ...before]) await cluster.create(object);

    const collections = join(cluster.dir, 'ansible_collections');
    mkdirSync(join(collections, 'untild'), { recursive: true });
    symlinkSync(dirname(playbook('openshift')), join(collections, 'untild/untild'));
    const run = runPlaybook(playbook('openshift'), {
      vars: { untild_url: untild.url, release: NEW, settle_for: 1 },
      env: { ANSIBLE_COLLECTIONS_PATH: cluster.dir, PYTHONDONTWRITEBYTECODE: '1' },
    });

    await waiting(untild, /has not begun/);
    const failing = condition('Failing', true, { message: 'a manifest was refused' });
    await script(clusterVersion({ [NEW]: 'Completed' }, { conditions: [failing] }));
    await waiting(untild, /a manifest was refused/);
    await script(clusterVersion({ [NEW]: 'Completed' }));
    await waiting(untild, /has not rendered/);
    await cluster.patch(rendered(NEW), rendered(NEW));
    await waiting(untild, /dns: VersionMismatch/);
    await script(clusterOperator('dns', NEW));
    await waiting(untild, /console: NotFound/);
    await cluster.create(ROUTE);
    expect(unchanged(await run)).toEqual({ localhost: 4 });
  });
});
