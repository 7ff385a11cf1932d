import type { Blocker } from '../params/types.js';
import { nameOf } from '../util/blocker-text.js';
import type { Label } from '../wait/label.js';
import { isHidden, lineOf, type ListedWait } from './listed.js';

const textsOf = ({ check, title = '', subject, parts = [] }: Label): string[] => [
  check,
  title,
  subject,
  ...parts.flatMap(textsOf),
];

/** A reader who types "failed" means every wait that did not pass, a timeout too. */
function outcomeWords(wait: ListedWait): string {
  if (wait.progress) return 'waiting';
  const { outcome } = wait.state;
  if (outcome === 'satisfied') return 'satisfied passed';
  return outcome === 'pending' ? outcome : `${outcome} failed`;
}

/** Each word of the filter is `#ID`, or must be somewhere in what this viewer is shown of the wait. */
export function matcher(filter: string, trusted: boolean): (wait: ListedWait) => boolean {
  const words = filter.toLowerCase().split(/\s+/).filter(Boolean);
  if (words.length === 0) return () => true;

  // Thousands of waits may share a hundred blockers, so each list is searched once.
  const searched = new Map<Blocker[], string>();
  function wordsIn(blockers: Blocker[]): string {
    if (!searched.has(blockers)) {
      const texts = blockers.map((each) => [
        each.kind,
        nameOf(each),
        each.reason,
        each.message,
        each.hint,
        trusted ? each.log : '',
      ]);
      const text = texts.join().toLowerCase();
      searched.set(blockers, words.filter((word) => text.includes(word)).join(' '));
    }
    return searched.get(blockers)!;
  }

  return (wait) => {
    const texts = [...textsOf(wait.request.label), outcomeWords(wait)];
    if (!isHidden(wait, trusted)) {
      const { timeline } = wait.progress ?? wait.details;
      const blockers = wait.progress ? [wait.progress.blockers()] : [wait.details.blockers, wait.details.held_by];
      texts.push(lineOf(wait, trusted), ...timeline.map(({ msg }) => msg), ...blockers.map(wordsIn));
    }
    const text = texts.join(' ').toLowerCase();
    return words.every((word) => (/^#\d+$/.test(word) ? word === `#${wait.id}` : text.includes(word)));
  };
}
