import { describe, expect, it } from 'vitest';
import { paramsIn } from '../../src/params/input.js';
import { readIdentities as readParsed } from '../../src/params/manifests/read.js';

/** A text is read as a file is, so a long one goes to a thread. */
const readIdentities = async (manifests) =>
  typeof manifests === 'string'
    ? (await paramsIn({ source: 'file', bytes: Buffer.from(manifests) })).objects
    : readParsed(manifests);

const SECRET = 'hunter2-very-secret';
const web = { apiVersion: 'apps/v1', kind: 'Deployment', metadata: { name: 'web', namespace: 'shop' }, spec: {} };
const key = { apiVersion: 'v1', kind: 'Secret', metadata: { name: 'key' }, stringData: { password: SECRET } };
const BOTH = [
  { apiVersion: 'apps/v1', kind: 'Deployment', name: 'web', namespace: 'shop' },
  { apiVersion: 'v1', kind: 'Secret', name: 'key' },
];
const WEB = 'apiVersion: apps/v1\nkind: Deployment\nmetadata:\n  name: web\n  namespace: shop\n';
const KEY = `apiVersion: v1\nkind: Secret\nmetadata:\n  name: key\nstringData:\n  password: ${SECRET}\n`;
const YAML = `${WEB}---\n${KEY}`;
const applied = (result) => ({ changed: true, method: 'create', result });
/** Enough to send a text to a thread. */
const PADDING = `\n# ${'-'.repeat(40_000)}\n`;

describe('the identities in manifests', () => {
  it.each([
    ['YAML', YAML],
    ['long YAML', YAML + PADDING],
    ['comments and empty documents', `# Source: a\n---\n# Source: b\n---\n${WEB}--- # next\n\n---\n${KEY}...\n---\n`],
    ['CRLF and a byte order mark in each file', `\uFEFF${WEB}---\n\uFEFF${KEY}`.replaceAll('\n', '\r\n')],
    ['a marker inside a block of text', `${WEB}data: |\n  ---\n  kind: Pod\n---\n${KEY}`],
    [
      'a repeated key, tags and an empty namespace',
      `${WEB}a: 1\na: !vault x\nb: !!binary eA==\n---\n${KEY.replace('key\n', 'key\n  namespace:\n')}`,
    ],
    ['anchors and merge keys', `x: &m {name: web}\n${WEB.replace('name: web', '<<: *m')}---\n${KEY}`],
    ['a comment that touches its marker', `---# first\n${WEB}---# Source: b\n${KEY}`],
    ['JSON objects as jq prints them', [web, key].map((each) => JSON.stringify(each, null, 2)).join('\n')],
    [
      'JSON Lines with braces in their texts',
      [{ ...web, a: '} {\\"' }, key].map((each) => JSON.stringify(each)).join(''),
    ],
    ['an object twice', `${YAML}---\n${WEB}`],
    ['JSON text', JSON.stringify([web, key])],
    ['a list', [web, null, key]],
    ['a list of files', [WEB, KEY]],
    ['identities', [BOTH[0], { api_version: 'v1', kind: 'Secret', name: 'key' }]],
    ['a List', { apiVersion: 'v1', kind: 'List', metadata: {}, items: [web, key] }],
    ['a typed list', [web, { apiVersion: 'v1', kind: 'SecretList', items: [{ metadata: key.metadata }] }]],
    ['a k8s task with one object each', [applied(web), applied(key)]],
    ['a k8s task with a file', { changed: true, failed: false, result: { results: [applied(web), applied(key)] } }],
    ['a loop of k8s tasks', { skipped: false, results: [applied(web), { skipped: true, item: 1 }, applied(key)] }],
    [
      'a k8s task with label_selectors',
      {
        result: {
          results: [applied(web), { result: {}, msg: "resource 'x' filtered by label_selectors." }, applied(key)],
        },
      },
    ],
    ['a k8s_info task', { api_found: true, resources: [web, key] }],
  ])('are read from %s', async (_title, manifests) => expect(await readIdentities(manifests)).toEqual(BOTH));

  it('are read from what kubectl prints with -o name', async () => {
    const expected = [
      { kind: 'deployment.apps', name: 'web' },
      { kind: 'clusterrole', name: 'shop:reader' },
    ];
    expect(await readIdentities('deployment.apps/web\nclusterrole/shop:reader\n')).toEqual(expected);
    expect(await readIdentities(['deployment.apps/web', 'clusterrole/shop:reader'])).toEqual(expected);
  });

  it('are read from what kubectl apply prints', async () => {
    const lines = [
      'Warning: v1 Endpoints is deprecated',
      'service/web unchanged',
      'pod/a serverside-applied (dry run)',
      'pod/b pruned',
    ];
    expect(await readIdentities(lines.join('\n'))).toEqual([
      { kind: 'service', name: 'web' },
      { kind: 'pod', name: 'a' },
    ]);
  });

  it.each([`${WEB}${KEY}`, `${WEB}---${KEY}`])('lose no object to a missing or mangled marker', (text) =>
    expect(readIdentities(text)).rejects.toThrow(/^file: line 8 is in the second object of one document/),
  );

  it.each([
    `${WEB}${KEY}`.replace(/^/gm, '  '),
    `${WEB}${KEY}`.replace(/^(kind|metadata):/gm, '"$1":'),
    `kind: List\nitems:\n- ${`${WEB}${KEY}`.replaceAll('\n', '\n  ')}`,
    'kind: Pod\nname: a\nkind: Pod\nname: b',
  ])('lose no object that is joined to another: %j', (text) =>
    expect(readIdentities(text)).rejects.toThrow(/is in the second object of one document/),
  );

  it.each([
    ['status: {readyReplicas: 3}', true],
    ['status: {conditions: [{type: Ready, status: "False"}]}', true],
    ['  uid: 0a1b\nstatus: {readyReplicas: 3}', undefined],
    ['status: {loadBalancer: {}, currentReplicas: 0, acceptedNames: {kind: ""}, conditions: null}', undefined],
  ])('tell whether somebody wrote a status: %j', async (text, expected) => {
    expect((await readIdentities(WEB + text))[0].expectsStatus).toBe(expected);
  });

  it('keep a name that looks like a number, and an object whose kind ends in List', async () => {
    const [found] = await readIdentities('kind: AllowList\nmetadata: {name: 0123}\nitems: [a]');
    expect(found).toEqual({ kind: 'AllowList', name: '0123' });
  });

  const levels = [...'abcdefghi'].map(
    (name, at, all) => `${name}: &${name} [${Array(9).fill(at ? `*${all[at - 1]}` : '~')}]`,
  );
  const LAUGHS = `${levels.join('\n')}\n`;
  const many = (count) => Array.from({ length: count }, (_, index) => `kind: Pod\nname: p${index}\n`).join('---\n');

  it('take 2,000 objects', async () => expect(await readIdentities(many(2000))).toHaveLength(2000));

  describe.each([
    ['short', ''],
    ['long', PADDING],
  ])('in a %s text', (_length, padding) => {
    it.each([
      [
        'no name',
        `${WEB}---\n${KEY.replace('name: key', 'labels: {}')}`,
        /^file: document 2 \(line 7\), a Secret, has no name$/,
      ],
      ['a generated name', KEY.replace('name:', 'generateName:'), /has no name; with generateName/],
      ['no kind', `${WEB}---\npassword: ${SECRET}`, /^file: document 2 \(line 7\) has no kind$/],
      [
        'bad indentation',
        `${YAML} oops: ${SECRET}`,
        /^file: document 2 is not valid YAML or JSON at line 13: bad indentation/,
      ],
      ['a password read as an alias', KEY.replace(SECRET, `*${SECRET}`), /line 6: unidentified alias$/],
      ['a password read as a tag', KEY.replace(SECRET, `!${SECRET}!x`), /line 6: undeclared tag handle$/],
      ['a template', KEY.replace('key\n', `"{{ ${SECRET} }}"\n`), /has an invalid name; is it a template/],
      ['plain text', SECRET, /is neither a Kubernetes object nor KIND\/NAME/],
      ['a file’s name', 'deploy/app.yaml', /is a file's name/],
      ['a billion items', `${LAUGHS}kind: List\nitems: *i`, /check its YAML aliases/],
      ['a list that holds itself', '&a {kind: List, items: [*a]}', /check its YAML aliases/],
      ['a billion items that nothing reads', LAUGHS + YAML, /check its YAML aliases/],
      [
        'keys made of much aliased text',
        `a: &a ${'x'.repeat(9000)}\nb: &b [${Array(2000).fill('*a')}]\nc: [${Array(1000).fill('{*b : 1}')}]`,
        /check its YAML aliases/,
      ],
      ['too many objects', many(2001), /more than 2000 objects/],
    ])('refuse %s without quoting it', async (_title, text, message) => {
      const error = await readIdentities(text + padding).catch((thrown) => thrown);
      expect(error).toMatchObject({ status: 400, message: expect.stringMatching(message) });
      expect(error.message).not.toContain(SECRET);
    });
  });

  it.each([
    [
      { results: [applied(web), { failed: true, msg: SECRET }] },
      'document 1, item 2 is the result of a task that failed',
    ],
    [{ result: { results: [{ error: { msg: SECRET }, result: {} }] } }, 'a task that failed'],
    [{ method: 'delete', result: { kind: 'Status' } }, 'the result of a deletion'],
    [[WEB, 'kind: Pod\n'], 'item 2: document 1 (line 1), a Pod, has no name'],
  ])('refuse %j', (manifests, message) => expect(readIdentities(manifests)).rejects.toThrow(message));

  it('let other work run while a long text is parsed', async () => {
    let turns = 0;
    const timer = setInterval(() => (turns += 1), 1);
    await readIdentities(`${WEB}rows:\n${'  - { a: b }\n'.repeat(50_000)}`);
    clearInterval(timer);
    expect(turns).toBeGreaterThan(1);
  });
});
