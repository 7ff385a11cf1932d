import { chromium } from 'playwright-core';
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';
import { which } from '../lab/cache.js';

export const soon = (read, timeout = 30_000) => expect.poll(read, { timeout });

/** A Chromium for the enclosing suite. Returns `visit`, which opens a URL in a tab that ends with the test. */
export function useBrowser() {
  let browser;
  beforeAll(async () => (browser = await chromium.launch({ executablePath: which('chromium') })));
  afterAll(() => browser?.close());

  return async function visit({ url }) {
    const page = await browser.newPage({ permissions: ['clipboard-read', 'clipboard-write'] });
    onTestFinished(() => page.close());
    const [requests, errors] = [[], []];
    page.on('request', (request) => requests.push(request.url()));
    page.on('console', (message) => message.type() === 'error' && errors.push(message.text()));
    page.on('pageerror', (error) => errors.push(error.message));
    const response = await page.goto(url);
    const text = (selector) => soon(() => page.innerText(selector));
    const texts = (selector) => soon(() => page.locator(selector).filter({ visible: true }).allInnerTexts());
    return { page, requests, errors, response, text, texts };
  };
}
