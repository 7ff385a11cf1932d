// The transport against servers that misbehave on demand. Only the tests of a hung server wait on real time.
import { once } from 'node:events';
import http2 from 'node:http2';
import https from 'node:https';
import net from 'node:net';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, it } from 'vitest';
import { Kubeconfig } from '../../src/kube/config/config.js';
import { connect } from '../../src/kube/connection/transport.js';
import { createAuthority } from '../lab/certificates.js';
import { tempDir } from '../lab/cleanup.js';
import { writeKubeconfig } from '../lab/kubeconfig.js';
import { listen } from '../lab/ports.js';

const { dir } = tempDir('transport');
const { caFile, issue } = createAuthority(dir);
const certificate = issue();
const PATIENCE = { timeout: 20_000 };

/** A TCP link whose connections can be frozen, or slowed to a trickle. The first `stalls` are never answered. */
async function startLink(port, stalls) {
  const pairs = [];
  const link = { accepted: 0, trickle: false };
  const server = net.createServer((near) => {
    near.on('error', () => {});
    if (++link.accepted <= stalls) return;
    const far = net.connect(port, '127.0.0.1').on('error', () => {});
    const pair = { near, far, frozen: false };
    pairs.push(pair);
    near.pipe(far);
    near.once('close', () => far.destroy());
    (async () => {
      for await (const chunk of far) {
        const step = link.trickle ? 1000 : chunk.length;
        for (let at = 0; at < chunk.length && !pair.frozen; at += step) {
          near.write(chunk.subarray(at, at + step));
          if (link.trickle) await sleep(400);
        }
      }
    })()
      .catch(() => {})
      .then(() => pair.frozen || near.end());
  });
  return Object.assign(link, await listen(server), { freeze: () => pairs.forEach((pair) => (pair.frozen = true)) });
}

/** `/open` answers with one line and stays open, `/silent` never answers, and any other path answers `ok`. */
async function rig(test, protocol, { stalls = 0, settings = {} } = {}) {
  const open = [];
  const handle = (request, response) => {
    if (request.url === '/silent') return;
    if (request.url !== '/open') return response.end('ok');
    response.write('first\n');
    open.push(response);
  };
  const server =
    protocol === 'HTTP/2'
      ? http2.createSecureServer({ ...certificate, settings }, handle)
      : https.createServer({ ...certificate, keepAliveTimeout: 0 }, handle);
  const listening = await listen(server);
  const link = await startLink(listening.port, stalls);
  const path = writeKubeconfig({ path: join(dir, `${link.port}`), server: `https://127.0.0.1:${link.port}`, caFile });
  const transport = connect(new Kubeconfig(path).context('lab'));
  test.onTestFinished(async () => {
    transport.close();
    await Promise.all([link.close(), listening.close()]);
  });
  const get = (url, options) => transport.get(url, { accept: '*/*', idleMs: 60_000, ...options });
  const read = async (url, options) => text((await get(url, options)).body);
  return { transport, link, open, get, read };
}

describe.concurrent.for(['HTTP/2', 'HTTP/1.1'])('over %s', (protocol) => {
  it('keeps one connection for requests in a row', async (test) => {
    const { read, link, transport } = await rig(test, protocol);
    for (let count = 0; count < 5; count++) test.expect(await read('/')).toBe('ok');
    test.expect([link.accepted, transport.pings]).toEqual([1, protocol === 'HTTP/2']);
  });

  it('ends each of many small bodies that come at once', async (test) => {
    const { read } = await rig(test, protocol);
    const bodies = await Promise.all(Array.from({ length: 300 }, () => read('/')));
    test.expect(new Set(bodies)).toEqual(new Set(['ok']));
  });

  it('reads a large body whole, however slow its reader', async (test) => {
    const { get, open } = await rig(test, protocol);
    const { body } = await get('/open');
    open[0].end('x'.repeat(8 << 20));
    await sleep(100);
    test.expect((await text(body)).length).toBe('first\n'.length + (8 << 20));
  });

  it.for([
    ['the connection closes', ({ link }) => link.sockets.forEach((socket) => socket.end())],
    ['the connection is reset', ({ link }) => link.sockets.forEach((socket) => socket.resetAndDestroy())],
    ['the server cancels it', ({ open: [one] }) => (one.stream ? one.stream.destroy(new Error()) : one.destroy())],
    ['the transport is closed', ({ transport }) => transport.close()],
    ['its signal aborts', ({ controller }) => controller.abort()],
  ])('fails a body, and never ends it, when %s', async ([, cut], test) => {
    const controller = new AbortController();
    const parts = await rig(test, protocol);
    const reading = text((await parts.get('/open', { signal: controller.signal })).body);
    cut({ ...parts, controller });
    await test.expect(reading).rejects.toThrow();
  });

  it('ends the request at the server when its body is destroyed', async (test) => {
    const { get, open, read } = await rig(test, protocol);
    const { body } = await get('/open');
    const closed = once(open[0], 'close');
    body.destroy();
    await closed;
    test.expect(await read('/')).toBe('ok');
  });

  it('fails a silent request, and sends the next on a new connection', async (test) => {
    const { read, link } = await rig(test, protocol);
    await Promise.all([read('/'), read('/')]);
    await test.expect(read('/silent', { idleMs: 200 })).rejects.toThrow(/^no answer from https:\/\/127/);
    const before = link.accepted;
    await read('/');
    test.expect(link.accepted).toBeGreaterThan(before);
  });

  it('opens a second connection beside one whose handshake hangs', async (test) => {
    const { read } = await rig(test, protocol, { stalls: 1 });
    test.expect(await read('/')).toBe('ok');
  });

  it('fails when every handshake hangs, having tried only a few', async (test) => {
    const { read, link } = await rig(test, protocol, { stalls: Infinity });
    const results = await Promise.allSettled(Array.from({ length: 50 }, () => read('/')));
    for (const { reason } of results) test.expect(reason.message).toMatch(/^no answer from/);
    test.expect(link.accepted).toBeLessThanOrEqual(4);
  });
});

describe.concurrent('over HTTP/2 alone', () => {
  it("opens more connections only at the server's limit of streams", async (test) => {
    const { get, link } = await rig(test, 'HTTP/2', { settings: { maxConcurrentStreams: 10 } });
    await Promise.all(Array.from({ length: 25 }, () => get('/open')));
    test.expect(link.sockets.size).toBeGreaterThanOrEqual(3);
    // On a busy machine a slow handshake may have been given company.
    test.expect(link.sockets.size).toBeLessThan(7);
  });

  it('fails a request, and does not go on dialling, when the server allows no streams', async (test) => {
    const { read, link } = await rig(test, 'HTTP/2', { settings: { maxConcurrentStreams: 0 } });
    await test.expect(read('/')).rejects.toThrow('allows no HTTP/2 streams');
    await sleep(500);
    test.expect(link.accepted).toBeLessThan(4);
    await test.expect.poll(() => link.sockets.size, PATIENCE).toBe(0);
  });

  it('fails a stream when the server ends the session with an error', async (test) => {
    const { get, open } = await rig(test, 'HTTP/2');
    const reading = text((await get('/open')).body);
    open[0].stream.session.destroy(http2.constants.NGHTTP2_CANCEL);
    await test.expect(reading).rejects.toThrow();
  });

  it('notices a hung connection by itself, and sends the next request on a new one', async (test) => {
    const { get, read, link } = await rig(test, 'HTTP/2');
    const reading = text((await get('/open', { idleMs: 3_600_000 })).body);
    link.freeze();
    await test.expect(reading).rejects.toThrow(/^no answer from/);
    test.expect(await read('/')).toBe('ok');
    await test.expect.poll(() => link.sockets.size, PATIENCE).toBe(1);
  });

  it.for([
    ['the server is merely quiet', () => {}],
    ['the server has said GOAWAY, and is quiet', ({ open }) => open[0].stream.session.goaway()],
    [
      'one TLS record takes longer than a ping may',
      ({ open, link }) => {
        link.trickle = true;
        open[0].write('x'.repeat(16_000));
      },
    ],
  ])('keeps a stream while %s', async ([, arrange], test) => {
    const parts = await rig(test, 'HTTP/2');
    const reading = text((await parts.get('/open')).body);
    arrange(parts);
    await Promise.race([reading, sleep(6000)]);
    parts.open[0].end('last');
    test.expect(await reading).toMatch(/^first\nx*last$/);
    test.expect(await parts.read('/')).toBe('ok');
  });
});

it('keeps an HTTP/2 stream while our own event loop is busy', async (test) => {
  const { get, open } = await rig(test, 'HTTP/2');
  const reading = text((await get('/open')).body);
  await sleep(1400);
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 5000);
  await sleep(600);
  open[0].end('last');
  test.expect(await reading).toBe('first\nlast');
});
