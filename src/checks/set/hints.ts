import { hints, type Hint } from '../../util/data.js';

/** A blocker or one of its causes. */
interface Finding {
  kind: string;
  name?: string;
  reason: string;
  message: string;
}

/** Compiles an entry of data/hints.yaml. */
function compile(entry: Hint): { hint: string; matches: (finding: Finding) => boolean } {
  const { kinds, reasons, hint } = entry;
  // An empty pattern matches any text.
  const namePattern = new RegExp(entry.name ?? '');
  const messagePattern = new RegExp(entry.says ?? '', entry.ignore_case ? 'i' : '');
  function matches({ kind, name = '', reason, message }: Finding): boolean {
    if (kinds && !kinds.includes(kind)) return false;
    if (reasons && !reasons.includes(reason)) return false;
    return namePattern.test(name) && messagePattern.test(message);
  }
  return { hint, matches };
}

const SPECIFIC = hints.specific.map(compile);
const GENERAL = hints.general.map(compile);

/** Advice on the first finding that has a known cause. The blocker comes first, since events may be older than it. */
export function hintFor(findings: Finding[]): string | undefined {
  for (const known of [SPECIFIC, GENERAL]) {
    for (const finding of findings) {
      const found = known.find(({ matches }) => matches(finding));
      if (found) return found.hint;
    }
  }
  return undefined;
}
