import { once } from 'node:events';
import { connect } from 'node:net';
import { text as readText } from 'node:stream/consumers';

/** Sends bytes, leaves the connection open, and gives all that comes back. */
export async function raw(untild, bytes) {
  const socket = connect(new URL(untild.url).port, '127.0.0.1');
  await once(socket, 'connect');
  socket.write(bytes);
  const [head, body] = (await readText(socket)).split('\r\n\r\n');
  return { status: Number(head.split(' ')[1]), body: JSON.parse(body) };
}
