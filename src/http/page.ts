import { createHash } from 'node:crypto';
import type { ServerResponse } from 'node:http';
import { readPageFiles } from './page-files.js';
import { COMMON_HEADERS } from './respond.js';

/** The status page as one document. It holds no data: its script asks /v1/waits, with a token if need be. */
export function sendPage(response: ServerResponse, status: number): void {
  const { html, style, script } = readPageFiles();
  const hash = (text: string): string => `'sha256-${createHash('sha256').update(text).digest('base64')}'`;
  response.writeHead(status, {
    ...COMMON_HEADERS,
    ...(status === 401 && { 'www-authenticate': 'Bearer' }),
    'content-type': 'text/html; charset=utf-8',
    'content-security-policy': `default-src 'none'; connect-src 'self'; img-src data:; style-src ${hash(style)}; script-src ${hash(script)}; base-uri 'none'; form-action 'none'; frame-ancestors 'none'`,
  });
  response.end(
    html
      .replace('<!-- style -->', () => `<style>${style}</style>`)
      .replace('<!-- script -->', () => `<script type="module">${script}</script>`),
  );
}
