import { inKey, RequestError } from '../../util/errors.js';
import { isEmpty, readDocuments, type Document } from '../../util/yaml.js';
import { IdentityCollector, type Identity } from './identities.js';

/** A line that `kubectl apply` prints for an object. */
const APPLIED = /^[\w.-]+\/\S+ \w/m;
/** Two lines of a manifest with no break between them. JSON could have such text only inside quotes. */
const RUN_TOGETHER = /^[^"]*[\w-](apiVersion|kind): /;

/** The documents in a text of manifests, without the empty ones. */
export function readManifests(text: string): Document[] {
  if (!text.includes('\n') && RUN_TOGETHER.test(text)) {
    throw new RequestError('is YAML without its line breaks; send it with curl --data-binary, since -d removes them');
  }
  // What `kubectl apply` prints may come with its warnings.
  const isOutput = APPLIED.test(text) && !/^(apiVersion|kind):/m.test(text);
  const documents = readDocuments(isOutput ? text.replace(/^Warning: .*/gm, '') : text, { likeKubectl: true });
  return documents.filter((document) => !isEmpty(document));
}

export function identitiesOf(documents: Document[]): Identity[] {
  const collector = new IdentityCollector();
  for (const { value, where } of documents) collector.add(value, where);
  // V8 keeps a whole text alive for as long as a slice of it is, so the names are copied out.
  return structuredClone(collector.identities);
}

/** The identities in manifests, which are YAML text or parsed already. There may be none. */
export function readIdentities(manifests: unknown): Identity[] {
  if (typeof manifests === 'string') return identitiesOf(readManifests(manifests));
  const items: unknown[] = Array.isArray(manifests) ? manifests : [manifests];
  // A text in a list is KIND/NAME, or the YAML of one file among several.
  const valueOf = (item: unknown, index: number): unknown =>
    typeof item === 'string' && /\s|[{[]/.test(item) ? inKey(`item ${index + 1}`, () => readIdentities(item)) : item;
  return identitiesOf(items.map((item, index) => ({ value: valueOf(item, index), where: `document ${index + 1}` })));
}

/** The identities in the parameter `objects`. With none, a wait would pass without having checked anything. */
export function readObjects(manifests: unknown): Identity[] {
  const identities = inKey('objects', () => readIdentities(manifests));
  if (identities.length > 0) return identities;
  throw new RequestError('objects: no document holds an object; did the command that makes them fail?');
}
