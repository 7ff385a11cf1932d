import { createServer } from 'node:http';
import { expect, it, onTestFinished, vi } from 'vitest';
import { Targets } from '../../src/host/targets.js';
import { cleanEnvironment } from '../lab/environment.js';
import { listen } from '../lab/ports.js';
import { run } from '../lab/processes.js';
import { UNTILD } from '../lab/untild.js';

vi.mock('node:dns/promises', () => ({ lookup: async () => [{ address: '169.254.7.7', family: 4 }] }));

it('untild wait reaches what it is given, and no more than a given --allow-target', async () => {
  const { port, close } = await listen(createServer((_request, response) => response.end()));
  onTestFinished(close);
  const wait = (...words) => run([...UNTILD, 'wait', ...words, 'timeout=0'], { env: cleanEnvironment() });
  expect(await wait('http', `url=http://localhost:${port}`)).toMatchObject({ code: 0 });
  expect(await wait('tcp', 'host=127.0.0.1', `port=${port}`)).toMatchObject({ code: 0 });
  expect(await wait('tcp', 'host=127.0.0.1', `port=${port}`, '--allow-target=127.0.0.1:1')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(`--allow-target 127.0.0.1:${port}`),
  });
});

// Targets only decides, so nothing here connects.
it.each(['169.254.7.7', '[fe80::7]', '::ffff:169.254.7.7', '[::ffff:a9fe:707]', 'leads-there.test'])(
  'the operator too needs a rule for the link-local %s',
  (host) => expect(new Targets([], { callerIsOperator: true }).resolve(host, 80)).rejects.toThrow(/it is link-local/),
);

it('a rule that names a link-local address allows it', async () => {
  const targets = new Targets(['169.254.7.7'], { callerIsOperator: true });
  expect(await targets.resolve('169.254.7.7', 80)).toHaveLength(1);
});
