import { RequestError } from '../../util/errors.js';
import { isRecord } from '../../util/text.js';
import { containersIn, imagesOf, type Applied } from './applied.js';

/** All that is kept of a manifest. Manifests hold Secrets, so no message in this folder quotes one. */
export interface Identity extends Applied {
  /** As kubectl takes it, or as a manifest has it. */
  kind: string;
  apiVersion?: string;
  name: string;
  namespace?: string;
  /** Why a Job may be gone soon after it has finished. */
  cleanedUpBy?: 'ttl' | 'hook';
  /** Somebody wrote a status into its manifest, as in an assert file of kuttl, and may expect it to be compared. */
  expectsStatus?: boolean;
}

export const MAX_OBJECTS = 2000;
const MAX_DEPTH = 10;
/** Lists, empty entries and repeats count too. */
const MAX_ENTRIES = 20 * MAX_OBJECTS;
const MAX_CONTAINERS = 5 * MAX_OBJECTS;

/** Where a value came from: a manifest, an Ansible task that applied it, or one that only looked it up. */
type Source = 'manifest' | 'applied' | 'found';

const KIND = /^[A-Za-z][A-Za-z0-9.-]{0,252}$/;
const API_VERSION = /^([a-z0-9][a-z0-9.-]{0,252}\/)?v[0-9][a-z0-9]{0,62}$/;
/** RBAC objects may have nearly any name that fits in a URL's path. */
const NAME = /^(?!\.\.?$)[^/%{}\p{Cc}\p{Cs}]{1,253}$/u;
const NAMESPACE = /^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$/;
const UID = /^[\w-]{1,100}$/;
const CONTAINER = /^[a-z0-9-]{1,63}$/;
const IMAGE = /^[\w.:/@[\]-]{1,400}$/;
/** The words that `kubectl apply`, `create` and `replace` print after a name. A pruned object's name matches too. */
const VERBS =
  /(?<!\S)\S+ pruned\b|(?<=\s)(created|configured|unchanged|serverside-applied|replaced)(?!\S)|\((server )?dry run\)/g;
export const KUSTOMIZE = 'untild does not run kustomize; pipe it in, as in kubectl kustomize DIR | untild wait -f -';
const FILE_NAME = /\.(ya?ml|json)$/;

function readField(value: unknown, field: string, pattern: RegExp, where: string): string | undefined {
  if (value === undefined || value === null || value === '') return undefined;
  const text = typeof value === 'number' ? String(value) : value;
  if (typeof text === 'string' && pattern.test(text)) return text;
  throw new RequestError(`${where} has an invalid ${field}; is it a template that was not rendered?`);
}

function cleanUpOf(
  { spec, cleanedUpBy }: Record<string, unknown>,
  { annotations }: Record<string, unknown>,
): Identity['cleanedUpBy'] {
  if (cleanedUpBy === 'ttl' || (isRecord(spec) && (spec.ttlSecondsAfterFinished ?? null) !== null)) return 'ttl';
  return cleanedUpBy === 'hook' || (isRecord(annotations) && annotations['helm.sh/hook']) ? 'hook' : undefined;
}

/** Generators and `kubectl --dry-run` write a status that has only empty fields and zeros. */
function saysSomething(value: unknown, depth = 0): boolean {
  if (typeof value !== 'object' || value === null) return Boolean(value) && value !== '0';
  return depth < MAX_DEPTH && Object.values(value).some((each) => saysSomething(each, depth + 1));
}

function identityOf(object: Record<string, unknown>, where: string): Identity {
  const metadata = isRecord(object.metadata) ? object.metadata : object;
  const kind = readField(object.kind, 'kind', KIND, where);
  if (!kind) throw new RequestError(`${where} has no kind`);
  if (typeof object.apiVersion === 'string' && object.apiVersion.startsWith('kustomize.config.k8s.io/'))
    throw new RequestError(`${where} is a ${kind}: ${KUSTOMIZE}`);
  const name = readField(metadata.name, 'name', NAME, where);
  if (!name) {
    const advice = metadata.generateName ? '; with generateName, send what the API server returned' : '';
    throw new RequestError(`${where}, a ${kind}, has no name${advice}`);
  }
  const apiVersion = readField(object.apiVersion ?? object.api_version, 'apiVersion', API_VERSION, where);
  const identity = { kind, apiVersion, name, namespace: readField(metadata.namespace, 'namespace', NAMESPACE, where) };
  const cleanedUpBy = kind === 'Job' ? cleanUpOf(object, metadata) : undefined;
  const isFromServer = Boolean(metadata.uid ?? metadata.resourceVersion ?? metadata.creationTimestamp);
  const expectsStatus = object.expectsStatus === true || (!isFromServer && saysSomething(object.status));
  return { ...identity, ...(cleanedUpBy && { cleanedUpBy }), ...(expectsStatus && { expectsStatus }) };
}

/** A kind such as AllowList also ends in "List". Its objects have a name, and a real list has none. */
function isList({ kind, metadata, items }: Record<string, unknown>): boolean {
  const hasName = isRecord(metadata) && Boolean(metadata.name);
  return typeof kind === 'string' && kind.endsWith('List') && items !== undefined && !hasName;
}

/** Collects the identities in manifests, in lists of them, and in what Ansible's k8s modules register. */
export class IdentityCollector {
  private readonly found = new Map<string, Identity>();
  private entries = 0;
  private containers = 0;

  get identities(): Identity[] {
    return [...this.found.values()];
  }

  /** `where` names the value in messages, as in "document 2". */
  add(value: unknown, where: string, depth = 0, source: Source = 'manifest'): void {
    if (depth > MAX_DEPTH || ++this.entries > MAX_ENTRIES) {
      throw new RequestError(`${where} is past the limit of ${MAX_ENTRIES} entries, in lists ${MAX_DEPTH} deep`);
    }
    if (value === null || value === undefined) return;
    if (typeof value === 'string') return this.addNames(value, where);
    if (Array.isArray(value)) {
      return value.forEach((item, index) => this.add(item, `${where}, item ${index + 1}`, depth + 1, source));
    }
    if (!isRecord(value)) throw new RequestError(`${where} is not a Kubernetes object`);
    if (value.kind === undefined) return this.addTaskResult(value, where, depth);
    if (isList(value)) return this.addList(value, where, depth, source);
    this.keep({ ...identityOf(value, where), ...this.appliedIn(value, where, source) });
  }

  /** `object` may be an Identity from the parsing thread, which has `uid` and `images` at its top level. */
  private appliedIn(object: Record<string, unknown>, where: string, source: Source): Applied {
    const metadata = isRecord(object.metadata) ? object.metadata : undefined;
    const uid = metadata && source === 'manifest' ? undefined : readField((metadata ?? object).uid, 'uid', UID, where);
    const containers =
      !metadata && isRecord(object.images)
        ? Object.entries(object.images).map(([name, image]) => ({ name, image }))
        : containersIn(object);
    this.containers += containers.length;
    if (this.containers > MAX_CONTAINERS) {
      throw new RequestError(`there are more than ${MAX_CONTAINERS} containers; split the wait into several`);
    }
    // A blank or a placeholder, which a trigger or a later step fills in, is no image to wait for.
    const images = imagesOf(containers).filter(([name, image]) => CONTAINER.test(name) && IMAGE.test(image));
    const hasImages = images.length > 0 && source !== 'found';
    return { ...(uid && { uid }), ...(hasImages && { images: Object.fromEntries(images) }) };
  }

  /** KIND/NAME, as `kubectl apply` prints them, with `-o name` or without. */
  private addNames(text: string, where: string): void {
    for (const word of text
      .replace(VERBS, '')
      .trim()
      .split(/[\s,]+/, MAX_ENTRIES)) {
      if (FILE_NAME.test(word)) throw new RequestError(`${where} is a file's name; send what is in the file`);
      const [kind, name, ...rest] = word.split('/');
      if (!name || rest.length > 0) throw new RequestError(`${where} is neither a Kubernetes object nor KIND/NAME`);
      this.add({ kind, name }, where);
    }
  }

  private addList(
    { kind, apiVersion, items }: Record<string, unknown>,
    where: string,
    depth: number,
    source: Source,
  ): void {
    if (!Array.isArray(items)) return this.add(items, where, depth + 1, source);
    // The API server leaves the kind out of the items of a PodList and the like.
    const itemKind = (kind as string).slice(0, -'List'.length);
    items.forEach((item: unknown, index) => {
      const lacksKind = itemKind !== '' && isRecord(item) && item.kind === undefined;
      const object = lacksKind ? { kind: itemKind, apiVersion, metadata: item.metadata, spec: item.spec } : item;
      this.add(object, `${where}, item ${index + 1}`, depth + 1, source);
    });
  }

  /** `result` is what one k8s task applied, `results` those of a loop or a file, and `resources` what k8s_info found. */
  private addTaskResult(task: Record<string, unknown>, where: string, depth: number): void {
    const filteredOut = typeof task.msg === 'string' && task.msg.endsWith('filtered by label_selectors.');
    if (task.skipped === true || filteredOut) return;
    // Skipping a failed task would let the wait pass without its objects.
    if (task.failed === true || task.error) throw new RequestError(`${where} is the result of a task that failed`);
    if (task.method === 'delete') {
      throw new RequestError(`${where} is the result of a deletion; wait for that with resource and for=delete`);
    }
    const inner = task.result ?? task.results ?? task.resources;
    if (inner === undefined) throw new RequestError(`${where} has no kind`);
    this.add(inner, where, depth + 1, inner === task.resources ? 'found' : 'applied');
  }

  private keep(identity: Identity): void {
    // Of two manifests for one object, the later is the one that an apply leaves.
    const { kind, apiVersion, name, namespace } = identity;
    this.found.set(JSON.stringify([kind, apiVersion, name, namespace]), identity);
    if (this.found.size > MAX_OBJECTS) {
      throw new RequestError(`there are more than ${MAX_OBJECTS} objects; split the wait into several`);
    }
  }
}
