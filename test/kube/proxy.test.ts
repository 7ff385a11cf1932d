import { expect, it } from 'vitest';
import { chooseProxy } from '../../src/kube/connection/proxy.js';

it.each([
  ['api.example.com', '', true],
  ['localhost', '', false],
  ['127.8.0.1', '', false],
  ['[::1]', '', false],
  ['api.example.com', '*', false],
  ['api.example.com', 'other.org, EXAMPLE.com', false],
  ['example.com', 'example.com', false],
  ['badexample.com', 'example.com', true],
  ['example.com', '.example.com', true],
  ['api.example.com', '.example.com', false],
  ['api.example.com', '*.example.com', false],
  ['api.example.com:6443', 'example.com:6443', false],
  ['api.example.com', 'example.com:6443', true],
  ['api.example.com', 'example.com:443', false],
  ['10.1.2.3', '10.0.0.0/8', false],
  ['11.1.2.3', '10.0.0.0/8', true],
  ['10.1.2.3', '10.0.0.0/99,10.0.0.0/,,', true],
  ['10.1.2.3:6443', '10.1.2.3:6443', false],
  ['10.1.2.3', '2.3', true],
  ['10.1.2.3', '::/0', true],
  ['[fd00::1]', 'fd00::/8', false],
  ['[fd00::1]', 'fd00:0::1', false],
  ['[fd00::1]:6443', '[fd00::1]:6443', false],
])('%s with NO_PROXY=%j goes through the proxy: %s', (host, NO_PROXY, proxied) => {
  const proxy = chooseProxy(new URL(`https://${host}`), undefined, { HTTPS_PROXY: 'proxy:3128', NO_PROXY });
  expect(proxy?.href).toBe(proxied ? 'http://proxy:3128/' : undefined);
});
