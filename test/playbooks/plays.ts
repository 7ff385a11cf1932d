import { mkdtempSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { showing } from '../lab/observe.js';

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

/** `showing`, with the patience that a playbook or a real node needs. */
export const waiting = (untild, pattern) => showing(untild, pattern, 1, { timeout: 80_000, interval: 100 });
