import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { loadAll } from 'js-yaml';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { apiRoot, apiVersionOf, KINDS } from '../../src/query/kinds.js';
import { startCluster } from '../lab/cluster.js';
import { eventually } from '../lab/eventually.js';
import { needs } from '../lab/needs.js';
import { event, installOpenShiftKinds, node, pod } from '../lab/objects.js';
import { startUntild } from '../lab/untild.js';
import { ROOT } from '../package/checkout.js';

const DEPLOY = join(ROOT, 'deploy');
const MANIFESTS = readdirSync(DEPLOY).filter((file) => file.endsWith('.yaml'));
const read = (file) => readFileSync(join(DEPLOY, file), 'utf8');

const LOGS = 'rbac-logs.yaml';
const rulesIn = (file) => loadAll(read(file)).flatMap((object) => object.rules ?? []);

it('grants only reading, by name, and no Secrets or subresources but the logs of the optional role', () => {
  expect(rulesIn(LOGS)).toEqual([{ apiGroups: [''], resources: ['pods/log'], verbs: ['get'] }]);
  const rules = MANIFESTS.filter((file) => file !== LOGS).flatMap(rulesIn);
  expect(new Set(rules.flatMap(({ verbs }) => verbs))).toEqual(new Set(['get', 'list', 'watch']));
  expect(rules.flatMap(({ resources = [] }) => resources).filter((name) => /secret|[*/]/.test(name))).toEqual([]);
});

it("names the package's version in every image of untild", () => {
  const tags = MANIFESTS.flatMap((file) => read(file).match(/(?<=image: \S+\/untild:)\S+/g) ?? []);
  expect(new Set(tags)).toEqual(new Set([JSON.parse(read('../package.json')).version]));
});

needs('kubernetes-1.34')('the manifests', () => {
  let cluster, token;
  const apply = (file) => cluster.kubectl(['apply', '--validate=strict', '-f', join(DEPLOY, file)]);
  beforeAll(async () => {
    cluster = await startCluster();
    await installOpenShiftKinds(cluster);
    await apply('rbac.yaml');
    token = (await cluster.kubectl(['create', 'token', 'untild', '-n', 'untild'])).stdout.trim();
    await eventually(() => cluster.api('GET', '/api/v1/nodes', undefined, { token }));
  });
  afterAll(() => cluster?.stop());

  // The namespace has the server warn of any pod template that is not "restricted".
  it.each(MANIFESTS)('%s is accepted without a warning', async (file) => {
    expect(await apply(file)).toMatchObject({ code: 0, stderr: '' });
  });

  it('let the ServiceAccount list every kind that a check reads, but those that hold credentials', async () => {
    const refused = [];
    for (const kind of Object.values(KINDS)) {
      const path = `${apiRoot(apiVersionOf(kind))}/${kind.plural}`;
      await cluster.api('GET', path, undefined, { token }).catch(({ status }) => refused.push([kind.plural, status]));
    }
    expect(refused).toEqual([
      ['secrets', 403],
      ['machineconfigs', 403],
    ]);
  });

  it('let untild explain a blocker under that ServiceAccount', async () => {
    await cluster.create(node('down', { ready: false }));
    const stuck = await cluster.create(pod('default', 'stuck', { node: 'down', phase: 'Pending' }));
    await cluster.create(event(stuck, { message: 'the volume is missing' }));
    const untild = await startUntild({ kubeconfig: cluster.writeKubeconfig({ token }) });
    const explained = async () => (await untild.check('pods', { name: 'stuck' })).body.msg;
    await expect.poll(explained, { timeout: 30_000 }).toMatch(/node down is not Ready.*the volume is missing/);
    expect((await untild.check('api-ready', { group: 'apps/v1' })).status).toBe(200);
    await untild.stop();
  });
});
