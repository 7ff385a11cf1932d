import { rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { authorize } from '../../src/http/auth.js';
import { untildFor } from '../faults/rig.js';
import { createAuthority } from '../lab/certificates.js';
import { tempDir } from '../lab/cleanup.js';
import { cleanEnvironment } from '../lab/environment.js';
import { showing } from '../lab/observe.js';
import { run } from '../lab/processes.js';
import { startUntild, UNTILD } from '../lab/untild.js';
import { raw } from './raw.js';

const TOKEN = 'correct-horse-battery';
const { dir } = tempDir('guards');
let files = 0;

function write(content) {
  const path = join(dir, `file-${++files}`);
  writeFileSync(path, content);
  return path;
}

const bearer = (token) => ({ headers: { authorization: `Bearer ${token}` } });

/** With no cluster, a request that is let in is a 502. */
const LET_IN = 502;
const PLAIN = { kind: 'Node', name: 'a' };
const REVEALING = [
  { until: 'true' },
  { fail_when: 'false' },
  { where: 'true' },
  { fields: { uid: '.metadata.uid' } },
  { for: 'jsonpath={.spec}' },
];
const statusOf = async (untild, params, options) =>
  (await untild.check('resource', { ...PLAIN, ...params }, options)).status;

describe('with no token', () => {
  let untild;
  beforeAll(async () => (untild = await startUntild()));
  afterAll(() => untild?.stop());

  it.each([
    [{ host: 'localhost:8642' }, LET_IN],
    [{ host: '[::1]:8642' }, LET_IN],
    [{ host: 'localhost:1', origin: 'http://localhost:1', 'sec-fetch-site': 'same-origin' }, LET_IN],
    [{ host: 'example.com' }, 403],
    [{ host: '127.0.0.1.example.com' }, 403],
    [{ host: 'localhost.example.com:8642' }, 403],
    [{ origin: 'https://example.com' }, 403],
    [{ origin: 'null' }, 403],
    [{ host: 'localhost:1', origin: 'http://localhost:2' }, 403],
    [{ 'sec-fetch-site': 'cross-site' }, 403],
    [{ 'sec-fetch-site': 'same-site' }, 403],
  ])('answers %j with %i', async (headers, status) => {
    expect(await statusOf(untild, {}, { headers })).toBe(status);
  });

  it('takes any Host on /healthz, and only there', async () => {
    const get = async (path) => (await untild.get(path, { headers: { host: 'example.com' } })).status;
    expect(await get('/healthz')).toBe(200);
    for (const path of ['/', '/v1/waits', '/v1/checks', '/metrics', '/openapi.json']) expect(await get(path)).toBe(403);
  });

  it.each(REVEALING)('refuses %j, in a group too, and says what it needs', async (params) => {
    const { status, body } = await untild.check('resource', { ...PLAIN, ...params });
    expect([status, body.msg]).toEqual([403, expect.stringMatching(/--token-file.*Unix socket.*--trust-local/)]);
    const checks = [{ check: 'any', checks: [{ check: 'resource', ...PLAIN, ...params }] }];
    expect((await untild.check('all', { checks })).status).toBe(403);
  });

  it.each([{ until: 'true' }, { fields: { key: '.key' } }])(
    'refuses %j on a URL that takes a credential',
    async (params) => {
      const call = { check: 'http', url: 'https://127.0.0.1:1', credential: 'etcd', ...params };
      const { status, body } = await untild.check('all', { checks: [call] });
      expect([status, body.msg]).toEqual([403, expect.stringContaining('--trust-local')]);
    },
  );

  describe('a limit', () => {
    const names = (count) => Array.from({ length: count }, (_, index) => `node-${index}`);
    const leaf = { check: 'node-ready', name: 'a' };
    const nested = (depth) => (depth === 0 ? leaf : { check: 'all', checks: [nested(depth - 1)] });

    it('is 1 MiB on a body', async () => {
      const padded = (length) => '{"name": "a"}'.padEnd(length);
      expect((await untild.check('node-ready', padded(2 ** 20))).status).toBe(LET_IN);
      for (const headers of [{}, { 'transfer-encoding': 'chunked' }]) {
        const { status, body } = await untild.check('node-ready', padded(2 ** 20 + 1), { headers });
        expect([status, body.msg]).toEqual([413, expect.stringContaining('1 MiB')]);
      }
    });

    it('on a body is told to a caller that goes on sending', async () => {
      for (let round = 0; round < 5; round++) {
        expect((await untild.check('node-ready', Buffer.alloc(20 << 20, ' '))).status).toBe(413);
      }
    });

    it('on a body is told before the body comes', async () => {
      const head = 'POST /v1/wait/pods HTTP/1.1\r\nHost: localhost\r\nContent-Length: 2000000\r\n\r\n';
      expect((await raw(untild, head)).status).toBe(413);
    });

    it('is 10,000 names', async () => {
      expect((await untild.check('node-ready', { name: names(10_000) })).status).toBe(LET_IN);
      for (const name of [names(10_001), names(10_001).join()]) {
        expect((await untild.check('node-ready', { name })).body.msg).toMatch(/^name: .*limit is 10000/);
      }
    });

    it('is 50 checks, 3 deep', async () => {
      const group = (checks) => untild.check('all', { checks });
      expect((await group(Array(50).fill(leaf))).status).toBe(LET_IN);
      expect((await group([leaf, { check: 'any', checks: Array(50).fill(leaf) }])).body.msg).toContain(
        'only 50 checks',
      );
      expect((await group([nested(2)])).status).toBe(LET_IN);
      expect((await group([nested(3)])).body.msg).toContain('only 3 deep');
    });

    it('is 16 levels of JSON', async () => {
      const { status, body } = await untild.check('pods', `{"name": ${'['.repeat(400_000)}${']'.repeat(400_000)}}`);
      expect([status, body.msg]).toEqual([400, expect.stringContaining('16 deep')]);
    });

    it('is 16 KiB on the URL and headers, and the 431 says what to do', async () => {
      const { status, body } = await untild.get(`/v1/wait/node-ready?name=${names(5000).join()}`);
      expect([status, body.outcome, body.msg]).toEqual([431, 'error', expect.stringContaining('POST body')]);
    });
  });

  it('says why a URL with a space is refused', async () => {
    const { status, body } = await raw(untild, 'GET /v1/wait/pods?selector=a in (b) HTTP/1.1\r\n\r\n');
    expect([status, body.msg]).toEqual([400, expect.stringContaining('escape spaces')]);
  });
});

describe('--token-file', () => {
  it('guards every route but /healthz, and then any Host may read objects', async (test) => {
    const untild = await untildFor(test, { args: ['--token-file', write(`\ufeff${TOKEN}\r\n`)] });
    for (const path of ['/', '/v1/waits', '/v1/checks', '/metrics', '/openapi.json', '/v1/wait/pods', '/other']) {
      const { status, headers } = await untild.get(path);
      expect([path, status, headers['www-authenticate']]).toEqual([path, 401, 'Bearer']);
    }
    expect((await untild.get('/healthz')).status).toBe(200);
    const replies = [];
    for (const wrong of ['', TOKEN.slice(0, -1), `${TOKEN}x`, TOKEN.toUpperCase()]) {
      replies.push(await untild.check('resource', PLAIN, bearer(wrong)));
      expect(replies.at(-1).status).toBe(401);
    }
    const headers = { authorization: `bearer ${TOKEN}`, host: 'example.com' };
    for (const params of REVEALING) expect(await statusOf(untild, params, { headers })).toBe(LET_IN);
    await untild.stop();
    expect(JSON.stringify([replies, untild.logs])).not.toMatch(/correct-horse/i);
  });

  it('is read at each request, and lets nobody in while it is empty or gone', async (test) => {
    const file = write(TOKEN);
    const untild = await untildFor(test, { env: { UNTILD_TOKEN_FILE: file } });
    writeFileSync(file, 'next');
    expect([await statusOf(untild, {}, bearer(TOKEN)), await statusOf(untild, {}, bearer('next'))]).toEqual([
      401,
      LET_IN,
    ]);
    writeFileSync(file, '');
    for (const token of ['', 'next']) expect(await statusOf(untild, {}, bearer(token))).toBe(401);
    rmSync(file);
    expect(await statusOf(untild, {}, bearer('next'))).toBe(401);
  });
});

describe('--trust-local', () => {
  it.for([[[]], [['--token-file', write(TOKEN)]]])(
    'lets loopback read objects, but no web page',
    async ([args], test) => {
      const untild = await untildFor(test, { args: ['--trust-local', ...args] });
      expect(await statusOf(untild, REVEALING[0])).toBe(LET_IN);
      expect(await statusOf(untild, REVEALING[0], { headers: { host: 'example.com' } })).toBe(403);
      expect(await statusOf(untild, REVEALING[0], { headers: { origin: 'https://example.com' } })).toBe(403);
    },
  );

  it('goes by the peer, not by what it says of itself', () => {
    const policy = { tokenFile: write(TOKEN), trustLocal: true, unix: false };
    const headers = { host: 'localhost', 'x-forwarded-for': '127.0.0.1' };
    expect(authorize({ headers, socket: { remoteAddress: '::ffff:127.0.0.1' } }, policy)).toBe(true);
    expect(() => authorize({ headers, socket: { remoteAddress: '192.0.2.1' } }, policy)).toThrow('token is required');
  });

  it('is off when its variable says false', async (test) => {
    expect(await statusOf(await untildFor(test, { env: { UNTILD_TRUST_LOCAL: 'false' } }), REVEALING[0])).toBe(403);
  });
});

describe('the listener', () => {
  const start = (...args) => run([...UNTILD, ...args], { env: cleanEnvironment({ HOME: dir }) });

  it("on a Unix socket is its owner's alone, trusted, and taken over only from a dead process", async (test) => {
    const path = join(dir, 'untild.sock');
    const args = ['--listen', `unix:${path}`];
    const first = await untildFor(test, { args });
    expect(statSync(path).mode & 0o777).toBe(0o600);
    expect((await start(...args)).code).toBe(2);
    expect(await statusOf(first, REVEALING[0], { headers: { host: 'anything' } })).toBe(LET_IN);
    await first.stop('SIGKILL');
    expect(await statusOf(await untildFor(test, { args }), {})).toBe(LET_IN);
  });

  it('serves HTTPS, and outlives a caller that speaks HTTP to it', async (test) => {
    const { ca, issue } = createAuthority(dir);
    const { certFile, keyFile } = issue();
    const untild = await untildFor(test, { args: ['--tls-cert', certFile, '--tls-key', keyFile] });
    await expect(fetch(`${untild.url.replace('https:', 'http:')}/healthz`)).rejects.toThrow();
    expect(await statusOf(untild, {}, { ca })).toBe(LET_IN);
  });

  it('answers 429 past --max-waits, until one ends', async (test) => {
    const untild = await untildFor(test, { args: ['--max-waits', '2'] });
    const caller = new AbortController();
    for (const name of ['a', 'b']) untild.wait('node-ready', { name }, { signal: caller.signal }).catch(() => {});
    await showing(untild, /NoKubeconfig/, 2);
    const { status, headers, body } = await untild.wait('node-ready', { name: 'c' });
    expect([status, headers['retry-after'], body.msg]).toEqual([429, '1', expect.stringContaining('--max-waits')]);
    caller.abort();
    await expect.poll(() => statusOf(untild, {}), { timeout: 30_000 }).toBe(LET_IN);
  });

  // No machine has this address, so nothing could listen on it even without the guard.
  it.each([
    ['off loopback with no token', ['--listen', '192.0.2.1:0'], 'needs --token-file'],
    ['with an empty token', ['--token-file', write('\n')], 'must hold one token'],
    ['with no token file', ['--token-file', join(dir, 'absent')], 'does not exist'],
    ['with half of TLS', ['--tls-cert', write('x')], 'together'],
    ['with a key that is none', ['--tls-cert', write('x'), '--tls-key', write('x')], 'cannot serve'],
  ])('does not start %s', async (_, args, message) => {
    const { code, stderr } = await start('--listen', '127.0.0.1:0', ...args);
    expect([code, stderr]).toEqual([2, expect.stringContaining(message)]);
  });
});

describe('the log and the list of waits', () => {
  it("hold neither a URL's password nor its query", async (test) => {
    const other = await untildFor(test);
    const { host } = new URL(other.url);
    const untild = await untildFor(test, { args: ['--allow-target', host] });
    expect((await untild.check('http', { url: `http://${host}/healthz?key=hunter2` })).status).toBe(200);
    const replies = [
      await untild.check('http', { url: `http://${host}/absent?key=hunter2` }),
      await untild.check('http', { url: `http://me:hunter2@${host}/healthz` }),
      await untild.get('/v1/waits'),
    ];
    await untild.stop();
    expect(JSON.stringify([replies, untild.logs])).not.toContain('hunter2');
  });
});
