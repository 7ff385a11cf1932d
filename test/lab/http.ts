import http from 'node:http';
import https from 'node:https';
import { text as readText } from 'node:stream/consumers';

/**
 * One HTTP request, through `node:http` because `fetch` fails on a `100 Continue`. A `body` that is no string or
 * Buffer is sent as JSON. Resolves to `{ status, statusMessage, headers, body, text }`, with a JSON `body` parsed.
 */
export async function request(url, { body, headers, ...options } = {}) {
  const raw = body === undefined || typeof body === 'string' || Buffer.isBuffer(body);
  const response = await new Promise((resolve, reject) => {
    (url.startsWith('https:') ? https : http)
      .request(url, {
        agent: false,
        ...options,
        headers: { ...(!raw && { 'content-type': 'application/json' }), ...headers },
      })
      .on('response', resolve)
      .on('error', reject)
      .end(raw ? body : JSON.stringify(body));
  });
  const text = await readText(response);
  const isJson = text !== '' && /^application\/([\w.-]+\+)?json(;|$)/.test(response.headers['content-type'] ?? '');
  return {
    status: response.statusCode,
    statusMessage: response.statusMessage,
    headers: response.headers,
    body: isJson ? JSON.parse(text) : text,
    text,
  };
}
