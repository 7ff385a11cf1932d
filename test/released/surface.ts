// What a program written against untild can depend on, read from a built checkout through its own interfaces.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import yaml from 'js-yaml';
import { cleanEnvironment } from '../lab/environment.js';
import { eventually } from '../lab/eventually.js';
import { node } from '../lab/objects.js';
import { mustRun, run } from '../lab/processes.js';
import { startUntild } from '../lab/untild.js';

export const mapValues = (object, change) =>
  Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value)]));
export const typesOf = (object) => mapValues(object, (value) => (Array.isArray(value) ? 'list' : typeof value));

/** A JSON Schema without its prose. A key that is absent is null, so that a new default or limit shows. */
function outline(schema) {
  const { type, items, properties, required = [], maxItems = null, maxLength = null } = schema;
  return {
    types: [type ?? []].flat(),
    values: schema.enum,
    default: schema.default ?? null,
    ...(properties ? { required, properties: mapValues(properties, outline) } : { maxItems, maxLength }),
    items: items && outline(items),
  };
}

async function flagsOf(command, name) {
  const help = await mustRun([...command, name, '--help']);
  const flags = help.match(/^ {2}-.*(\n {3,}.*)*/gm).map((entry) => {
    const text = entry.replace(/\s+/g, ' ');
    const variable = /env: (\w+)/.exec(text)?.[1];
    const short = /^ (-\w),/.exec(text)?.[1];
    return [
      /--[\w-]+/.exec(text)[0],
      { short, variable, default: /[(,] ?default: "?([^",)]+)/.exec(text)?.[1] ?? null },
    ];
  });
  return Object.fromEntries(flags);
}

function metricsOf(text) {
  const types = [...text.matchAll(/^# TYPE (\w+) (\w+)$/gm)].map(([, name, type]) => [name, type]);
  return { types: Object.fromEntries(types), series: text.match(/^\w+(\{.*\})?(?= )/gm) };
}

function rolesOf(root) {
  const roles = readdirSync(join(root, 'playbooks/roles')).map((role) => {
    const read = (file) => yaml.load(readFileSync(join(root, 'playbooks/roles', role, file), 'utf8'));
    const { options } = read('meta/argument_specs.yml').argument_specs.main;
    const variables = mapValues(options, ({ type, required = false, choices }) => ({ type, required, choices }));
    return [
      role,
      {
        variables,
        defaults: read('defaults/main.yml'),
        tasks: readdirSync(join(root, 'playbooks/roles', role, 'tasks')),
      },
    ];
  });
  return Object.fromEntries(roles);
}

/** One call for each outcome. */
const CALLS = {
  satisfied: ['node-ready', { name: 'up' }],
  timeout: ['node-ready', { name: 'down', timeout: 0.5 }],
  failed: ['resource', { kind: 'Node', name: 'down', fail_when: 'true' }],
  unknown: ['host-image', { image: 'app:1', runtime: 'docker', timeout: 0 }],
  error: ['node-ready', { nmae: 'up' }],
  group: ['all', { checks: [{ check: 'node-ready', name: 'up' }] }],
};

/** The nodes that the calls ask about. */
export const NODES = [node('up'), node('down', { ready: false })];

export async function readSurface(root, cluster) {
  const command = [process.execPath, join(root, 'dist/main.js')];
  const noDocker = `--runtime-socket=docker=${join(cluster.dir, 'absent.sock')}`;
  const untild = await startUntild({ command, kubeconfig: cluster.kubeconfig, args: ['--trust-local', noDocker] });
  try {
    const calls = {};
    for (const [name, [check, params]] of Object.entries(CALLS)) {
      const { status, body } = await untild.wait(check, params);
      const words = Object.entries(params).map(
        ([key, value]) => `${key}=${typeof value === 'string' ? value : JSON.stringify(value)}`,
      );
      const env = cleanEnvironment({ KUBECONFIG: cluster.kubeconfig });
      const { code } = await run([...command, 'wait', check, ...words, noDocker], { env });
      calls[name] = { status, exitCode: code, outcome: body.outcome, reason: body.reason, fields: typesOf(body) };
    }
    const { paths, components } = (await untild.get('/openapi.json')).body;
    const { checks } = (await untild.get('/v1/checks')).body;
    const waits = (await untild.get('/v1/waits')).body;
    await eventually(() => untild.logs.some(({ msg, check }) => msg === 'wait ended' && check === 'all'));
    const surface = {
      routes: mapValues(paths, Object.keys),
      checks: Object.fromEntries(checks.map(({ name, schema }) => [name, outline(schema)])),
      reply: outline(components.schemas.Reply),
      calls,
      waits: { list: typesOf(waits), cluster: typesOf(waits.clusters[0]), wait: typesOf(waits.recent[0]) },
      metrics: metricsOf((await untild.get('/metrics')).text),
      log: Object.fromEntries(untild.logs.map((line) => [line.msg, typesOf(line)])),
      flags: {},
      roles: rolesOf(root),
    };
    for (const name of ['serve', 'wait', 'health']) surface.flags[name] = await flagsOf(command, name);
    return JSON.parse(JSON.stringify(surface));
  } finally {
    await untild.stop();
  }
}
