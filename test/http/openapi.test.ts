import { appendFileSync, readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { Ajv2020 } from 'ajv/dist/2020.js';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { tempDir } from '../lab/cleanup.js';
import { startCluster } from '../lab/cluster.js';
import { needs } from '../lab/needs.js';
import { job, node } from '../lab/objects.js';
import { run } from '../lab/processes.js';
import { startUntild } from '../lab/untild.js';
import { copyCheckout, ROOT } from '../package/checkout.js';
import { NODE_TS } from '../lab/typescript.js';

const CHECKS = readdirSync(join(ROOT, 'schemas/checks')).map((file) => file.replace('.json', ''));

describe('the files that are made from schemas/', () => {
  const check = (root) => run([...NODE_TS, join(root, 'scripts/generate.ts'), '--check']);

  it('are up to date', async () => {
    expect(await check(ROOT)).toMatchObject({ code: 0, output: '' });
  });

  it('are found out when they are not', async () => {
    const copy = copyCheckout(tempDir('stale').dir);
    symlinkSync(join(ROOT, 'node_modules'), join(copy, 'node_modules'));
    appendFileSync(join(copy, 'docs/checks.md'), 'Stale.\n');
    expect(await check(copy)).toMatchObject({ code: 1, stderr: expect.stringContaining('checks.md is out of date') });
  });
});

needs('kubernetes-1.34')('/openapi.json', () => {
  let cluster, untild, api;
  const ajv = new Ajv2020({ strict: false });
  beforeAll(async () => {
    cluster = await startCluster();
    untild = await startUntild({ kubeconfig: cluster.kubeconfig, args: ['--trust-local'] });
    api = (await untild.get('/openapi.json')).body;
    ajv.addSchema(api, 'api');
  });
  afterAll(async () => {
    await untild?.stop();
    await cluster?.stop();
  });

  /** What is wrong with `value` under the JSON schema of a request body or a response. */
  function errorsIn({ content }, value) {
    const validate = ajv.getSchema(`api${content['application/json'].schema.$ref}`);
    return validate(value) ? [] : validate.errors;
  }

  it('has both routes of each check, with references that resolve and unique operation IDs', async () => {
    for (const route of ['wait', 'check']) {
      const paths = Object.keys(api.paths).filter((path) => path.startsWith(`/v1/${route}/`));
      expect(paths).toEqual(CHECKS.map((check) => `/v1/${route}/${check}`));
    }
    expect((await untild.get('/v1/checks')).body.checks.map(({ name }) => name)).toEqual(CHECKS);
    const text = JSON.stringify(api);
    const references = new Set(text.match(/(?<="\$ref":")[^"]+/g));
    expect([...references].filter((reference) => !ajv.getSchema(`api${reference}`))).toEqual([]);
    expect(new Set(text.match(/"operationId":"[^"]+"/g)).size).toBe(CHECKS.length * 4);
  });

  it('gives the content type of each other route', async () => {
    const others = Object.entries(api.paths).filter(([, { post }]) => !post);
    expect(others).toHaveLength(8);
    await untild.check('api-ready');
    for (const [path, { get }] of others) {
      const { status, headers } = await untild.get(path.replace('{id}', '1'));
      expect(get.responses[status].content, path).toHaveProperty([headers['content-type'].split(';')[0]]);
    }
  });

  it.each(CHECKS)('accepts the examples of %s, and no unknown key', (check) => {
    const { requestBody } = api.paths[`/v1/wait/${check}`].post;
    const { examples } = api.components.schemas[requestBody.content['application/json'].schema.$ref.split('/').pop()];
    expect(examples.flatMap((example) => errorsIn(requestBody, example))).toEqual([]);
    expect(errorsIn(requestBody, { ...examples[0], unheard_of: 1 })).not.toEqual([]);
  });

  it('describes real replies of every outcome', async () => {
    await cluster.create(node('up'));
    await cluster.create(node('down', { ready: false, message: 'PLEG is not healthy' }));
    await cluster.create(job('default', 'broken', { state: 'failed' }));
    const blind = await startUntild();
    const nested = { check: 'any', checks: [{ check: 'node-ready', name: 'down' }] };
    const cases = [
      [200, untild, 'node-ready', { name: 'up', mark: true, fields: { boot: '.status.nodeInfo.bootID' } }],
      [412, untild, 'node-ready', { name: ['up', 'down', 'absent'], timeout: 1 }],
      [412, untild, 'all', { checks: [{ check: 'api-ready' }, nested], timeout: 0 }],
      [424, untild, 'job', { name: 'broken' }],
      [502, blind, 'node-ready', { name: 'up', timeout: 0 }],
      [400, untild, 'node-ready', { name: '' }],
      [403, untild, 'tcp', { host: '127.0.0.1', port: cluster.port }],
    ];
    for (const [expected, service, check, params] of cases) {
      const { status, body } = await service.wait(check, params);
      expect(status, body.msg).toBe(expected);
      const { responses } = api.paths[`/v1/wait/${check}`].post;
      const response = responses[status] ?? responses['4XX'];
      expect(errorsIn(response, body)).toEqual([]);
      expect(errorsIn(response, { ...body, results: [{}] })).not.toEqual([]);
    }
    await blind.stop();
  });
});
