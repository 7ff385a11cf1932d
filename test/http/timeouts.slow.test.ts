import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { startUntild } from '../lab/untild.js';
import { raw } from './raw.js';

describe('a limit', () => {
  let untild;
  beforeAll(async () => (untild = await startUntild()));
  afterAll(() => untild?.stop());

  it.concurrent.each([
    ['10 s on headers', 'GET /healthz HTTP/1.1\r\nHost: loc'],
    ['30 s on a whole request', 'POST /v1/wait/pods HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\n{'],
  ])('is %s', async (_, start) => {
    expect(await raw(untild, start)).toMatchObject({ status: 408, body: { reason: 'RequestTimeout' } });
  });

  it.concurrent('on a request does not cut short its wait', async () => {
    expect((await untild.wait('node-ready', { name: 'a', timeout: 33 })).body.reason).toBe('NoKubeconfig');
  });
});
