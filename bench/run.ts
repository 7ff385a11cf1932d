// npm run bench [-- PART... [--chart FILE]]. Prints a table of targets and figures; docs/performance.md has the method.
import { writeFileSync } from 'node:fs';
import { availableParallelism, cpus, totalmem } from 'node:os';
import { parseArgs } from 'node:util';
import { bodies } from './bodies.js';
import { causes } from './causes.js';
import { chart } from './chart.js';
import { commands } from './commands.js';
import { crowds } from './crowds.js';
import { hostNode } from './host-node.js';
import { hosts } from './hosts.js';
import { crowdedNodes, rollouts, secrets } from './neighbours.js';
import { peers } from './peers.js';
import { pods } from './pods.js';
import { ready } from './ready.js';
import { scale, scaleOnNodeLts } from './scale.js';
import { tasks } from './tasks.js';

const PARTS = {
  peers,
  commands,
  tasks,
  hosts,
  'host-node': hostNode,
  rollouts,
  secrets,
  'crowded-nodes': crowdedNodes,
  ready,
  bodies,
  crowds,
  causes,
  scale,
  'scale-node-24': scaleOnNodeLts,
  pods,
};
const { values, positionals } = parseArgs({ allowPositionals: true, options: { chart: { type: 'string' } } });
const unknown = positionals.find((name) => !Object.hasOwn(PARTS, name));
if (unknown) {
  console.error(`There is no part "${unknown}". The parts are ${Object.keys(PARTS).join(', ')}.`);
  process.exit(2);
}

function report(measure, target, measured, met) {
  console.log(`| ${measure} | ${target} | ${measured} | ${met === undefined ? '' : met ? 'met' : '**missed**'} |`);
}

console.log(
  `${availableParallelism()} cores of ${cpus()[0].model}, ${Math.round(totalmem() / 2 ** 30)} GiB, Node ${process.version}\n`,
);
console.log('| Measure | Target | Measured | |\n|-|-|-|-|');
for (const name of positionals.length > 0 ? positionals : Object.keys(PARTS)) {
  const times = await PARTS[name](report);
  if (times && values.chart) writeFileSync(values.chart, chart(times));
}
