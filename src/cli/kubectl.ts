import { Kubeconfig } from '../kube/config/config.js';
import { KUSTOMIZE, type Identity } from '../params/manifests/identities.js';
import { schemas } from '../params/schemas.js';
import { parseDuration } from '../params/time.js';
import type { Reply } from '../params/types.js';
import { RequestError, UnavailableError, inKey } from '../util/errors.js';
import { quote, join } from '../util/text.js';
import { kubectlFlags, type KubectlOptions, type SourceOptions } from './options.js';

type Options = KubectlOptions & SourceOptions & { report?: string };
type Params = Record<string, unknown>;

export interface Call {
  check: string;
  given: Params;
}

/** What kubectl's words name: single objects, or kinds from which the flags then select. */
type Chosen = { objects: Identity[] } | { kinds: string[] };

/** These words are both checks of untild and kinds to kubectl. */
const ALSO_KINDS = ['pods', 'job', 'all'];
/** The flags that choose no objects. */
const FOR_ANY_CHECK = ['timeout', 'output', 'request-timeout'];
const KUBECTL_TIMEOUT = '30s';
/** untild's longest timeout. kubectl has no limit, and takes a negative timeout for a week. */
const LONGEST_TIMEOUT = '24h';

export const isParameter = (word: string): boolean => /^\w+=/.test(word);

export function hasKubectlFlags(options: KubectlOptions): boolean {
  return kubectlFlags().some((flag) => flag.attributeName() in options && !FOR_ANY_CHECK.includes(flag.name()));
}

/** Whether the words are those of `kubectl wait`. A check's name with only `key=value` after it never is. */
export function isKubectlForm([first = '', ...rest]: string[], options: KubectlOptions): boolean {
  if (first === 'ready') return options.filename !== undefined;
  if (schemas.has(first) && !ALSO_KINDS.includes(first)) return false;
  const hasNames = first.includes('/') || rest.some((word) => !word.includes('='));
  return hasNames || hasKubectlFlags(options);
}

async function choose(words: string[], options: Options): Promise<Chosen> {
  const { filename, selector, fieldSelector, all, allNamespaces } = options;
  if (options.kustomize) throw new RequestError(`-k: ${KUSTOMIZE}`);
  const selects = Boolean(selector ?? fieldSelector ?? all);
  const [first, ...names] = words;
  if (filename) {
    if (names.length > 0 || (first && first !== 'ready') || selects || allNamespaces) {
      throw new RequestError('-f names the objects, so give no kind, name, selector, --all or -A with it');
    }
    const { identitiesInFiles } = await import('./manifest-files.js');
    return { objects: await identitiesInFiles(filename, options.report) };
  }
  if (first === undefined) throw new RequestError('say what to wait for: KIND/NAME, KIND with a selector, or -f');

  const kinds = first.split(',');
  if (names.length === 0 && !first.includes('/')) {
    if (selects) return { kinds };
    throw new RequestError(`say which of ${quote(first)} to wait for, with a name, -l, --field-selector or --all`);
  }
  if (selects || allNamespaces) throw new RequestError('a name cannot be given with a selector, --all or -A');
  if (first.includes('/')) return { objects: words.map(kindAndName) };
  const mixed = names.find((name) => name.includes('/'));
  if (mixed) throw new RequestError(`${quote(mixed)} cannot follow a kind; write every object as KIND/NAME`);
  return { objects: kinds.flatMap((kind) => names.map((name) => ({ kind, name }))) };
}

function kindAndName(word: string): Identity {
  const [kind, name, ...rest] = word.split('/');
  if (!kind || !name || rest.length > 0) throw new RequestError(`${quote(word)} is not KIND/NAME`);
  return { kind, name };
}

/** kubectl defaults to the context's namespace, but untild's `for=delete` needs the namespace spelled out. */
function namespaceOfContext({ kubeconfig: path, context }: Options): string | undefined {
  try {
    const kubeconfig = new Kubeconfig(path);
    return kubeconfig.context(context?.[0] ?? kubeconfig.currentContext()).namespace;
  } catch (error) {
    if (error instanceof UnavailableError) throw new RequestError(`--for=delete needs -n here: ${error.message}`);
    throw error;
  }
}

function withoutUndefined(params: Params): Params {
  return Object.fromEntries(Object.entries(params).filter(([, value]) => value !== undefined));
}

/** `ready`, in which `--for` overrides the rule of every kind. */
function readyCall(chosen: Chosen, choosers: Params, forms?: string[]): Call {
  const kinds = 'kinds' in chosen ? chosen.kinds : chosen.objects.map(({ kind }) => kind);
  const rules = forms && Object.fromEntries(kinds.map((kind) => [kind, { for: forms }]));
  if ('kinds' in chosen) return { check: 'ready', given: { kind: kinds, ...choosers, rules } };
  // With `--for`, a file only names the objects, as it does for kubectl.
  const onlyName = (identity: Identity): Identity => ({ ...identity, images: undefined, expectsStatus: undefined });
  const objects = forms ? chosen.objects.map(onlyName) : chosen.objects;
  return { check: 'ready', given: { objects, ...choosers, rules } };
}

/** One `resource` check for each kind and namespace. */
function deletionCall(chosen: Chosen, choosers: Params, forms: string[], options: Options): Call {
  const checks = new Map<string, Params & { name?: string[] }>();
  const targets: Partial<Identity>[] = 'kinds' in chosen ? chosen.kinds.map((kind) => ({ kind })) : chosen.objects;
  for (const { kind, apiVersion, name, namespace: own } of targets) {
    const namespace = own ?? choosers.namespace ?? namespaceOfContext(options);
    const key = JSON.stringify([kind, apiVersion, namespace]);
    const check =
      checks.get(key) ?? withoutUndefined({ ...choosers, kind, api_version: apiVersion, namespace, for: forms });
    if (name) check.name = [...((check.name as string[] | undefined) ?? []), name];
    checks.set(key, check);
  }
  const all = [...checks.values()];
  if (all.length === 1) return { check: 'resource', given: all[0]! };
  return { check: 'all', given: { checks: all.map((params) => ({ check: 'resource', ...params })) } };
}

/** The call that a command line of `kubectl wait` stands for, without any `key=value` parameters on it. */
export async function fromKubectl(words: string[], options: Options): Promise<Call> {
  const chosen = await choose(
    words.filter((word) => !isParameter(word)),
    options,
  );
  const namespace = options.allNamespaces ? '*' : options.namespace;
  const choosers = { namespace, selector: options.selector, field_selector: options.fieldSelector };
  const forms = options.for;
  const isDeletion = forms?.some((form) => form.toLowerCase() === 'delete');
  const { check, given } = isDeletion
    ? deletionCall(chosen, choosers, forms!, options)
    : readyCall(chosen, choosers, forms);

  const hasOwnEnd = words.some((word) => /^(timeout|deadline)=/.test(word));
  const timeout = timeoutOf(options) ?? (forms && !hasOwnEnd ? KUBECTL_TIMEOUT : undefined);
  return { check, given: withoutUndefined({ ...given, timeout }) };
}

/** `--timeout` as the parameter `timeout`. */
export function timeoutOf({ timeout }: KubectlOptions): string | undefined {
  if (timeout === undefined) return undefined;
  const isTooLong =
    timeout.startsWith('-') || inKey('timeout', () => parseDuration(timeout)) > parseDuration(LONGEST_TIMEOUT);
  return isTooLong ? LONGEST_TIMEOUT : timeout;
}

/** What `-o name` prints. The reply has an object's group only if all are of one kind. */
export function toNames({ matched, groups = [] }: Reply): string {
  const isOneKind = groups.length === 1 && matched.every(({ kind }) => kind === matched[0]!.kind);
  return matched.map(({ kind, name }) => `${join('.', kind.toLowerCase(), isOneKind && groups[0])}/${name}\n`).join('');
}
