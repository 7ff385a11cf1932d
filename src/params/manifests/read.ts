import { inKey, RequestError } from '../../util/errors.js';
import { IdentityCollector, type Identity } from './identities.js';
import { identitiesInYaml } from './yaml.js';

/** The identities in manifests, which are YAML text or parsed already. There may be none. */
export function readIdentities(manifests: unknown): Identity[] {
  if (typeof manifests === 'string') return identitiesInYaml(manifests);
  const collector = new IdentityCollector();
  const documents: unknown[] = Array.isArray(manifests) ? manifests : [manifests];
  for (const [index, document] of documents.entries()) {
    // A text in a list is either KIND/NAME, or the YAML of one file among several.
    const isFile = typeof document === 'string' && /:\s|^\s*[{[]/.test(document);
    const value = isFile ? inKey(`item ${index + 1}`, () => identitiesInYaml(document)) : document;
    collector.add(value, `document ${index + 1}`);
  }
  return collector.identities;
}

/** The identities in the parameter `objects`. With none, a wait would pass without having checked anything. */
export function readObjects(manifests: unknown): Identity[] {
  const identities = inKey('objects', () => readIdentities(manifests));
  if (identities.length > 0) return identities;
  throw new RequestError('objects: no document holds an object; did the command that makes them fail?');
}
