const MIB = 2 ** 20;
const LIMIT = 16 * MIB - 64;
const fill = (unit, size = LIMIT) => unit.repeat(Math.floor(size / unit.length));
const numbered = (make, size = LIMIT) =>
  Array.from({ length: Math.floor(size / make(9_999_999).length) }, (_, index) => make(index)).join('');
const configMap = (name, lines) =>
  `apiVersion: v1\nkind: ConfigMap\nmetadata: { name: ${name} }\ndata:\n${numbered((key) => `  k${key}: v\n`, lines * 14)}`;

/** Valid manifests of about so many MiB. */
export const manifests = (mib) =>
  Array.from({ length: mib * 16 }, (_, index) => configMap(`map-${index}`, 4600)).join('---\n');

/** Bodies within the limits that cost the most to parse: `[title, check, body(), status where there is no cluster]`. */
export const LARGE_BODIES = [
  ['a list of empty maps', 'ready', () => `[${fill('{},')}{}]`, 400],
  ['empty maps as objects', 'ready', () => `{"objects":[${fill('{},')}{}]}`, 400],
  ['empty maps one after another', 'ready', () => `{"apiVersion":"v1"}${fill('{}')}`, 400],
  ['brackets that only open', 'ready', () => fill('['), 400],
  ['one map of many keys', 'ready', () => `{"objects":{${numbered((key) => `"${key}":0,`)}"a":0}}`, 400],
  ['lists in lists', 'ready', () => `[${fill(`[${fill('[],', 3000)}[]],`)}[]]`, 400],
  ['one long text', 'ready', () => `{"objects":"${fill('\\n')}"}`, 400],
  ['empty documents', 'ready', () => fill('---\n'), 400],
  ['nested YAML lists', 'ready', () => fill('- '), 400],
  ['manifests', 'ready', () => manifests(14), 502],
  [
    '500 small texts',
    'ready',
    () => JSON.stringify({ objects: Array.from({ length: 500 }, (_, index) => configMap(`map-${index}`, 2000)) }),
    502,
  ],
  ['empty maps as a parameter', 'pods', () => `{"name":[${fill('{},', MIB - 64)}{}]}`, 400],
  ['a form of many keys', 'pods', () => numbered((key) => `k${key}=&`, MIB), 400],
  ['a form of many names', 'node-ready', () => numbered((key) => `name=n${key}&`, MIB), 400],
];
