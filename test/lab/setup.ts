import { findConda } from './conda.js';
import { ansiblePlaybook, kubernetesBin, nodeLts } from './programs.js';

/**
 * vitest's global setup: installs the lab's programs once, before the workers start. A failure here stops nothing,
 * since only the suites that need that program are then left out or fail.
 */
export default async function setup() {
  const fromConda = [() => kubernetesBin('1.20'), () => ansiblePlaybook('2.20'), nodeLts];
  for (const install of [kubernetesBin, ...(findConda() ? fromConda : [])]) {
    await install().catch((error) => process.stderr.write(`lab: ${error.message}\n`));
  }
}
