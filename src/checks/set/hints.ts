import { hints, type Hint } from '../../util/data.js';

/** A blocker or one of its causes. */
interface Symptom {
  kind: string;
  name?: string;
  reason: string;
  message: string;
}

/** Compiles an entry of data/hints.yaml. */
function compile(entry: Hint): { hint: string; matches: (symptom: Symptom) => boolean } {
  const { kinds, reasons, hint } = entry;
  // An empty pattern matches any text.
  const namePattern = new RegExp(entry.name ?? '');
  const messagePattern = new RegExp(entry.says ?? '', entry.ignore_case ? 'i' : '');
  function matches({ kind, name = '', reason, message }: Symptom): boolean {
    if (kinds && !kinds.includes(kind)) return false;
    if (reasons && !reasons.includes(reason)) return false;
    return namePattern.test(name) && messagePattern.test(message);
  }
  return { hint, matches };
}

const SPECIFIC = hints.specific.map(compile);
const GENERAL = hints.general.map(compile);

/** Advice on the first symptom that has a known cause. The blocker comes first, since events may be older than it. */
export function hintFor(symptoms: Symptom[]): string | undefined {
  for (const known of [SPECIFIC, GENERAL]) {
    for (const symptom of symptoms) {
      const found = known.find(({ matches }) => matches(symptom));
      if (found) return found.hint;
    }
  }
  return undefined;
}
