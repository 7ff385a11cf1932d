import { limitMibOf, MAX_BODY_MIB, MIB, tooLarge } from '../params/body.js';
import { paramsIn } from '../params/input.js';
import { RequestError, messageOf } from '../util/errors.js';
import { parseYamlMap } from '../util/files.js';
import { readUpTo } from '../util/streams.js';
import { decode } from '../util/text.js';

const FIRST_KEY_LINE = /^[^#\s-].*/m;
/** No form and no JSON begins as `timeout: 10m` does. */
const YAML_KEY = /^\w+:(\s|$)/;
/** Manifests have these keys at their top, and parameters never do. */
const MANIFEST_KEY = /^(apiVersion|metadata):/m;

/** The parameters, if the text is a YAML map of them. */
function yamlParams(check: string, text: string): Record<string, unknown> | undefined {
  if (text.length > MAX_BODY_MIB * MIB || !YAML_KEY.test(FIRST_KEY_LINE.exec(text)?.[0] ?? '')) return undefined;
  const hasSeveral = text.split(/^---/m).filter((document) => /^\w/m.test(document)).length > 1;
  if (check === 'ready' && (hasSeveral || MANIFEST_KEY.test(text))) return undefined;
  if (hasSeveral) throw new RequestError('stdin: has several documents; write one map of parameters');
  try {
    return parseYamlMap(text, 'it');
  } catch (error) {
    throw new RequestError(`stdin: ${messageOf(error)}`);
  }
}

/** The parameters on stdin. It has the forms and the limits of a request's body, and may also be YAML. */
export async function readStdin(check: string): Promise<Record<string, unknown>> {
  const { bytes, whole } = await readUpTo(process.stdin, limitMibOf(check) * MIB);
  if (!whole) throw tooLarge('stdin:', limitMibOf(check));
  return yamlParams(check, decode(bytes)) ?? paramsIn('stdin', { check, bytes, contentType: '' });
}
