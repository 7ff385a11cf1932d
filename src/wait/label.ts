import type { Identity } from '../params/manifests/identities.js';
import { schemaOf } from '../params/validate.js';
import { join, oneLine } from '../util/text.js';
import type { Parsed } from './parse.js';

const MAX_LENGTH = 200;
const MAX_GOAL_LENGTH = 100;
const MAX_ITEMS = 20;

/** The parameters that say which objects a wait is about. */
const CHOOSERS =
  'kind namespace objects name selector field_selector node_selector on_nodes image unit host port pid version url'.split(
    ' ',
  );
/** The parameters that say what is wanted of them. They are shown even when a long list of names is cut. */
const GOALS = 'for state annotation revision min_count exact_count min_passing stable_for context'.split(' ');
/** The parameters in which the hosts of one task differ. */
const PER_HOST = ['name', 'on_nodes', 'field_selector', 'host', 'url', 'pid'];
/** A selector by which a host chooses its own node. */
const HOST_LABEL = /(\bhostname(?:==?| in ))(?:\([^)]*\)|[^\s,]+)/g;

/** How a request is named on the page and in the log. Anyone may see all of it. */
export interface Label {
  check: string;
  title?: string;
  subject: string;
  /** The subject without what differs from host to host. Waits that share it, and their check, are grouped. */
  sharedSubject: string;
  parts?: Label[];
}

function showObjects(identities: Identity[]): string {
  const first = identities.slice(0, MAX_ITEMS).map(({ kind, name }) => `${kind}/${name}`);
  return join(' ', identities.length > 1 && `(${identities.length})`, first.join());
}

function showValue(key: string, value: unknown): string {
  if (key === 'objects') return showObjects(value as Identity[]);
  if (Array.isArray(value))
    return value
      .slice(0, MAX_ITEMS)
      .map((item) => showValue(key, item))
      .join();
  if (typeof value !== 'string') return JSON.stringify(value);
  // A URL's query may hold a token, and a JSONPath may be compared with a secret.
  if (key === 'url') return value.replace(/[?#].*/s, '');
  if (key === 'for' && value.startsWith('jsonpath=')) return 'jsonpath';
  return value;
}

function showParams({ check, params }: Parsed, keys: string[]): string {
  const properties = schemaOf(check).properties!;
  const isGiven = (key: string): boolean =>
    params[key] !== undefined && !(GOALS.includes(key) && params[key] === properties[key]?.default);
  return keys
    .filter(isGiven)
    .map((key) => `${key}=${showValue(key, params[key])}`)
    .join(' ');
}

export function labelOf(request: Parsed): Label {
  const { check, params, children } = request;
  const goal = oneLine(showParams(request, GOALS), MAX_GOAL_LENGTH);
  const subjectWith = (keys: string[]): string => {
    const chosen = children?.map((child) => child.check).join(', ') ?? showParams(request, keys);
    return join(' ', oneLine(chosen, MAX_LENGTH - goal.length - 1), goal);
  };
  return {
    check,
    title: typeof params.title === 'string' ? oneLine(params.title, MAX_LENGTH) : undefined,
    subject: subjectWith(CHOOSERS),
    sharedSubject: subjectWith(CHOOSERS.filter((key) => !PER_HOST.includes(key))).replace(HOST_LABEL, '$1…'),
    parts: children?.map(labelOf),
  };
}
