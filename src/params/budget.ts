// What one request may ask for, over all the parts of `all` and `any`. docs/security.md lists these limits.
import { RequestError } from '../util/errors.js';
import type { Identity } from './manifests/identities.js';
import { MAX_MARK_BYTES, objectsInMark, unpackMark } from './mark.js';

const LIMITS = {
  checks: [50, 'checks'],
  objects: [20_000, 'objects and names'],
  kinds: [500, 'kinds'],
  places: [2000, 'pairs of a kind and a namespace'],
  rules: [4000, 'entries of rules and ignore'],
  expressions: [100_000, 'characters of expressions, paths and selectors'],
  marked: [50_000, 'objects in marks'],
  markBytes: [MAX_MARK_BYTES, 'bytes of unpacked marks'],
  probes: [3000, 'hosts, images and units to ask this machine about'],
} as const;

/** The parameters, beside `rules`, whose text is compiled. */
const EXPRESSIONS = ['for', 'until', 'fail_when', 'where', 'fields', 'selector', 'node_selector', 'field_selector'];
/** By check, the list parameter whose every item costs a connection or a query at each poll. */
const PROBED: Record<string, string> = { tcp: 'host', 'host-image': 'image', 'systemd-unit': 'unit' };

/** Those validated parameters of a check that count against a limit. */
interface Costly extends Record<string, unknown> {
  objects?: Identity[];
  kind?: string | string[];
  namespace?: string;
  rules?: Record<string, unknown>;
}

const listOf = (value: unknown): unknown[] => (value === undefined ? [] : [value].flat());

function lengthOf(value: unknown): number {
  if (typeof value === 'string') return value.length;
  return Object.values(value ?? []).reduce<number>((sum, each) => sum + lengthOf(each) + 1, 0);
}

export class Budget {
  private readonly spent = new Map<keyof typeof LIMITS, number>();
  private readonly kinds = new Set<unknown>();

  /** Counts one check, and refuses it if that takes the request past a limit. */
  add(check: string, params: Costly): void {
    const { objects, rules = {} } = params;
    const places = objects
      ? objects.map(({ kind, apiVersion, namespace }) => [`${kind} ${apiVersion}`, namespace ?? params.namespace])
      : listOf(params.kind ?? check).map((kind) => [kind, params.namespace]);
    const knownKinds = this.kinds.size;
    for (const [kind] of places) this.kinds.add(kind);
    // Without `objects`, each kind must have each name.
    const names = objects?.length ?? places.length * listOf(params.name).length;

    this.spend('checks', 1);
    this.spend('objects', names + listOf(params.on_nodes).length);
    this.spend('kinds', this.kinds.size - knownKinds);
    this.spend('places', new Set(places.map(String)).size);
    this.spend('rules', Object.keys(rules).length + listOf(params.ignore).length);
    this.spend('expressions', lengthOf([rules, ...EXPRESSIONS.map((key) => params[key])]));
    this.spend('probes', listOf(params[PROBED[check] ?? '']).length);
    for (const key of Object.keys(params).filter((each) => each.endsWith('_since'))) {
      const json = unpackMark(params[key] as string);
      this.spend('markBytes', json.length);
      this.spend('marked', objectsInMark(json));
    }
  }

  private spend(what: keyof typeof LIMITS, amount: number): void {
    const [limit, words] = LIMITS[what];
    this.spent.set(what, (this.spent.get(what) ?? 0) + amount);
    if (this.spent.get(what)! <= limit) return;
    throw new RequestError(`a request may have only ${limit} ${words} in all; split the wait into several`);
  }
}
