import { RequestError } from '../util/errors.js';
import { quote } from '../util/text.js';

export interface ImageRef {
  /** As it was written. */
  text: string;
  /** Absent in a short name. */
  registry?: string;
  path: string;
  tag: string;
  digest?: string;
}

const COMPONENT = '[a-z0-9]+(?:(?:[._]|__|-+)[a-z0-9]+)*';
const REST = new RegExp(`^(${COMPONENT}(?:/${COMPONENT})*)(?::(\\w[\\w.-]{0,127}))?(?:@([a-z0-9]+:[0-9a-f]{32,}))?$`);
const REGISTRY = /^(?:[A-Za-z0-9][A-Za-z0-9.-]*|\[[0-9a-fA-F:]+\])(?::\d+)?$/;
const DEFAULT_REGISTRY = 'docker.io';

function tryParse(text: string): ImageRef | undefined {
  const first = text.slice(0, Math.max(0, text.indexOf('/')));
  const registry = /[.:A-Z]|^localhost$/.test(first) ? first : undefined;
  const [, path, tag = 'latest', digest] = REST.exec(registry ? text.slice(first.length + 1) : text) ?? [];
  if (path === undefined || (registry && !REGISTRY.test(registry))) return undefined;
  return { text, registry, path, tag, digest };
}

export function parseImage(text: string): ImageRef {
  const image = /^(sha256:)?[0-9a-f]{64}$/.test(text) ? undefined : tryParse(text);
  if (image) return image;
  throw new RequestError(
    `${quote(text)} is not an image reference; write [REGISTRY/]name[:TAG][@DIGEST], the name in lower case`,
  );
}

function repository({ registry = DEFAULT_REGISTRY, path }: ImageRef): string {
  if (registry !== DEFAULT_REGISTRY && registry !== `index.${DEFAULT_REGISTRY}`) return `${registry}/${path}`;
  return `${DEFAULT_REGISTRY}/${path.includes('/') ? path : `library/${path}`}`;
}

/** The name to ask a runtime for. A digest wins over a tag. */
export function lookupName({ registry, path, tag, digest }: ImageRef): string {
  return `${registry ? `${registry}/` : ''}${path}${digest ? `@${digest}` : `:${tag}`}`;
}

/** `crio` is another spelling of `cri-o`. */
export const runtimeName = (name: string): string => (name === 'crio' ? 'cri-o' : name);

/** Docker's IDs of running images begin with a scheme such as `docker-pullable://`. */
const parseListed = (listed: string): ImageRef | undefined => tryParse(listed.replace(/^[a-z-]+:\/\//, ''));

const lastName = ({ path }: ImageRef): string => path.slice(path.lastIndexOf('/') + 1);

/** A name with a digest and no tag of its own is not `:latest`. */
const hasTag = ({ digest, tag, text }: ImageRef): boolean => !digest || text.includes(`:${tag}@`);

const isSameVersion = (wanted: ImageRef, have: ImageRef): boolean =>
  wanted.digest ? have.digest === wanted.digest : hasTag(have) && have.tag === wanted.tag;

/** CRI-O and Podman look for a short name in the registries of their own configuration, which untild can't read. */
const searchesRegistries = (wanted: ImageRef, runtime: string): boolean =>
  !wanted.registry && (runtime === 'cri-o' || runtime === 'podman');

/** Whether a listed name ends as the wanted one does, whatever its registry, folders and tag. */
export function hasSameLastName(wanted: ImageRef, listed: string): boolean {
  const have = parseListed(listed);
  return have !== undefined && lastName(have) === lastName(wanted);
}

/** Whether a name that a runtime lists is the wanted image. */
export function isImage(wanted: ImageRef, listed: string, runtime: string): boolean {
  // Spares parsing the dozens of other images on each node.
  if (!listed.includes(lastName(wanted))) return false;
  const have = parseListed(listed);
  if (!have) return false;
  // Podman puts the images that it builds under `localhost`. CRI-O shares them, and never looks there for a short name.
  const isSearched = searchesRegistries(wanted, runtime) && (runtime === 'podman' || have.registry !== 'localhost');
  const isSameName = repository(have) === repository(wanted) || (isSearched && have.path === wanted.path);
  return isSameName && isSameVersion(wanted, have);
}

/**
 * Whether a name in a runtime's answer about the wanted image is that image. CRI-O and Podman may resolve a short
 * name to any other by an alias. An engine also answers to the start of an image's ID, which is not what was meant.
 */
export function answersFor(wanted: ImageRef, name: string, runtime: string): boolean {
  const have = parseListed(name);
  return searchesRegistries(wanted, runtime)
    ? Boolean(have && isSameVersion(wanted, have))
    : isImage(wanted, name, runtime);
}

/** Names the image that a short name matched, where that depends on the runtime's configuration. */
export function describeMatch(wanted: ImageRef, matched: string, runtime: string): string | undefined {
  return searchesRegistries(wanted, runtime) ? `${wanted.text} matched ${matched}` : undefined;
}

/** Whether the image of a container's spec is among the names that any runtime reports for an image. */
export function isAmongNames(image: string, names: string[]): boolean {
  const wanted = tryParse(image);
  return names.some((name) => name === image || (wanted && isImage(wanted, name, 'podman')));
}

/**
 * Whether `present` is another version of the image `wanted`. Admission policies and triggers rewrite images, so
 * another registry does not count, nor does a digest that was added. Images of different names are not compared.
 */
export function isOtherVersion(wanted: string, present: string): boolean {
  const [want, have] = [tryParse(wanted), tryParse(present)];
  if (!want || !have || lastName(want) !== lastName(have)) return false;
  if (want.digest) return have.digest !== want.digest;
  return hasTag(have) && have.tag !== want.tag;
}
