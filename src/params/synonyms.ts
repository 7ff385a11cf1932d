import { synonyms } from '../util/data.js';
import { suggest } from '../util/text.js';

/** Makes `labelSelector`, `--label-selector` and `label_selectors` all the same word. */
function stem(key: string): string {
  const letters = key.toLowerCase().replace(/[-_]/g, '');
  return letters.replace(/(?<=..)s$/, '');
}

function meaningsOf(key: string, known: string[]): string[] {
  const wanted = stem(key);
  const respelled = known.filter((name) => stem(name) === wanted);
  if (respelled.length > 0) return respelled;
  for (const { words, means } of synonyms) {
    if (!words.some((word) => stem(word) === wanted)) continue;
    const present = means.map((group) => group.filter((name) => known.includes(name)));
    const meanings = present.find((group) => group.length > 0);
    if (meanings) return meanings;
  }
  return [];
}

/** Says which of the `known` parameters an unknown key was probably meant to be. */
export function suggestParameter(key: string, known: string[]): string {
  const meanings = meaningsOf(key, known);
  if (meanings.length === 0) return suggest(key, known);
  return `did you mean ${meanings.map((name) => `"${name}"`).join(' or ')}?`;
}
