import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, constants, openSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { text as readText } from 'node:stream/consumers';
import { describe, expect, it, onTestFinished } from 'vitest';
import { tempDir } from '../lab/cleanup.js';
import { cleanEnvironment } from '../lab/environment.js';
import { eventually } from '../lab/eventually.js';
import { metric } from '../lab/observe.js';
import { freePort } from '../lab/ports.js';
import { startUntild, UNTILD, untildClient } from '../lab/untild.js';

describe('when nobody reads the log', () => {
  function fifo(dir) {
    execFileSync('mkfifo', [join(dir, 'log')]);
    const reader = openSync(join(dir, 'log'), constants.O_RDONLY | constants.O_NONBLOCK);
    const writer = openSync(join(dir, 'log'), 'w');
    onTestFinished(() => [reader, writer].forEach((fd) => closeSync(fd)));
    return writer;
  }

  it('the waits go on, and SIGTERM ends the process', async () => {
    const { dir } = tempDir('log');
    const address = `127.0.0.1:${await freePort()}`;
    const child = spawn(UNTILD[0], [UNTILD[1], '--listen', address], {
      env: cleanEnvironment({ HOME: dir }),
      stdio: ['ignore', 'ignore', fifo(dir)],
    });
    onTestFinished(() => child.kill('SIGKILL'));
    const untild = untildClient(`http://${address}`);
    await eventually(() => untild.get('/healthz'));
    for (let call = 0; call < 400; call++) expect((await untild.check('node-ready', { name: 'a' })).status).toBe(502);
    child.kill('SIGTERM');
    // The promise is 3 s. The margin is for a busy machine: the fault was a process that never ended.
    expect(await once(child, 'exit', { signal: AbortSignal.timeout(10_000) })).toEqual([0, null]);
  });
});

describe('at a limit of 256 file descriptors', () => {
  const CALLERS = 600;
  async function limited() {
    const untild = await startUntild({ command: ['sh', '-c', 'ulimit -n 256 && exec "$@"', 'sh', ...UNTILD] });
    onTestFinished(() => untild.stop('SIGKILL'));
    return untild;
  }

  it('callers get a 429, /healthz answers, the log says why, and all is well afterwards', async () => {
    const untild = await limited();
    const hangUps = Array.from({ length: CALLERS }, () => new AbortController());
    const answers = [];
    for (const { signal } of hangUps) {
      untild.wait('node-ready', { name: 'a' }, { signal }).then(
        ({ status, headers, body }) => answers.push(`${status} ${headers['retry-after']} ${body.msg}`),
        (error) => answers.push(error.code),
      );
    }
    await eventually(async () => answers.length + (await metric(untild, 'untild_open_waits')) === CALLERS);
    expect(answers.length).toBeLessThan(CALLERS - 100);
    expect([...new Set(answers)]).toEqual([expect.stringMatching(/^429 1 .*256 file descriptors/)]);
    expect((await untild.get('/healthz')).status).toBe(200);
    await eventually(() => untild.logs.some(({ msg, limit }) => msg === 'out of file descriptors' && limit === 256));

    for (const hangUp of hangUps) hangUp.abort();
    await eventually(async () => (await untild.check('node-ready', { name: 'a' })).status === 502);
  });

  it('callers that connect and stay silent get a 429 too, and do not keep /healthz out', async () => {
    const untild = await limited();
    const sockets = [];
    onTestFinished(() => sockets.forEach((socket) => socket.destroy()));
    for (let caller = 0; caller < 400; caller++) {
      sockets.push(connect(new URL(untild.url).port, '127.0.0.1'));
      await once(sockets.at(-1), 'connect');
    }
    expect((await untild.get('/healthz')).status).toBe(200);
    expect(await readText(sockets[0])).toMatch(/^HTTP\/1.1 429 .*file descriptors/);
  });
});
