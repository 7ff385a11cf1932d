// The floor for any command in Node: one GET of a node, and nothing else. Usage: node bare-get.mjs URL CA_FILE TOKEN
import { readFileSync } from 'node:fs';
import { get } from 'node:https';
import { json } from 'node:stream/consumers';

const [url, caFile, token] = process.argv.slice(2);
get(url, { ca: readFileSync(caFile), headers: { authorization: `Bearer ${token}` } }, async (response) => {
  const { status } = await json(response);
  process.exit(status.conditions.some(({ type, status }) => type === 'Ready' && status === 'True') ? 0 : 1);
});
