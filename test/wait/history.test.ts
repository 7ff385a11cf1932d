import { expect, it } from 'vitest';
import { History } from '../../src/board/history.js';

it.each([
  ['count', 1, 1000],
  ['size', 100_000, 40],
])('stays within its %s, and keeps the odd wait while a crowd pushes itself out', (_, size, kept) => {
  const history = new History();
  history.add({ id: 0, size }, 'odd');
  for (let id = 1; id <= 3000; id++) history.add({ id, size }, 'crowd');
  const ids = history.newestFirst().map(({ id }) => id);
  expect([ids.length, ids[0], ids.at(-1)]).toEqual([kept, 3000, 0]);
  expect(history.get(1)).toBeUndefined();
});
