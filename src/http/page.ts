import { createHash } from 'node:crypto';
import type { ServerResponse } from 'node:http';
import { readPageFiles } from './page-files.js';
import { COMMON_HEADERS } from './respond.js';

const hashOf = (text: string): string => `'sha256-${createHash('sha256').update(text).digest('base64')}'`;

/** The status page as one document. It holds no data: its script asks for that, with a token if need be. */
export function sendPage(response: ServerResponse, status: number): void {
  const { html, style, script } = readPageFiles();
  // Only the page's own style and script may run, and they can reach only untild.
  const policy = [
    "default-src 'none'",
    "connect-src 'self'",
    'img-src data:',
    `style-src ${hashOf(style)}`,
    `script-src ${hashOf(script)}`,
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
  ];
  response.writeHead(status, {
    ...COMMON_HEADERS,
    ...(status === 401 && { 'www-authenticate': 'Bearer' }),
    'content-type': 'text/html; charset=utf-8',
    'content-security-policy': policy.join('; '),
  });
  const styled = html.replace('<!-- style -->', () => `<style>${style}</style>`);
  response.end(styled.replace('<!-- script -->', () => `<script type="module">${script}</script>`));
}
