import { readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import yaml from 'js-yaml';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { useLab } from '../checks/support.js';
import { linkCollection, runPlaybook } from '../lab/ansible.js';
import { needs } from '../lab/needs.js';
import { crd, deployment, event, job, node, pod } from '../lab/objects.js';
import { freePort, listen } from '../lab/ports.js';
import { run } from '../lab/processes.js';
import { UNTILD } from '../lab/untild.js';

const read = (path) => readFileSync(join(import.meta.dirname, '../..', path), 'utf8');
const page = read('docs/migration.md');
const readmeTask = /# After\n([^]*?)```/.exec(read('README.md'))[1];
const WAIT = 'untild.untild.wait';
const pageTasks = [...page.matchAll(/```yaml\n([^]*?)```/g)].flatMap(([, text]) => text.match(/^- .*\n(?: .*\n)*/gm));
const waits = pageTasks.filter((text) => text.includes(WAIT));
const ownTasks = waits.concat(readmeTask);

/** The same call through `uri`, made as the page says: the check ends the URL, and the rest is the body. */
function asUri(text) {
  const [{ [WAIT]: call, register }] = yaml.load(text);
  const { check, ...body } = call;
  const uri = { url: `{{ service_url }}/v1/wait/${check}`, method: 'POST', body_format: 'json', body };
  return `- ${JSON.stringify({ uri, register: register && `${register}_by_uri` })}\n`;
}
const tasks = waits.map(asUri);
const curls = page.match(/^curl --.*/gm);
const inShop = (apiVersion, kind, name, rest) => ({ apiVersion, kind, metadata: { name, namespace: 'shop' }, ...rest });
const claim = (name, phase) =>
  inShop('v1', 'PersistentVolumeClaim', name, {
    spec: { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Gi' } } },
    status: { phase },
  });

needs('ansible', 'curl')('the calls of docs/migration.md and the README', () => {
  const lab = useLab({ args: ['--allow-target', '127.0.0.1'] });
  let port;
  let shop;
  let leftovers;
  beforeAll(async () => {
    port = await freePort();
    linkCollection(lab.cluster.dir);
    await lab.cluster.namespace('shop');
    const old = [claim('old-data', 'Bound'), pod('shop', 'legacy', { labels: { app: 'legacy' } })];
    leftovers = await Promise.all(old.map((object) => lab.cluster.create(object)));
  });
  afterAll(() => shop?.close());

  /** Runs every call by one route. Gives Ansible's output and recap, and curl's statuses. */
  async function callAll(route) {
    const file = join(lab.cluster.dir, `${route}.yml`);
    const show = `- debug: { msg: "{{ db.reply.matched[0].fields.endpoint }} and {{ db_by_uri.json.matched[0].fields.endpoint }}" }\n`;
    // The task has no route for a single read, but a deadline that has passed makes it one.
    const once = (task) =>
      task.replace(/(check: [\w-]+)(,?)/, (_all, check, comma) => `${check}${comma || '\n   '} deadline: 1${comma}`);
    const own = route === 'check' ? ownTasks.map(once) : ownTasks;
    const body = [...own, ...tasks, route === 'wait' ? show : '']
      .join('')
      .replaceAll('/v1/wait/', `/v1/${route}/`)
      .replace(/^/gm, '    ');
    writeFileSync(file, `- hosts: all\n  gather_facts: false\n  ignore_errors: true\n  tasks:\n${body}`);
    const vars = {
      service_url: lab.untild.url,
      untild_executable: UNTILD[1],
      shop_url: `http://127.0.0.1:${port}`,
      db_host: '127.0.0.1',
      db_port: port,
      applied: {
        changed: true,
        result: { results: [deployment('shop', 'web'), job('shop', 'migrate')].map((result) => ({ result })) },
      },
    };
    const env = {
      ANSIBLE_COLLECTIONS_PATH: lab.cluster.dir,
      KUBECONFIG: lab.cluster.kubeconfig,
      PYTHONDONTWRITEBYTECODE: '1',
    };
    const { output, recap } = await runPlaybook(file, { vars, env, inventory: 'node-1,' });
    const statuses = [];
    for (const line of curls) {
      const command = `${line.replace('/v1/wait/', `/v1/${route}/`)} -s -o /dev/null -w '%{http_code}'`;
      statuses.push(
        (await run(['sh', '-c', command], { env: { PATH: process.env.PATH, UNTILD: lab.untild.url } })).stdout,
      );
    }
    return { output, recap: recap['node-1'], statuses };
  }

  it('all fail before their state is reached, and all pass after', { timeout: 240_000 }, async () => {
    expect([ownTasks.length, tasks.length, curls.length]).toEqual([12, 11, 7]);
    const before = await callAll('check');
    expect(before.recap, before.output).toMatchObject({ ignored: ownTasks.length + tasks.length });
    expect(
      before.output.match(/FAILED! => \{"changed": false, "msg": "\d+ [^:]* after [\d.]+s: /g),
      before.output,
    ).toHaveLength(ownTasks.length);
    expect(before.output.match(/Status code was 412/g).length).toBeGreaterThanOrEqual(tasks.length);
    expect(before.statuses).toEqual(curls.map(() => '412'));

    const { create, patch, remove } = lab.cluster;
    for (const object of leftovers) await patch(object, { metadata: { finalizers: null } }).then(remove);
    await create(crd('example.com', 'Database'));
    const database = await create(
      inShop('example.com/v1', 'Database', 'orders', { status: { phase: 'Running', endpoint: 'orders.shop:5432' } }),
    );
    const web = ['web-1', 'web-2'].map((name) => pod('shop', name, { labels: { app: 'web' } }));
    const secret = inShop('v1', 'Secret', 'web-tls', { stringData: { 'tls.crt': 'made up' } });
    const synced = event(database, { type: 'Normal', reason: 'Synced' });
    for (const object of [
      node('node-1'),
      node('node-2', { unschedulable: true }),
      deployment('shop', 'web'),
      job('shop', 'migrate'),
      claim('data', 'Bound'),
      secret,
      synced,
      ...web,
    ])
      await create(object);
    shop = await listen(
      createServer((_request, response) => response.end('{"status": "green"}')),
      port,
    );

    const after = await callAll('wait');
    expect(after.recap, after.output).toMatchObject({ ok: ownTasks.length + tasks.length + 1, ignored: 0, changed: 0 });
    expect(after.output).toContain('orders.shop:5432 and orders.shop:5432');
    expect(after.statuses).toEqual(curls.map(() => '200'));
  });
});
