// Tells which waits are similar: those that one task has made, once for each of its hosts.
import { isIP } from 'node:net';
import type { Label } from '../wait/label.js';
import type { ListedWait } from './listed.js';
import type { Heading } from './views.js';

/** Matches `worker-7` or `db.example.com`, but not the number of a step. */
const LIKE_A_HOST = /[a-z].*\d|\w\.\w/i;
/** Matches a version such as `v2` or `istio-1.22`, an image's tag, and a file. */
const NOT_A_HOST = /\bv\d|\d\.\d|[:/]|\.(ya?ml|json)$/i;

const looksLikeHost = (word: string): boolean => isIP(word) > 0 || (LIKE_A_HOST.test(word) && !NOT_A_HOST.test(word));

/** The title without its last word, if that names a host. */
function taskOf({ check, title = '', subject }: Label): string {
  const lastSpace = title.lastIndexOf(' ');
  const last = title.slice(lastSpace + 1);
  const choosers = ['on_nodes', 'host', 'hostname', 'nodeName', ...(check.startsWith('node-') ? ['name'] : [])];
  const isHost = looksLikeHost(last) || choosers.some((key) => subject.includes(`${key}=${last}`));
  return isHost ? title.slice(0, Math.max(0, lastSpace)) : title;
}

export const groupKey = ({ request: { label } }: ListedWait): string =>
  `${label.check} ${label.sharedSubject} ${taskOf(label)}`;

/** What similar waits have in common. */
export function headingOf(waits: ListedWait[]): Heading {
  const labels = waits.map(({ request }) => request.label);
  const first = labels[0]!;
  const allShare = (key: 'title' | 'subject'): boolean => labels.every((label) => label[key] === first[key]);
  return {
    check: first.check,
    title: allShare('title') ? (first.title ?? '') : taskOf(first),
    subject: allShare('subject') ? first.subject : first.sharedSubject,
    count: labels.length,
  };
}
