import { rmSync, writeFileSync } from 'node:fs';
import http from 'node:http';
import https from 'node:https';
import net from 'node:net';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { Targets } from '../../src/host/targets.js';
import { createAuthority } from '../lab/certificates.js';
import { tempDir } from '../lab/cleanup.js';
import { eventually } from '../lab/eventually.js';
import { freePort, listen } from '../lab/ports.js';
import { startUntild } from '../lab/untild.js';

const { dir } = tempDir('network');
const credentials = join(dir, 'credentials.yaml');
const authority = createAuthority(dir);
let untild;
beforeAll(
  async () => (untild = await startUntild({ args: ['--allow-target', '127.0.0.1/32', '--credentials', credentials] })),
);
afterAll(() => untild.stop());

async function serve(server, port) {
  const listening = await listen(server, port);
  onTestFinished(listening.close);
  return listening;
}
const site = async (handler) => `http://127.0.0.1:${(await serve(http.createServer(handler))).port}`;
const look = async (check, params) => {
  const { status, body } = await untild.check(check, params);
  return `${status} ${body.reason}`;
};
const isOpen = (pattern) =>
  eventually(async () => (await untild.get('/v1/waits')).body.open.some(({ msg }) => pattern.test(msg)));

describe('http', () => {
  it('waits through a refused connection and a 503', async () => {
    const port = await freePort();
    const url = `http://localhost:${port}/healthz`;
    expect(await look('http', { url })).toBe('412 ConnectionRefused');
    const reply = untild.wait('http', { url, contains: 'ok' });
    let status = 503;
    await serve(
      http.createServer((_request, response) => response.writeHead(status).end('ok')),
      port,
    );
    await isOpen(/it answers 503, not 200/);
    status = 200;
    expect((await reply).status).toBe(200);
  });

  it.each([
    [
      `[+]ping ok\n[-]etcd failed: reason withheld\n${'[+]hook ok\n'.repeat(40)}readyz check failed\n`,
      '[-]etcd failed: reason withheld',
    ],
    ['{\n  "status": "DOWN",\n  "password": "hunter2"\n}\n', '{"status":"DOWN","password":"***"}'],
    ['<html>\r\n<head><title>502 Bad Gateway</title></head>\r\n<body></body>\r\n</html>', '502 Bad Gateway'],
  ])('quotes what an error says: %#', async (text, line) => {
    const url = await site((_request, response) => response.writeHead(500).end(text));
    const { body } = await untild.check('http', { url });
    expect(body.msg).toBe(
      `0 of 1 URLs answer: ${url}/: UnexpectedStatus: it answers 500, not 200; its body: "${line}"`,
    );
    expect(JSON.stringify([untild.logs, (await untild.get('/v1/waits')).body])).not.toContain('its body');
  });

  it('quotes no body under logs=false, none that is no error, and none that a credential fetched', async () => {
    const url = await site((request, response) => response.writeHead(Number(request.url.slice(1))).end('private'));
    writeFileSync(credentials, JSON.stringify({ site: { target: url, token: 'made-up' } }));
    onTestFinished(() => rmSync(credentials));
    const calls = [{ logs: false }, { url: `${url}/200`, status: 404 }, { credential: 'site' }];
    for (const params of calls) {
      const { body } = await untild.check('http', { url: `${url}/500`, ...params });
      expect([body.reason, JSON.stringify(body).includes('private')]).toEqual(['UnexpectedStatus', false]);
    }
  });

  it('goes by the status of an error whose body never ends', async () => {
    const url = await site((_request, response) => response.writeHead(503).write('slow'));
    expect(await look('http', { url, contains: 'ok' })).toBe('412 UnexpectedStatus');
  });

  it.each([
    [{ status: '200,204' }, '200 Satisfied'],
    [{ status: 401 }, '412 UnexpectedStatus'],
    [{ contains: 'red' }, '412 TextMissing'],
    [{ until: 'self.status == "green" && self.nodes + 1 == 4' }, '200 Satisfied'],
    [{ until: 'self.nodes > 3' }, '412 UntilFalse'],
    [{ until: 'self.shards > 3' }, '412 FieldMissing'],
  ])('judges %j', async (params, expected) => {
    const url = await site((_request, response) => response.end('{"status": "green", "nodes": 3}'));
    expect(await look('http', { url, ...params })).toBe(expected);
  });

  it('reads fields, and keeps the query out of replies and logs', async () => {
    const url = await site((request, response) => response.end(JSON.stringify({ asked: request.url.length })));
    const { body, text } = await untild.wait('http', { url: `${url}/x?token=sesame`, fields: { asked: '.asked' } });
    expect(body.matched).toEqual([{ kind: 'URL', name: `${url}/x`, fields: { asked: 15 }, after: expect.any(Number) }]);
    expect(text + JSON.stringify(untild.logs) + (await untild.get('/v1/waits')).text).not.toContain('sesame');
  });

  it('does not take a page, or bottomless nesting, for JSON', async () => {
    for (const text of ['<html>', '['.repeat(200_000) + ']'.repeat(200_000)]) {
      const url = await site((_request, response) => response.end(text));
      expect(await look('http', { url, until: 'true' })).toBe('412 NotJson');
    }
  });

  it('follows no redirect', async () => {
    let followed = false;
    const target = await site((_request, response) => response.end(String((followed = true))));
    const url = await site((_request, response) => response.writeHead(302, { location: target }).end());
    expect([await look('http', { url }), followed]).toEqual(['412 UnexpectedStatus', false]);
  });

  it('reads only the start of an endless body', async () => {
    const url = await site((_request, response) => {
      const more = () => response.write('start '.padEnd(65_536), (error) => error ?? more());
      more();
    });
    expect(await look('http', { url, contains: 'start' })).toBe('200 Satisfied');
    expect(await look('http', { url, contains: 'end' })).toBe('502 BodyTooLarge');
  });

  it('does not pass on a body that was cut short', async () => {
    const url = await site((_request, response) =>
      response.writeHead(200, { 'content-length': 9 }).write('ok', () => response.destroy()),
    );
    expect(await look('http', { url, contains: 'ok' })).toBe('412 ConnectionFailed');
  });

  it('verifies certificates, and presents a credential only to its own target', async () => {
    const seen = [];
    const server = https.createServer(
      { ...authority.issue(), ca: authority.ca, requestCert: true, rejectUnauthorized: false },
      (request, response) => {
        seen.push([request.headers.authorization, request.socket.authorized]);
        response.end();
      },
    );
    const { port } = await serve(server);
    const url = `https://127.0.0.1:${port}`;
    expect(await look('http', { url })).toBe('412 ConnectionFailed');
    expect(await look('http', { url, insecure: true })).toBe('200 Satisfied');
    expect(await look('http', { url, credential: 'etcd' })).toBe('502 NoCredential');

    const { certFile, keyFile } = authority.issue();
    const shared = { target: `127.0.0.1:${port}`, ca_file: authority.caFile };
    const entries = {
      etcd: { ...shared, cert_file: certFile, key_file: keyFile },
      bearer: { ...shared, token_file: 'token' },
      basic: { ...shared, target: url, username: 'admin', password: 'pw' },
    };
    writeFileSync(credentials, JSON.stringify(entries));
    for (const [credential, token] of [
      ['etcd', ''],
      ['basic', ''],
      ['bearer', 'first\n'],
      ['bearer', 'second'],
    ]) {
      writeFileSync(join(dir, 'token'), token);
      expect(await look('http', { url, credential })).toBe('200 Satisfied');
    }
    expect(await look('http', { url: await site(() => seen.push('leak')), credential: 'bearer' })).toBe(
      '403 Forbidden',
    );
    expect(await look('http', { url, credential: 'bearer', insecure: true })).toBe('400 BadRequest');
    expect(await look('http', { url, credential: 'nobody' })).toBe('400 BadRequest');
    expect(seen).toEqual([
      [undefined, false],
      [undefined, true],
      ['Basic YWRtaW46cHc=', false],
      ['Bearer first', false],
      ['Bearer second', false],
    ]);
  });

  it.each([
    ['token: |\n    abc\n', 'Bearer abc'],
    ['username: a\n  password: |\n    b \n', `Basic ${btoa('a:b ')}`],
    ['username: a\n  password: ""', `Basic ${btoa('a:')}`],
    ['token: ""', /the token of credential "site" is empty/],
    ['token_file: ""', /the token of credential "site" is empty/],
    ['token_file: /dev/null', /the token of credential "site" is empty/],
    ['token: |\n    a\n    b\n', /the token of credential "site" has a character that cannot be sent/],
    ['password: b', /credential "site" needs a username/],
    ['token: !vault abc', /unknown tag/],
  ])('sends the login of %j whole, or not at all', async (entry, expected) => {
    const seen = [];
    const url = await site((request, response) => response.end(String(seen.push(request.headers.authorization))));
    writeFileSync(credentials, `other: {target: example.com}\n---\nsite:\n  target: 127.0.0.1\n  ${entry}`);
    const { body } = await untild.check('http', { url, credential: 'site' });
    if (typeof expected === 'string') expect(seen).toEqual([expected]);
    else expect([seen, body.reason, body.msg]).toEqual([[], 'NoCredential', expect.stringMatching(expected)]);
  });

  it('never sends a credential that is meant for TLS over plain HTTP', async () => {
    const seen = [];
    const url = await site((request, response) => response.end(String(seen.push(request.headers.authorization))));
    const { host } = new URL(url);
    const { certFile, keyFile } = authority.issue();
    const entries = {
      ca: { target: host, token: 'ca', ca_file: authority.caFile },
      certificate: { target: host, token: 'certificate', cert_file: certFile, key_file: keyFile },
      scheme: { target: `https://${host}`, token: 'scheme' },
      plain: { target: `http://${host}/`, token: 'plain' },
      path: { target: `http://${host}/only/here`, token: 'path' },
    };
    writeFileSync(credentials, JSON.stringify(entries));
    for (const credential of ['ca', 'certificate', 'scheme']) {
      const { status, body } = await untild.check('http', { url, credential });
      expect([status, body.msg]).toEqual([403, expect.stringContaining('never sent over plain HTTP')]);
    }
    expect(await look('http', { url, credential: 'path' })).toBe('502 NoCredential');
    expect(await look('http', { url, credential: 'plain' })).toBe('200 Satisfied');
    expect(seen).toEqual(['Bearer plain']);
  });

  it.each(['localhost:80', 'file:///etc/hostname', 'http://admin:pw@127.0.0.1:1/'])(
    'refuses the URL %s',
    async (url) => {
      const { status, body } = await untild.wait('http', { url });
      expect([status, body.msg]).toEqual([400, expect.stringMatching(/^url: (?!.*pw@)/)]);
    },
  );
});

describe('tcp', () => {
  it('waits for a greeting, and then for the port to close', async () => {
    const params = { host: '127.0.0.1', port: await freePort() };
    const reply = untild.wait('tcp', { ...params, contains: 'OpenSSH' });
    await isOpen(/ConnectionRefused/);
    const greet = (socket) =>
      socket.on('error', () => {}).write('SSH-2.0-', () => setTimeout(() => socket.end('OpenSSH_9\r\n'), 50));
    const { close } = await serve(net.createServer(greet), params.port);
    expect((await reply).status).toBe(200);
    expect(await look('tcp', { ...params, contains: 'SMTP' })).toBe('412 TextMissing');
    const closed = untild.wait('tcp', { ...params, state: 'closed' });
    await isOpen(/PortOpen/);
    await close();
    expect((await closed).status).toBe(200);
  });
});

describe('--allow-target', () => {
  it('allows nothing by default, and connects to nothing that it refuses', async () => {
    const server = net.createServer();
    let connections = 0;
    server.on('connection', () => connections++);
    const { port } = await serve(server);
    for (const args of [[], ['--allow-target', `127.0.0.1:${port + 1}`], ['--allow-target', '127.0.0.2/32']]) {
      const strict = await startUntild({ args });
      const replies = [
        await strict.wait('tcp', { host: 'localhost', port }),
        await strict.wait('http', { url: `http://127.1:${port}` }),
      ];
      await strict.stop();
      for (const { status, body } of replies)
        expect([status, body.msg]).toEqual([403, expect.stringContaining('--allow-target')]);
    }
    expect(connections).toBe(0);
  });

  it.each([
    ['db.example.com', 'DB.example.com.', 5432, true],
    ['db.example.com:5432', 'db.example.com', 22, false],
    ['*.example.com', 'a.b.example.com', 443, true],
    ['*.example.com', 'example.com', 443, false],
    ['*.example.com', 'badexample.com', 443, false],
    ['192.0.2.0/24', '192.0.2.9', 22, true],
    ['192.0.2.0/24:22', '192.0.2.9', 23, false],
    ['192.0.2.0/24', '198.51.100.9', 22, false],
    ['[::1]:22', '[::1]', 22, true],
    ['2001:db8::/32', '2001:db8::7', 22, true],
  ])('%s names %s:%i: %s', (rule, host, port, expected) =>
    expect(new Targets([rule]).lists(host, port)).toBe(expected),
  );

  it.each(['*', 'http://example.com', '192.0.2.0/33', '192.0.2.0/', 'example.com:99999'])(
    'refuses the rule %s',
    (rule) => expect(() => new Targets([rule])).toThrow(/is not a target/),
  );
});
