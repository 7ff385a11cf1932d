import { limitMibOf, MIB, tooLarge } from '../params/body.js';
import { paramsIn } from '../params/input.js';
import { readUpTo } from '../util/streams.js';

/** The parameters on stdin, which is read as a request's body in YAML is. */
export async function readStdin(check: string): Promise<Record<string, unknown>> {
  const { bytes, whole } = await readUpTo(process.stdin, limitMibOf(check) * MIB);
  if (!whole) throw tooLarge('stdin:', limitMibOf(check));
  return paramsIn({ source: 'stdin', check, bytes, contentType: 'application/yaml' });
}
