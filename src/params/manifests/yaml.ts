import yaml from 'js-yaml';
import { RequestError } from '../../util/errors.js';
import { IdentityCollector, type Identity } from './identities.js';

const { types } = yaml as unknown as { types: Record<'null' | 'bool' | 'merge', yaml.Type> };
const NODE_KINDS = ['scalar', 'sequence', 'mapping'] as const;

/** Numbers and dates stay text, so that a name such as 0123 is kept as written. Tags such as !vault are passed over. */
const SCHEMA = yaml.FAILSAFE_SCHEMA.extend({
  implicit: [types.null, types.bool, types.merge],
  explicit: NODE_KINDS.map((kind) => new yaml.Type('', { kind, multi: true })),
});

/** The identities in YAML or JSON text with any number of documents. */
export function identitiesInYaml(text: string): Identity[] {
  const firstLines: number[] = [];
  let depth = 0;
  const listener = (event: yaml.EventType, { line }: yaml.State): void => {
    if (event === 'open' && depth === 0) firstLines.push(line + 1);
    depth += event === 'open' ? 1 : -1;
  };

  let documents: unknown[];
  try {
    // Files that were concatenated each bring their own byte order mark.
    const plain = text.replace(/^\uFEFF/gm, '');
    // `json` lets a repeated key through, as kubectl and Helm do.
    documents = yaml.loadAll(plain, null, { schema: SCHEMA, json: true, listener });
  } catch (error) {
    if (!(error instanceof yaml.YAMLException)) throw error;
    // The library's message quotes the lines around the fault, and its reason may end in a piece of them.
    const reason = error.reason.split(/["<:!]/)[0]!.trim();
    const line = (error.mark as yaml.Mark | undefined)?.line ?? 0;
    throw new RequestError(`document ${firstLines.length || 1} is not valid YAML at line ${line + 1}: ${reason}`);
  }

  const collector = new IdentityCollector();
  documents.forEach((document, index) => collector.add(document, `document ${index + 1} (line ${firstLines[index]})`));
  return collector.identities;
}
