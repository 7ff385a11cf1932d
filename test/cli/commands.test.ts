import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { describeChecks } from '../../src/cli/checks.js';
import { serveFlags, sourceFlags } from '../../src/cli/options.js';
import { collect } from '../../src/params/literal.js';
import { schemas } from '../../src/params/schemas.js';
import { readParams } from '../../src/params/validate.js';
import { createAuthority } from '../lab/certificates.js';
import { tempDir } from '../lab/cleanup.js';
import { cleanEnvironment } from '../lab/environment.js';
import { freePort } from '../lab/ports.js';
import { mustRun, run } from '../lab/processes.js';
import { startUntild, UNTILD } from '../lab/untild.js';
import { ROOT } from '../package/checkout.js';

const { dir } = tempDir('cli');
const untild = (args, env) => run([...UNTILD, ...args], { env: cleanEnvironment({ HOME: dir, ...env }) });
const read = (path) => readFileSync(join(ROOT, path), 'utf8');

describe('the command', () => {
  it('prints its version', async () => {
    const { version } = JSON.parse(read('package.json'));
    expect(await untild(['--version'])).toMatchObject({ code: 0, stdout: `${version}\n` });
  });

  it('has help with its commands, examples and exit codes', async () => {
    expect(await untild(['--help'])).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(/serve.*wait.*checks.*health.*Examples:.*1 \(timeout\)/s),
    });
  });

  it('has each flag and its variable in the help and in the manual', async () => {
    const { stdout } = await untild(['serve', '--help']);
    const names = [...serveFlags(), ...sourceFlags()].flatMap(({ long, envVar }) => [long, envVar]);
    expect(names).toContain('UNTILD_TOKEN_FILE');
    for (const text of [stdout, read('docs/deploy.md')])
      expect(names.filter((name) => !text.includes(name))).toEqual([]);
  });

  it.each([
    [['wiat', 'node-ready'], {}, /"wiat"; the commands are serve, wait/],
    [['checks', 'rolout'], {}, /did you mean "rollout"/],
    [['--listen', '8642'], {}, /--listen: "8642" is not HOST:PORT/],
    [[], { UNTILD_MAX_WAITS: '0' }, /UNTILD_MAX_WAITS.*above 0/],
    [[], { UNTILD_TOKEN_FILE: '' }, /UNTILD_TOKEN_FILE.*empty/],
    [[], { UNTILD_TRUST_LOCAL: 'maybe' }, /true or false/],
  ])('exits 2 on %j with %j', async (args, env, text) => {
    expect(await untild(args, env)).toMatchObject({ code: 2, stdout: '', stderr: expect.stringMatching(text) });
  });

  it.each([
    [[], 'false', 403],
    [[], 'true', 502],
    [['--trust-local=no'], 'true', 403],
    [['--trust-local'], 'false', 502],
  ])('lets the flags %j win over UNTILD_TRUST_LOCAL=%s', async (args, value, expected) => {
    const service = await startUntild({ args, env: { UNTILD_TRUST_LOCAL: value } });
    const { status } = await service.check('node-ready', { name: 'a', where: 'true' });
    await service.stop();
    expect(status).toBe(expected);
  });
});

describe('untild checks', () => {
  it('lists every check, a line each', async () => {
    expect((await untild(['checks'])).stdout.match(/^\S+/gm)).toEqual([...schemas.keys()]);
  });

  it('shows what one check requires, offers and defaults to', async () => {
    const { stdout } = await untild(['checks', 'rollout']);
    expect(stdout).toMatch(/^ {2}kind +Required\./m);
    expect(stdout).toMatch(/^ {2}format .*One of json, text, progress, ndjson\. Default: json\.$/m);
  });

  it.each([...schemas])('gives an example of %s that survives a shell', async (check, { examples }) => {
    const [words] = /(?<=^Example: untild wait ).*/m.exec(describeChecks(check));
    const [name, ...args] = (await mustRun(['sh', '-c', `printf '%s\\n' ${words}`])).trim().split('\n');
    const given = collect(args.map((arg) => arg.split(/=(.*)/).slice(0, 2)));
    expect(readParams(name, given)).toEqual(readParams(check, examples[0]));
  });
});

describe('untild health', () => {
  const { certFile, keyFile } = createAuthority(dir).issue({ hosts: ['untild.example.com'] });
  writeFileSync(join(dir, 'token'), 'made-up');

  it.each([
    ['a token', { UNTILD_TOKEN_FILE: join(dir, 'token') }],
    ['TLS', { UNTILD_TLS_CERT: certFile, UNTILD_TLS_KEY: keyFile }],
    ['a Unix socket', { UNTILD_LISTEN: `unix:${dir}/socket` }],
  ])('follows a service with %s by its variables', async (_, variables) => {
    const env = { UNTILD_LISTEN: `127.0.0.1:${await freePort()}`, ...variables };
    const service = await startUntild({ env });
    const up = await untild(['health'], env);
    await service.stop();
    expect(up).toMatchObject({ code: 0, output: '' });
    expect(await untild(['health'], env)).toMatchObject({ code: 1, stderr: expect.stringContaining('not serving') });
  });
});
