import { mkdtempSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { eventually } from '../lab/eventually.js';

export const playbook = (name) => join(import.meta.dirname, '../../playbooks', `${name}.yml`);

/** Writes a file of tasks below `dir`, for a playbook to include. */
export function taskFile(dir, ...tasks) {
  const file = join(mkdtempSync(join(dir, 'tasks-')), 'tasks.yml');
  writeFileSync(file, JSON.stringify(tasks));
  return file;
}

/** The own `msg` of the first task that failed, as Ansible printed it. */
export function failure({ code, output }) {
  const result = /^fatal: \[.*?\]: FAILED! => (\{.*\})$/m.exec(output)?.[1];
  expect([code, typeof result], output).toEqual([2, 'string']);
  return JSON.parse(result).msg;
}

/** Each host's count of tasks that ran, once it is certain that none failed or changed anything. */
export function unchanged({ code, output, recap }) {
  expect(code, output).toBe(0);
  for (const counts of Object.values(recap)) expect(counts, output).toMatchObject({ changed: 0, failed: 0 });
  return Object.fromEntries(Object.entries(recap).map(([host, { ok }]) => [host, ok]));
}

/** Resolves once an open wait of this untild says something that matches. */
export function waiting(untild, pattern) {
  const find = async () => (await untild.get('/v1/waits')).body.open.find(({ msg }) => pattern.test(msg));
  return eventually(find, { what: `a wait to say ${pattern}`, timeout: 80_000, interval: 100 });
}
