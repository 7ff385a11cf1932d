// A marker goes into each place where a user could put a secret, rightly or by mistake. All that untild then shows,
// to each kind of caller, is searched for it.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { linkCollection } from './lab/ansible.js';
import { tempDir } from './lab/cleanup.js';
import { cleanEnvironment } from './lab/environment.js';
import { eventually } from './lab/eventually.js';
import { writeKubeconfig } from './lab/kubeconfig.js';
import { needs } from './lab/needs.js';
import { startNode } from './lab/node/node.js';
import { pod } from './lab/objects.js';
import { freePort, listen } from './lab/ports.js';
import { run } from './lab/processes.js';
import { startUntild, UNTILD, untildClient } from './lab/untild.js';

const MARKER = 'hunter2';
const base64 = (text) => Buffer.from(text).toString('base64');
const PEM = `-----BEGIN PRIVATE KEY-----\n${`${MARKER.repeat(9)}\n`.repeat(5)}-----END PRIVATE KEY-----\n`;
/** The marker, also in base64. Where it is repeated, one of the repeats starts on the boundary that this needs. */
const FORMS = [MARKER, base64(MARKER).slice(0, 8)];
const LEAK = new RegExp(`.{0,100}(${FORMS.join('|')}).{0,100}`, 'g');
const leaksIn = (shown) => JSON.stringify(shown).match(LEAK) ?? [];

const { dir } = tempDir('secrets');
let files = 0;
const newPath = () => join(dir, `file-${++files}`);
function write(content) {
  const path = newPath();
  writeFileSync(path, typeof content === 'string' ? content : JSON.stringify(content));
  return path;
}

const TOKEN_FILE = write(`${MARKER}-of-untild`);
const CALLERS = {
  untrusted: () => ({ args: [] }),
  'with the token': () => ({
    args: ['--token-file', TOKEN_FILE],
    headers: { authorization: `Bearer ${MARKER}-of-untild` },
  }),
  'with another token': () => ({ args: ['--token-file', TOKEN_FILE], headers: { authorization: `Bearer ${MARKER}` } }),
  'on the socket': () => ({ args: ['--listen', `unix:${newPath()}`] }),
};

/** The replies to these calls in each format, and all that the service then shows or has logged. */
async function askService(start, caller, calls, { args = [], ...options } = {}) {
  const { args: own, headers } = CALLERS[caller]();
  const untild = await start({ ...options, args: [...own, ...args] });
  const client = untildClient(untild.url);
  const seen = ({ text, statusMessage, headers: sent }) => [text, statusMessage, sent];
  const replies = [];
  for (const [check, params] of calls) {
    for (const format of ['json', 'text']) {
      replies.push(
        seen(await client.request('POST', `/v1/wait/${check}?timeout=0&format=${format}`, params, { headers })),
      );
    }
  }
  const paths = ['/', '/v1/waits', '/v1/overview', '/metrics', ...replies.map((_, index) => `/v1/waits/${index + 1}`)];
  const views = (await Promise.all(paths.map((path) => client.get(path, { headers })))).map(seen);
  await untild.stop();
  return { replies, views, log: untild.logs };
}

/** What the command prints, and the files of its report. */
async function askCommand(runIt, words, { env, input } = {}) {
  const report = newPath();
  const { output } = await runIt([...UNTILD, 'wait', ...words, '--report', report], { env, input });
  return { output, report: readdirSync(report).map((name) => readFileSync(join(report, name), 'utf8')) };
}

const runHere = (argv, { env, input }) => run(argv, { input, cwd: dir, env: cleanEnvironment({ HOME: dir, ...env }) });

describe('a secret in a setting', () => {
  let site, server;
  beforeAll(async () => {
    server = `https://127.0.0.1:${await freePort()}`;
    site = await listen(
      createServer((request, response) => response.writeHead(401).end(request.headers.authorization)),
    );
  });
  afterAll(() => site.close());

  const withKubeconfig = (options) => ({
    env: { KUBECONFIG: writeKubeconfig({ path: newPath(), server, ...options }) },
  });
  const withUser = (user) => withKubeconfig({ user });
  const kubeconfigText = () => readFileSync(withUser({ token: MARKER.repeat(3) }).env.KUBECONFIG, 'utf8');
  const exec = (fields) => withUser({ exec: { apiVersion: 'client.authentication.k8s.io/v1', ...fields } });
  const http = (params) => ['http', { url: `http://127.0.0.1:${site.port}/`, credential: 'site', ...params }];
  const withEntry = (entry, params) => ({
    env: { UNTILD_CREDENTIALS: write({ site: { target: '127.0.0.1', ...entry } }), UNTILD_ALLOW_TARGET: '127.0.0.1' },
    call: http(params),
  });
  const overTls = () => ({ url: `https://127.0.0.1:${site.port}/` });
  const certificate = () => write('-----BEGIN CERTIFICATE-----\n-----END CERTIFICATE-----');

  /** `[place, set-up, what the message must say]` */
  const PLACES = [
    ['token', () => withUser({ token: MARKER }), /ECONNREFUSED/],
    ['a token with a line break', () => withUser({ token: `${MARKER}\n${MARKER}` }), /the token has a line break/],
    ['password', () => withUser({ username: 'a', password: MARKER }), /ECONNREFUSED/],
    ['base64 in client-key', () => withUser({ 'client-key': base64(PEM) }), /client-key names a file/],
    ['PEM in client-key', () => withUser({ 'client-key': PEM }), /client-key names a file/],
    ['PEM in client-key-data', () => withUser({ 'client-key-data': PEM }), /client-key-data is not whole PEM/],
    ['a key in client-certificate', () => withUser({ 'client-certificate': base64(PEM) }), /client-certificate names/],
    ['a token in tokenFile', () => withUser({ tokenFile: MARKER }), /tokenFile names a file/],
    ['a token that starts with a slash', () => withUser({ tokenFile: `/${MARKER}/a` }), /tokenFile names a file/],
    [
      "a plugin's arguments",
      () => exec({ command: 'false', args: [MARKER], env: [{ name: 'A', value: MARKER }] }),
      /plugin false failed/,
    ],
    ["a plugin's command line", () => exec({ command: `login --secret ${MARKER}` }), /plugin login ... was not found/],
    ["a plugin's output", () => exec({ command: 'echo', args: [MARKER] }), /printed no ExecCredential/],
    ["the server's URL", () => withKubeconfig({ server: server.replace('//', `//a:${MARKER}@`) }), /ECONNREFUSED/],
    [
      'proxy-url',
      () => withKubeconfig({ cluster: { 'proxy-url': server.replace('s://', `://a:${MARKER}@`) } }),
      /ECONNREFUSED/,
    ],
    ['a broken kubeconfig', () => ({ env: { KUBECONFIG: write(`token: "${MARKER}\n`) } }), /not valid YAML/],
    ['text in KUBECONFIG', () => ({ env: { KUBECONFIG: kubeconfigText() } }), /KUBECONFIG names a file/],
    ['base64 in KUBECONFIG', () => ({ env: { KUBECONFIG: base64(kubeconfigText()) } }), /KUBECONFIG names a file/],
    ['JSON in --kubeconfig', () => ({ args: ['--kubeconfig', `{"token":"${MARKER}"}`] }), /--kubeconfig names a file/],
    ["a credential's token", () => withEntry({ token: MARKER }), /it answers 401/],
    ["a credential's password", () => withEntry({ username: 'a', password: MARKER }), /it answers 401/],
    ['a token in token_file', () => withEntry({ token_file: MARKER }), /token_file names a file/],
    ['a password in password_file', () => withEntry({ username: 'a', password_file: MARKER }), /password_file names/],
    [
      'PEM in key_file',
      () => withEntry({ cert_file: certificate(), key_file: PEM }, overTls()),
      /key_file names a file/,
    ],
    ['a key in cert_file', () => withEntry({ cert_file: PEM }, overTls()), /cert_file names a file/],
    ['a key in the place of a field', () => withEntry({ [MARKER]: 'a' }), /has an unknown key/],
    [
      "a password in a credential's target",
      () => withEntry({ target: `https://a:${MARKER}@b` }),
      /only a host and a port/,
    ],
    [
      'text in --credentials',
      () => ({ ...withEntry({}), args: ['--credentials', `site: {token: ${MARKER}}`] }),
      /--credentials names a file/,
    ],
    ['a token in credential', () => withEntry({}, { credential: MARKER }), /no entry of that name/],
    ["a URL's password", () => withEntry({}, { url: `http://a:${MARKER}@127.0.0.1/` }), /must not hold a user/],
    ["a URL's query", () => withEntry({}, { url: `${http()[1].url}?key=${MARKER}` }), /it answers 401/],
    ['a URL in host', () => ({ call: ['tcp', { host: `redis://:${MARKER}@db`, port: 1 }] }), /host: /],
    ['a URL in title', () => ({ call: ['api-ready', { title: `https://a:${MARKER}@b` }] }), /NoKubeconfig/],
    ['an unknown parameter', () => ({ call: ['api-ready', { token: MARKER }] }), /is not a parameter/],
    ['a broken manifest', () => ({ call: ['ready', { objects: `kind: Secret\ndata: [${MARKER}` }] }), /not valid YAML/],
  ];

  it.each(PLACES)('%s', async (_place, setUp, says) => {
    const { call = ['node-ready', { name: 'a' }], args = [], env } = setUp();
    const input = JSON.stringify(call[1]);
    const command = await askCommand(runHere, [call[0], '--stdin', 'timeout=0.3', ...args], { env, input });
    expect(command.output).toMatch(says);
    expect(leaksIn(command)).toEqual([]);
    // A wait for a server that refuses connections takes seconds, so these get one kind of caller.
    const callers = says.source === 'ECONNREFUSED' ? [] : ['untrusted', 'with the token'];
    for (const shown of await Promise.all(
      callers.map((caller) => askService(startUntild, caller, [call], { args, env })),
    )) {
      expect(shown.replies[0][0]).toMatch(says);
      expect(leaksIn(shown)).toEqual([]);
    }
  });

  it.each([
    [['--token-file', MARKER], /--token-file names a file/],
    [['--tls-cert', TOKEN_FILE, '--tls-key', PEM], /--tls-key names a file/],
    [['--allow-target', `https://a:${MARKER}@b`], /is not a target/],
    [['wait', 'api-ready', `--token=${MARKER}`], /unknown option '--token'/],
    [
      ['wait', 'api-ready', '--kubeconfig-overrides', `user: {token: ${MARKER}}`, 'timeout=0'],
      /--kubeconfig-overrides names/,
    ],
    [['wait', '-f', `kind: Secret\nstringData: {a: ${MARKER}, b: ${MARKER}}`], /-f names a file/],
  ])('the flags %j', async (args, says) => {
    const { output } = await runHere([...UNTILD, ...args], {});
    expect(output).toMatch(says);
    expect(leaksIn(output)).toEqual([]);
  });

  it('refuses to tell an untrusted caller whether a body behind a credential has a text', async () => {
    const { env, call } = withEntry({ token: MARKER }, { status: 401, contains: 'Bearer h' });
    const replyTo = async (caller) =>
      JSON.parse((await askService(startUntild, caller, [call], { env })).replies[0][0]);
    expect(await replyTo('untrusted')).toMatchObject({
      reason: 'Forbidden',
      msg: expect.stringMatching(/^contains: /),
    });
    expect(await replyTo('with the token')).toMatchObject({ ok: true });
  });
});

needs('whole-node', 'ansible')('a secret in the cluster', { timeout: 180_000 }, () => {
  const namespace = 'default';
  const object = (kind, fields) => ({ apiVersion: 'v1', kind, metadata: { name: 'db', namespace }, ...fields });
  const manifests = [object('Secret', { stringData: { a: MARKER } }), object('ConfigMap', { data: { a: MARKER } })];
  const MASKED = 'cannot reach postgres://shop:***@db/shop';
  const script = [
    `echo "$KEY"; echo "Authorization: Bearer $PASSWORD"; echo '{"password": "'$PASSWORD'"}'`,
    'echo "token=$PASSWORD" >$TERMINATION',
    'echo "error: cannot reach postgres://shop:$PASSWORD@db/shop"; exit 1',
  ].join('; ');
  const everything = { namespace, objects: [...manifests, 'pod/message', 'pod/fallback'] };
  let lab;

  beforeAll(async () => {
    lab = await startNode();
    const image = await lab.pushImage('busybox:1');
    expect(
      (await lab.kubectl(['apply', '-f', '-'], { input: manifests.map((each) => JSON.stringify(each)).join('\n') }))
        .code,
    ).toBe(0);
    for (const [name, file] of Object.entries({ message: '/dev/termination-log', fallback: '/dev/null' })) {
      const env = Object.entries({ PASSWORD: MARKER, KEY: PEM, TERMINATION: file }).map(([name, value]) => ({
        name,
        value,
      }));
      const terminationMessagePolicy = name === 'fallback' ? 'FallbackToLogsOnError' : 'File';
      const containers = [{ name: 'main', image, command: ['sh', '-c', script], env, terminationMessagePolicy }];
      await lab.create(pod(namespace, name, { status: null, spec: { containers, restartPolicy: 'Never' } }));
    }
    const command = ['sh', '-c', `echo "cannot log in with PGPASSWORD=${MARKER}"; exit 1`];
    const probed = { name: 'main', image, command: ['sleep', '3600'], readinessProbe: { exec: { command } } };
    await lab.create(pod(namespace, 'probed', { status: null, spec: { containers: [probed] } }));
    // A whole command line as one word, which the runtime quotes in its error.
    const unstartable = { name: 'main', image, command: [`mysql --password ${MARKER} -h db`] };
    await lab.create(pod(namespace, 'unstartable', { status: null, spec: { containers: [unstartable] } }));
    const phases = async () => (await lab.kubectl(['get', 'pods', '-o=jsonpath={.items[*].status.phase}'])).stdout;
    await eventually(async () => (await phases()) === 'Failed Failed Running Running', { timeout: 120_000 });
    const events = async () => (await lab.kubectl(['get', 'events'])).stdout;
    await eventually(async () => (await events()).includes(`PGPASSWORD=${MARKER}`), { timeout: 60_000 });
  });
  afterAll(() => lab?.stop());

  const start = (options) => lab.startUntild(options);

  it.each([
    ['untrusted', 'token=***'],
    ['with the token', MASKED],
    ['with another token', 'the token is wrong'],
    ['on the socket', MASKED],
  ])('reaches no caller who is %s', async (caller, says) => {
    const ofSecret = { kind: 'secret', namespace, name: 'db', fields: { all: '{..*}' } };
    const shown = await askService(start, caller, [
      ['ready', everything],
      ['resource', ofSecret],
    ]);
    expect(shown.replies[0][0]).toContain(says);
    expect(leaksIn(shown)).toEqual([]);
  });

  it('that a probe prints, and the kubelet copies into an event, is masked', async () => {
    const shown = await askService(start, 'untrusted', [['pods', { namespace, name: 'probed' }]]);
    expect(shown.replies[0][0]).toContain('Readiness probe failed: cannot log in with PGPASSWORD=***');
    expect(leaksIn(shown)).toEqual([]);
  });

  it('that the runtime quotes from a command that it cannot start is masked', async () => {
    const shown = await askService(start, 'untrusted', [['pods', { namespace, name: 'unstartable' }]]);
    expect(shown.replies[0][0]).toContain('mysql --password *** -h db');
    expect(leaksIn(shown)).toEqual([]);
  });

  it.each([
    { for: `jsonpath={.data.a}=${MARKER}x` },
    { until: `self.data.a == "${MARKER}x"` },
    { fields: { a: '.data.a' } },
  ])('that a trusted caller reads with %j stays out of the log', async (params) => {
    const call = ['resource', { kind: 'configmap', namespace, name: 'db', ...params }];
    const { replies, log } = await askService(start, 'with the token', [call]);
    expect(replies[0][0]).toContain(MARKER);
    expect(log).toContainEqual(expect.objectContaining({ msg: 'wait ended' }));
    expect(leaksIn(log)).toEqual([]);
    expect(leaksIn(await askService(start, 'untrusted', [call]))).toEqual([]);
  });

  it("stays out of the command's output and report", async () => {
    const options = { env: { KUBECONFIG: lab.kubeconfig }, input: JSON.stringify(everything) };
    const shown = await askCommand(lab.run, ['ready', '--stdin'], options);
    for (const text of [shown.output, shown.report[0]]) expect(text).toContain(MASKED);
    expect(leaksIn(shown)).toEqual([]);
  });

  it("stays out of Ansible's output", async () => {
    linkCollection(dir);
    const untild = await start({ args: ['--trust-local'] });
    const uri = { url: `${untild.url}/v1/wait/ready`, method: 'POST', body_format: 'json', body: everything };
    const tasks = [{ uri }, { 'untild.untild.wait': { check: 'ready', server: untild.url, ...everything } }];
    const play = {
      hosts: 'all',
      gather_facts: false,
      ignore_errors: true,
      tasks: tasks.map((task) => ({ ...task, register: 'result' })),
    };
    const { output } = await lab.runPlaybook(write([play]), { env: { ANSIBLE_COLLECTIONS_PATH: dir } });
    expect(output.split('\n').filter((line) => line.startsWith('fatal') && line.includes(MASKED))).toHaveLength(2);
    expect(leaksIn(output)).toEqual([]);
  });
});
