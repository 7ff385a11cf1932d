// The floor that no service can beat: one bare watch, and an HTTP server that answers when its node is Ready.
// It never checks that the watch has caught up. Usage: tsx floor.ts SERVER CA_FILE TOKEN PORT
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { get } from 'node:https';
import { createInterface } from 'node:readline';

const [server, caFile, token, port] = process.argv.slice(2);
const ready = new Set();
let waiting = [];

function answer() {
  for (const { name, response } of waiting) if (ready.has(name)) response.end('ok\n');
  waiting = waiting.filter(({ name }) => !ready.has(name));
}

const options = { ca: readFileSync(caFile), headers: { authorization: `Bearer ${token}` } };
get(`${server}/api/v1/nodes?watch=true&resourceVersion=0`, options, (events) => {
  createInterface({ input: events }).on('line', (line) => {
    const { metadata, status } = JSON.parse(line).object;
    const isReady = status.conditions.some((condition) => condition.type === 'Ready' && condition.status === 'True');
    ready[isReady ? 'add' : 'delete'](metadata.name);
    answer();
  });
});

createServer((request, response) => {
  waiting.push({ name: request.url.slice(1), response });
  answer();
}).listen(port, '127.0.0.1');
