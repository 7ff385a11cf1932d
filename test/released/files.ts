// What the command makes of a stored --rules file and a stored gate.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { cleanEnvironment } from '../lab/environment.js';
import { condition, crd, deployment, job } from '../lab/objects.js';
import { run } from '../lab/processes.js';

const [GROUP, NAMESPACE] = ['stored.example.com', 'stored'];
const READY = condition('Ready', true);

const custom = (kind, name, status, spec) => ({
  apiVersion: `${GROUP}/v1`,
  kind,
  metadata: { name, namespace: NAMESPACE },
  spec,
  status,
});

const OBJECTS = [
  custom('Gizmo', 'running', { phase: 'Running' }),
  custom('Gizmo', 'starting', { phase: 'Starting', message: 'it warms up' }),
  custom('Gizmo', 'failed', { phase: 'Failed' }),
  custom('Gizmo', 'degraded', { phase: 'Running', conditions: [condition('Degraded', true)] }),
  custom('Gizmo', 'paused', { phase: 'Running' }, { paused: true }),
  custom('Gizmo', 'by-name', { conditions: [condition('Up', true)] }),
  custom('Gizmo', 'general', { conditions: [READY] }),
  custom('Gizmo', 'optional', { count: 0 }, { optional: true }),
  custom('Gizmo', 'required', { count: 0 }, { optional: false }),
  custom('Gizmo', 'unseen', { seen: '0-a' }),
  custom('Gizmo', 'owner', { conditions: [READY] }),
  custom('Doodad', 'down', { conditions: [READY, condition('Up', false)] }),
  {
    apiVersion: 'networking.k8s.io/v1',
    kind: 'Ingress',
    metadata: { name: 'shop', namespace: NAMESPACE },
    spec: { defaultBackend: { service: { name: 'web', port: { number: 80 } } } },
  },
];

/** Under `any`, the first check to pass ends the wait, so the others' outcomes vary. */
const outline = ({ check, outcome, results }) => ({
  check,
  outcome,
  results: check === 'all' ? results.map(outline) : undefined,
});

export async function useStoredFiles(command, cluster) {
  await cluster.namespace(NAMESPACE);
  for (const kind of ['Gizmo', 'Doodad']) await cluster.create(crd(GROUP, kind));
  const created = await Promise.all(OBJECTS.map((object) => cluster.create(object)));
  const owner = created.find(({ metadata }) => metadata.name === 'owner');
  await cluster.create(deployment(NAMESPACE, 'web', { owner, ready: 0 }));
  await cluster.create(job(NAMESPACE, 'migrate'));

  async function wait(words, input) {
    const argv = [...command, 'wait', ...words, 'format=json', `--rules=${join(import.meta.dirname, 'rules.yaml')}`];
    const { code, stdout } = await run(argv, { input, env: cleanEnvironment({ KUBECONFIG: cluster.kubeconfig }) });
    return { code, reply: JSON.parse(stdout) };
  }
  const { reply } = await wait(['gizmos,doodads,ingresses', '--all', '-n', NAMESPACE, '--timeout=0']);
  const reasons = [...reply.matched, ...reply.blockers].map(({ name, reason = 'Satisfied' }) => [name, reason]);
  const quotesMessage = reply.blockers.some(({ message }) => message.includes('it warms up'));

  const report = join(cluster.dir, 'report');
  const gate = await wait(
    ['all', '--stdin', `--report=${report}`],
    readFileSync(join(import.meta.dirname, 'gate.yaml')),
  );
  return JSON.parse(
    JSON.stringify({
      rules: { reasons: Object.fromEntries(reasons), quotesMessage },
      gate: { exitCode: gate.code, reply: outline(gate.reply), report: readdirSync(report).sort() },
    }),
  );
}
