import { describe, expect, it } from 'vitest';
import { lastLines } from '../../src/explain/lookup/logs.js';
import { oneLine, quote } from '../../src/util/text.js';

const JWT = 'eyJhbGciOiJSUzI1NiJ9.eyJzdWIiOiJzaG9wIn0.c2lnbmF0dXJl';
const BODY = `${'MIIEvQIBADANBgkqhkiG9w0BAQEFAASC'.repeat(2)}\n`.repeat(25);
const PEM = `-----BEGIN PRIVATE KEY-----\n${BODY}Zm9vYg==\n-----END PRIVATE KEY-----`;
const MASKED_PEM = '-----BEGIN PRIVATE KEY-----***-----END PRIVATE KEY-----';
const shown = (log) => lastLines(log).join('\n');

describe('a log', () => {
  it.each([
    ['cannot reach postgres://shop:hunter2@db/shop: refused', 'cannot reach postgres://shop:***@db/shop: refused'],
    ['redis://:p@ss/w:rd@cache:6379 is down', 'redis://:***@cache:6379 is down'],
    ['cloning https://ghp_0123456789abcdefghij@example.com/a', 'cloning https://***@example.com/a'],
    ['dsn shop:hunter2@tcp(db:3306)/shop', 'dsn shop:***@tcp(db:3306)/shop'],
    ['sent Bearer abc.123 and got 401', 'sent Bearer *** and got 401'],
    ['Authorization: Basic c2hvcDpodW50ZXIy was refused', 'Authorization: Basic *** was refused'],
    ['> authorization: Bearer hunter2', '> authorization: Bearer ***'],
    [`the token ${JWT} has expired`, 'the token *** has expired'],
    ['host=db password=hunter2 user=shop', 'host=db password=*** user=shop'],
    ['DB_PASSWORD=hun,ter&2', 'DB_PASSWORD=***'],
    ['Server=db;Pwd=hunter2;User=shop', 'Server=db;Pwd=***;User=shop'],
    ['GET /v1?access_token=hunter2&page=2 failed', 'GET /v1?access_token=***&page=2 failed'],
    ['password: hunter2, user: shop', 'password: ***, user: shop'],
    ['logging in with password: swordfish to db', 'logging in with password: *** to db'],
    ['/run/secrets/db_password: hunter2 is too short', '/run/secrets/db_password: *** is too short'],
    ['using token: a1b2c3 for shop', 'using token: *** for shop'],
    ['{"user":"shop","password":"hun \\" ter","port":1}', '{"user":"shop","password":"***","port":1}'],
    ['{"msg":"got {\\"apiKey\\": \\"hunter 2\\"} back"}', '{"msg":"got {\\"apiKey\\": \\"***\\"} back"}'],
    ['{"msg":"token=hunter2","level":"error"}', '{"msg":"token=***","level":"error"}'],
    ["{'client_secret': 'hunter 2', 'a': 1}", "{'client_secret': '***', 'a': 1}"],
    ['AWS_SECRET_ACCESS_KEY = wJalr/K7+MD', 'AWS_SECRET_ACCESS_KEY = ***'],
    ['+ mysql --password hunter2 --token=abc -h db', '+ mysql --password *** --token=*** -h db'],
    ['password=\x1b[1mhunter2\x1b[0m is wrong', 'password=*** is wrong'],
    ['\x1b[36mpassword\x1b[0m=hunter2', 'password=***'],
    [`loaded\n${PEM}\nbad key`, `loaded\n${MASKED_PEM}\nbad key`],
    [`key ${JSON.stringify(PEM)} is bad`, `key "${MASKED_PEM}" is bad`],
    [PEM.replace(/^/gm, '12:00 '), `12:00 ${MASKED_PEM}`],
    [`${PEM.slice(200)}\nbad key`, '***-----END PRIVATE KEY-----\nbad key'],
    [`${PEM.slice(0, 28 + 65)}bad key`, '-----BEGIN PRIVATE KEY-----***\nbad key'],
    [`${'x '.repeat(140)}postgres://shop:${'hunter2'.repeat(9)}@db`, `${'x '.repeat(140)}postgres://shop:*...`],
  ])('is masked: %j', (log, expected) => expect(shown(log)).toBe(expected));

  it.each([
    'Get "https://db:8443/a@b": dial tcp 192.0.2.1:8443: connection refused',
    'pulling docker://busybox:1.36@sha256:0123 and ssh://git@example.com/a',
    'failed to fetch anonymous token: unexpected status: 401',
    'password authentication failed for user "shop"',
    'secret "db" not found; password_file=/run/db token_count=3 secretName: db',
    'invalid bearer token, service account token has expired',
    'password="" is empty',
    'open /var/run/secrets/kubernetes.io/serviceaccount/token: no such file or directory',
    'cat: /run/secrets/db_password: Permission denied',
    'read /etc/tls/private_key: is a directory',
    'entrypoint.sh: line 3: DB_PASSWORD: unbound variable',
    'sh: API_TOKEN: parameter not set',
    'expected -----BEGIN CERTIFICATE----- at line 1\nexiting',
  ])('keeps %j', (log) => expect(shown(log)).toBe(log));
});

describe('any other text', () => {
  it('loses only what is a secret by its form', () => {
    expect(oneLine(`shop/api-token: NotFound: https://a:b@c ${JWT}`)).toBe(
      'shop/api-token: NotFound: https://a:***@c ***',
    );
    expect(quote(PEM)).not.toContain('MII');
  });
});
