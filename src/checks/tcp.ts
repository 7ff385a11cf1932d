import type { TcpParams } from '../params/types.js';
import type { TcpAnswer } from '../host/net.js';
import { RequestError } from '../util/errors.js';
import { quote } from '../util/text.js';
import type { PollCheck } from './check.js';
import { PASS, pending, unknown, type ObjectResult } from './result.js';
import { resultOf } from './set/tally.js';

export function tcp({ host: hosts, port, state, contains }: TcpParams): PollCheck<TcpAnswer[]> {
  if (state === 'closed' && contains !== undefined)
    throw new RequestError('contains: a closed port has no greeting; drop one of the two');
  const evaluate = (answer: TcpAnswer): ObjectResult => {
    if (state === 'closed') {
      if (!('error' in answer)) return pending('PortOpen', 'it still accepts connections');
      // No answer may be a firewall, and an unknown name may be a typo. So neither shows that the port is closed.
      return answer.refused ? PASS : unknown('Unreachable', answer.error);
    }
    if ('error' in answer) return pending(answer.refused ? 'ConnectionRefused' : 'ConnectionFailed', answer.error);
    if (contains === undefined || answer.greeting.includes(contains)) return PASS;
    return pending('TextMissing', `its greeting ${quote(answer.greeting)} lacks ${quote(contains)}`);
  };
  return {
    everyMs: 500,
    observe({ network }) {
      for (const host of hosts) network.targets.admit(host, port);
      return Promise.all(hosts.map((host) => network.dial(host, port, contains)));
    },
    evaluate(answers) {
      const items = answers.map((answer, index) => ({
        ref: { kind: 'Port', name: `${hosts[index]}:${port}` },
        result: evaluate(answer),
      }));
      return resultOf(`ports ${state}`, items);
    },
  };
}
