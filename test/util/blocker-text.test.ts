import { expect, it } from 'vitest';
import { blockerLines, causeOf } from '../../src/util/blocker-text.js';

const node = { kind: 'Node', name: 'a', reason: 'NotReady', message: 'it is down' };

it('writes a blocker with only what it has', () => {
  expect(blockerLines(node)).toEqual(['Node a: NotReady: it is down']);
  expect(blockerLines({ ...node, kind: 'Pod', namespace: 'n', since: 'noon', hint: 'Look.', log: ['x', 'y'] })).toEqual(
    ['Pod n/a: NotReady: it is down (since noon)', '  hint: Look.', '  | x', '  | y'],
  );
});

it("prefers the cause that was found to the object's own reason", () => {
  expect([causeOf(node), causeOf({ ...node, cause: 'no power' })]).toEqual(['NotReady: it is down', 'no power']);
});
