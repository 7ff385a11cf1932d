import { compileRules, type NamedRules } from '../checks/ready/written.js';
import { readRules } from '../params/rules.js';
import { messageOf, RequestError } from '../util/errors.js';
import { parseFile } from '../util/files.js';
import { readMap } from '../util/yaml.js';
import { UsageError } from './options.js';

/** The rules in the file of `--rules`. It is read once, so that a fault in it shows at the start. */
export async function readTeamRules(path: string | undefined): Promise<NamedRules> {
  if (path === undefined) return [];
  try {
    return await compileRules(readRules(parseFile(path, '--rules', readMap)));
  } catch (error) {
    // A RequestError already begins with the name of the parameter `rules`, which is the flag's name too.
    throw new UsageError(error instanceof RequestError ? `--${error.message}` : `--rules: ${messageOf(error)}`);
  }
}
