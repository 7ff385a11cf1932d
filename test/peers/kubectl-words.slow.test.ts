import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import yaml from 'js-yaml';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { startCluster } from '../lab/cluster.js';
import { cleanEnvironment } from '../lab/environment.js';
import { needs } from '../lab/needs.js';
import { condition, crd, deployment, job, node, pod } from '../lab/objects.js';
import { run } from '../lab/processes.js';
import { UNTILD } from '../lab/untild.js';

const labels = { app: 'web' };
const UP = pod('shop', 'up', { labels, node: 'a' });
const DOWN = pod('shop', 'down', { ready: false });
const WEB = deployment('shop', 'web', { labels, conditions: [condition('Available', true)] });
const toYaml = (...objects) => objects.map((object) => yaml.dump(object, { skipInvalid: true })).join('---\n');
const READY = '--for=condition=Ready';

/** Two objects each, split in ways that kubectl takes. */
const SPLIT = {
  'touching.yaml': toYaml(DOWN, UP).replace('---', '---# Source: up'),
  'spaced.yaml': `---\n${toYaml(DOWN, UP).replace('---', '---  \t')}---`,
  'windows.yaml': toYaml(DOWN, UP).replaceAll('\n', '\r\n'),
  'stream.json': [DOWN, UP].map((object) => JSON.stringify(object, null, 2)).join('\n'),
  'lines.json': [DOWN, UP].map((object) => JSON.stringify(object)).join('\n'),
};

// Each row: a command line, and whether it passes. The context's namespace is `default`.
const LINES = [
  [`pod/up -n shop ${READY}`, true],
  [`pod/up pod/down -n shop ${READY}`, false],
  [`pod/up ${READY}`, false],
  [`pods up --namespace=shop --for condition=Ready`, true],
  [`po up down -n=shop ${READY}`, false],
  [`job once -nshop --for=condition=complete`, true],
  [`deployments.apps/web -n shop --for=jsonpath={.status.readyReplicas}=1`, true],
  [`pods -n shop -l app=web ${READY}`, true],
  [`pods -n shop -l app=none ${READY}`, false],
  [`pods -A --field-selector spec.nodeName=a ${READY}`, true],
  [`pods -n shop --all ${READY}`, false],
  [`nodes --all ${READY}`, true],
  [`pods,jobs -n shop -l app=web ${READY}`, true],
  [`pods -n shop ${READY}`, false],
  [`pod/up -n shop -l app=web ${READY}`, false],
  [`pod/up deploy/web -n shop --for=create`, true],
  [`pod/here --for=delete`, false],
  [`pod/up --for=delete`, true],
  [`pod/gone job/gone -n shop --for=delete`, true],
  [`pod/gone job/once -n shop --for=delete`, false],
  [`pods -A -l app=web --for=delete`, false],
  [`-f up.yaml ${READY}`, true],
  [`-f up.yaml -f folder/inner/down.yml ${READY}`, false],
  [`-f folder/only-up ${READY}`, true],
  [`-f folder ${READY}`, false],
  [`-f folder -R ${READY}`, false],
  [`-f - -n shop ${READY}`, true],
  [`-f - --for=delete -n shop`, false],
  [`-f missing.yaml ${READY}`, false],
  [`-f touching.yaml ${READY}`, false],
  [`-f stream.json ${READY}`, false],
  [`all -n shop -l app=k --for=delete`, false],
  [`all -n shop -l app=none --for=delete`, true],
  [`managed -n shop --all=true ${READY}`, true],
  [`wd.serving/w -n shop ${READY} -o name --request-timeout=5s`, true],
];

needs('kubernetes-1.34')('the words of kubectl wait', () => {
  let cluster, options;
  beforeAll(async () => {
    cluster = await startCluster();
    await cluster.namespace('shop');
    for (const object of [UP, DOWN, WEB, job('shop', 'once'), node('a'), pod('default', 'here')])
      await cluster.create(object);
    const definition = crd('serving.example.com', 'Widget', { shortNames: ['wd'] });
    definition.spec.names.categories = ['all', 'managed'];
    await cluster.create(definition);
    await cluster.create({
      apiVersion: 'serving.example.com/v1',
      kind: 'Widget',
      metadata: { namespace: 'shop', name: 'w', labels: { app: 'k' } },
      status: { conditions: [condition('Ready', true)] },
    });
    for (const name of ['inner', 'only-up']) mkdirSync(join(cluster.dir, 'folder', name), { recursive: true });
    const files = {
      'up.yaml': toYaml(UP),
      'all.yaml': toYaml(UP, WEB),
      'folder/only-up/up.json': JSON.stringify(UP),
      'folder/only-up/README.md': 'Not a manifest.',
      'folder/inner/down.yml': toYaml(DOWN),
      ...SPLIT,
      'kustomization.yaml': 'resources: [up.yaml]',
      'bad.yaml': 'kind: Secret\nstringData: {password: hunter2}\n',
    };
    for (const [name, text] of Object.entries(files)) writeFileSync(join(cluster.dir, name), text);
    const env = cleanEnvironment({ HOME: cluster.dir, KUBECONFIG: cluster.kubeconfig });
    options = { env, cwd: cluster.dir, input: toYaml(pod(undefined, 'up')) };
  });
  afterAll(() => cluster?.stop());

  const untild = (line) => run([...UNTILD, 'wait', ...line.split(' ')], options);

  it.concurrent.each(LINES)('%s', async (words, passes) => {
    // What is expected to pass gets all the time that a loaded machine needs.
    const line = `${words} --timeout=${passes ? '60s' : '0'}`;
    const [theirs, ours] = await Promise.all([cluster.kubectl(['wait', ...line.split(' ')], options), untild(line)]);
    expect([theirs.code === 0, ours.code === 0], theirs.output + ours.output).toEqual([passes, passes]);
    expect(ours.code).toBeLessThanOrEqual(2);
  });

  it.concurrent.each(Object.keys(SPLIT))('finds in %s the objects that kubectl finds', async (file) => {
    const theirs = await cluster.kubectl(['get', '-f', file, '-o', 'name'], options);
    const ours = await untild(`-f ${file} --for=create -o name`);
    expect([theirs.stdout, ours.stdout]).toEqual(Array(2).fill('pod/down\npod/up\n'));
  });

  it.concurrent.each([
    [0, 'deploy/web -n shop -o=name --timeout=48h', /^deployment.apps\/web\n$/],
    [0, 'rollout kind=deploy namespace=shop --timeout=60s -o json', /^{"ok":true,"check":"rollout"/],
    [2, '-k folder', /kubectl kustomize DIR \| untild wait -f -/],
    [2, '-f .', /kubectl kustomize DIR \| untild wait -f -/],
    [0, '-f all.yaml', /^satisfied: 2 of 2 objects ready/],
    [0, 'all -n shop -l app=web stable_for=10ms', /^satisfied: 2 of 2 objects ready/],
    [1, 'pod down -n shop timeout=0 format=json', /"check":"ready","outcome":"timeout"/],
    [0, 'pods namespace=shop name=up', /^satisfied: 1 of 1 pods ready/],
    [2, '-f bad.yaml', /^error: bad.yaml: document 1 \(line 1\), a Secret, has no name\n$/],
    [2, 'pod/up -n shop namespace=other', /namespace: kubectl's words already give it/],
  ])('exits %i on %s', async (code, line, text) => {
    const result = await untild(line);
    expect([result.code, result.stdout || result.stderr]).toEqual([code, expect.stringMatching(text)]);
  });
});
