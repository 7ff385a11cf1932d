import { stoppable } from '../test/lab/cleanup.js';
import { startTwoNodes } from '../test/lab/node/two-nodes.js';
import { inTurns, ms } from './measure.js';
import { passed } from './rig.js';

const RUNS = 21;

async function timed(work) {
  const began = performance.now();
  await work();
  return performance.now() - began;
}

/** `host-node` on the healthy nodes of a real kubeadm cluster, as a command and through a service. Takes root. */
export async function hostNode(report) {
  const { stop } = await stoppable(async (defer) => {
    const lab = await startTwoNodes();
    defer(lab.stop);
    const vars = { join_configuration: { nodeRegistration: { ignorePreflightErrors: ['all'] } } };
    const { code, output } = await lab.play('untild.untild.join', { groups: { workers: ['node-2'] }, vars });
    if (code !== 0) throw new Error(output);

    for (const [role, machine] of Object.entries({ worker: lab.second, 'control plane': lab.first })) {
      const untild = await machine.startUntild();
      await passed(untild.wait('host-node'));
      const callers = {
        command: () => machine.sh('untild wait host-node timeout=0'),
        service: () => passed(untild.check('host-node')),
      };
      const times = await inTurns(RUNS, Object.keys(callers), (id) => timed(callers[id]));
      for (const [id, time] of Object.entries(times))
        report(`host-node on a ${role}, by the ${id}`, '1 s', ms(time), time < 1000);
    }
    return {};
  });
  await stop();
}
