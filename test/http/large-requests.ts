import { deflateSync } from 'node:zlib';
import { binding } from '../../src/checks/set/choice.js';
import { Marks } from '../../src/checks/set/marks.js';
import { unpackMark } from '../../src/params/mark.js';

export const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
export const mapOf = (count, make) => Object.fromEntries(times(count, make));
const all = (count, check, make) => ({ checks: times(count, (part) => ({ check, ...make(part) })) });
const names = (count, prefix) => times(count, (index) => prefix + index.toString(36));
const kinds = (count, prefix = 'k') => names(count, prefix).join('/a,') + '/a';
const pods = (count, part) => names(count, `pod/p${part}-`);
const rules = (keys, rule = 'exists') => Object.fromEntries(keys.map((key) => [key, rule]));
const inNamespaces = (count, kind, part = 0, each = 1) =>
  names(count, `n${part}-`).flatMap((namespace) => names(each, 'a').map((name) => ({ kind, name, namespace })));
const cel = (terms) => times(terms, (index) => `self.a${index % 10}==12345`).join('||');
const selector = (keys) => names(keys, 'k').join('=v,');

function nodeMark(entries) {
  const empty = new Marks(binding('node-ready', { name: ['a'] }), { take: true, restarted: [] }).encode([['a']]);
  const [bound] = JSON.parse(unpackMark(empty).toString());
  return `m1.${deflateSync(JSON.stringify([bound, entries])).toString('base64url')}`;
}

/** Requests that ask for as much as they may: `[title, check, parameters()]`. Nothing that they name exists. */
export const WITHIN_LIMITS = [
  ['pods in 2,000 namespaces', 'ready', () => ({ objects: inNamespaces(2000, 'Pod') })],
  ['an unknown kind in 2,000 namespaces', 'ready', () => ({ objects: inNamespaces(2000, 'Gadget') })],
  [
    'ten Secrets in each of 2,000 namespaces',
    'all',
    () => all(10, 'ready', (part) => ({ objects: inNamespaces(200, 'Secret', part, 10) })),
  ],
  [
    'a category in 50 namespaces',
    'all',
    () => all(50, 'ready', (part) => ({ kind: 'all', namespace: `n${part}`, name: names(24, 'a') })),
  ],
  [
    '500 unknown kinds, four times',
    'all',
    () =>
      all(4, 'ready', (part) => ({
        objects: kinds(500),
        rules: rules(names(200, 'r')),
        ignore: names(200, `i${part}`),
      })),
  ],
  [
    '20,000 pods, with rules for other kinds',
    'all',
    () =>
      all(10, 'ready', (part) => ({
        objects: pods(2000, part).join(),
        rules: rules(names(200, 'k')),
        ignore: names(200, 'i'),
      })),
  ],
  [
    '20,000 pods, with rules by name',
    'all',
    () =>
      all(10, 'ready', (part) => ({
        objects: pods(2000, part).join(),
        rules: rules(pods(200, part)),
        ignore: pods(400, part).slice(200),
      })),
  ],
  ['20,000 nodes', 'all', () => all(2, 'node-drained', (part) => ({ name: names(10_000, `n${part}-`) }))],
  [
    '10,000 paths',
    'ready',
    () => ({ objects: 'pod/a', rules: rules(names(200, 'k'), { message: names(50, 'a.b.c') }) }),
  ],
  [
    '600 expressions',
    'ready',
    () => ({
      objects: 'pod/a',
      rules: rules(names(200, 'k'), { until: cel(10), fail_when: cel(10), exists_when: cel(10) }),
    }),
  ],
  ['a selector of 14,000 keys', 'pods', () => ({ selector: selector(14_000) })],
  [
    'a mark of 49,000 nodes',
    'node-ready',
    () => ({ name: 'a', not_rebooted_since: nodeMark(names(49_000, '/n').map((key) => [key, 'a'])) }),
  ],
  [
    '3,000 images',
    'all',
    () => all(30, 'host-image', (part) => ({ runtime: 'containerd', image: names(100, `a${part}-`) })),
  ],
  ['3,000 units', 'all', () => all(50, 'systemd-unit', (part) => ({ unit: names(60, `absent${part}-`) }))],
];

/** Requests that ask for more: `[title, check, parameters(), the limit that the refusal names]`. */
export const PAST_LIMITS = [
  ['100,000 kinds', 'all', () => all(50, 'ready', (part) => ({ objects: kinds(2000, `k${part}`) })), '500 kinds'],
  [
    '20,000 namespaces',
    'all',
    () => all(10, 'ready', (part) => ({ objects: inNamespaces(2000, 'Pod', part) })),
    '2000 pairs',
  ],
  ['500 kinds, ten times', 'all', () => all(10, 'ready', () => ({ objects: kinds(500) })), '2000 pairs'],
  ['100,000 pods', 'all', () => all(50, 'ready', () => ({ objects: names(2000, 'po/').join() })), '20000 objects'],
  ['80,000 nodes', 'all', () => all(8, 'node-ready', () => ({ name: names(10_000, 'n') })), '20000 objects'],
  ['10,000 names of 100 kinds', 'ready', () => ({ kind: names(100, 'k'), name: names(10_000, 'a') }), '20000 objects'],
  [
    '10,000 rules',
    'all',
    () => all(50, 'ready', () => ({ objects: 'pod/a', rules: rules(names(200, 'k')) })),
    '4000 entries',
  ],
  [
    '200 long expressions',
    'ready',
    () => ({ objects: 'pod/a', rules: rules(names(200, 'k'), { until: cel(250) }) }),
    '100000 characters',
  ],
  ['a selector of 90,000 keys', 'pods', () => ({ selector: selector(90_000) }), '100000 characters'],
  [
    'a mark of 2,700,000 nodes',
    'node-ready',
    () => ({ name: 'a', rebooted_since: nodeMark(times(2_700_000, () => ['a'])) }),
    '50000 objects in marks',
  ],
  [
    '50 marks of 15 MiB',
    'all',
    () => {
      const mark = nodeMark([['a'.repeat(15 * 2 ** 20)]]);
      return all(50, 'node-ready', () => ({ name: 'a', rebooted_since: mark }));
    },
    '16777216 bytes',
  ],
  ['50,000 ports', 'all', () => all(50, 'tcp', () => ({ port: 1, host: names(1000, 'h') })), '3000 hosts'],
];

/** Flags that keep untild away from this machine's own container runtimes. */
export const noRuntimes = (folder) =>
  ['containerd', 'cri-o', 'docker', 'podman'].map((name) => `--runtime-socket=${name}=${folder}/${name}.sock`);
