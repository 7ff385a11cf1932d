// The end of a bridge that lies in a sandbox's network. Reads `{ id, from, to }` a line, and confirms each by its id.
import { createInterface } from 'node:readline';
import { forward } from './forward.js';

for await (const line of createInterface({ input: process.stdin })) {
  const { id, from, to } = JSON.parse(line);
  await forward(from, to);
  console.log(`[${id}]`);
}
