import { compileRules, type NamedRules } from '../checks/ready/written.js';
import { readRules, needsCel } from '../params/rules.js';
import { loadCel } from '../query/cel.js';
import { messageOf } from '../util/errors.js';
import { parseFile } from '../util/files.js';
import { readMap } from '../util/yaml.js';
import { UsageError } from './options.js';

/** The rules in the file of `--rules`. It is read once, so that a fault in it shows at the start. */
export async function readTeamRules(path: string | undefined): Promise<NamedRules> {
  if (path === undefined) return [];
  try {
    const entries = readRules(parseFile(path, '--rules', readMap));
    if (entries.some(([, rule]) => needsCel(rule))) await loadCel();
    return compileRules(entries);
  } catch (error) {
    throw new UsageError(`--rules: ${messageOf(error).replace(/^rules: /, '')}`);
  }
}
