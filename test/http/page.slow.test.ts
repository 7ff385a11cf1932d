import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { chromium } from 'playwright-core';
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import { which } from '../lab/cache.js';
import { startCluster } from '../lab/cluster.js';
import { needs } from '../lab/needs.js';
import { event, node, pod } from '../lab/objects.js';
import { startUntild } from '../lab/untild.js';

const soon = (read) => expect.poll(read, { timeout: 30_000 });

needs('kubernetes-1.34', 'chromium')('the page', () => {
  let cluster, browser;
  beforeAll(async () => {
    cluster = await startCluster();
    browser = await chromium.launch({ executablePath: which('chromium') });
  });
  afterAll(async () => {
    await browser?.close();
    await cluster?.stop();
  });

  async function serve(options) {
    const untild = await startUntild({ kubeconfig: cluster.kubeconfig, ...options });
    onTestFinished(() => untild.stop());
    return untild;
  }
  async function visit({ url }) {
    const page = await browser.newPage();
    onTestFinished(() => page.close());
    const [requests, errors] = [[], []];
    page.on('request', (request) => requests.push(request.url()));
    page.on('console', (message) => message.type() === 'error' && errors.push(message.text()));
    page.on('pageerror', (error) => errors.push(error.message));
    const response = await page.goto(url);
    return { page, requests, errors, response, text: (selector) => soon(() => page.innerText(selector)) };
  }

  it('follows a wait from its blocker to its end, and loads nothing from elsewhere', async () => {
    await cluster.create(node('one'));
    const two = await cluster.create(node('two', { ready: false, message: 'PLEG is not healthy' }));
    const untild = await serve();
    const { page, text, requests, errors } = await visit(untild);
    await text('#clusters').toContain(`${cluster.server} · idle`);

    const reply = untild.wait('node-ready', { name: ['one', 'two'], timeout: '10m' });
    await text('#open .blockers').toMatch(/Node two\s+KubeletNotReady.*PLEG is not healthy.*restart the runtime/s);
    await text('#open .clock').toMatch(/^9m \d+s left of 10m 0s$/);
    await text('#clusters').toContain('connected');
    expect(await page.locator('#open progress').evaluate((bar) => bar.position)).toBe(0.5);
    expect(await page.title()).toBe('(1) untild');

    await cluster.setStatus(two, node('two').status);
    await reply;
    await text('#recent .outcome').toBe('satisfied');
    expect(await page.locator('#open .wait').count()).toBe(0);
    await page.click('#recent summary');
    await untild.check('node-ready', { name: 'none' });
    await soon(() => page.locator('#recent .outcome').allInnerTexts()).toEqual(['pending', 'satisfied']);
    await text('#recent [open] .timeline').toMatch(/1 of 2 nodes ready.*2 of 2 nodes ready/s);

    expect(new Set(requests)).toEqual(new Set([`${untild.url}/`, `${untild.url}/v1/waits`]));
    expect(errors).toEqual([]);
  });

  it("shows markup in the cluster's messages as text", async () => {
    const markup = '<img src=x onerror="document.title=1"></p><script>document.title=2</script>';
    const waiting = { reason: '<b>Odd</b>', message: markup };
    const stuck = await cluster.create(pod('default', 'odd', { phase: 'Pending', waiting }));
    await cluster.create(event(stuck, { message: '<i>the cause</i>' }));
    const untild = await serve();
    const { page, text, errors } = await visit(untild);
    await untild.check('pods', { name: 'odd' });
    await page.click('#recent summary');
    for (const part of ['.msg', '.blockers', '.timeline']) await text(`#recent ${part}`).toContain(markup);
    await text('#recent .blockers').toMatch(/<b>Odd<\/b>.*<i>the cause<\/i>/s);
    expect(await page.locator('main :is(img, script, b, i)').count()).toBe(0);
    expect(errors).toEqual([]);
  });

  it('asks for the token, refuses a wrong one, and keeps the right one out of URLs', async () => {
    const file = join(cluster.dir, 'page-token');
    writeFileSync(file, 'made-up\n');
    const { page, text, response, requests } = await visit(await serve({ args: ['--token-file', file] }));
    const enter = async (token) => {
      await page.fill('#token', token);
      await page.press('#token', 'Enter');
    };
    expect(response.status()).toBe(401);
    await enter('wrong');
    await text('#notice').toBe('That token was not accepted.');
    expect(await page.isVisible('main')).toBe(false);
    await enter('made-up');
    await text('#clusters').toContain(cluster.server);
    await page.reload();
    await text('#clusters').toContain(cluster.server);
    expect(await page.isVisible('#login')).toBe(false);
    expect(requests.join()).not.toContain('made-up');

    writeFileSync(file, 'rotated\n');
    await soon(() => page.isVisible('#login')).toBe(true);
  });

  it('says when the cluster or untild is gone, and recovers', async () => {
    const blind = await serve({ kubeconfig: join(cluster.dir, 'not-yet') });
    const { page, text } = await visit(blind);
    await text('#clusters').toMatch(/can't be seen: .*not-yet/);
    await blind.stop();
    await text('#notice').toContain('untild does not answer');
    await serve({ args: ['--listen', new URL(blind.url).host] });
    await text('#clusters').toContain(cluster.server);
    expect(await page.isVisible('#notice')).toBe(false);
  });

  it('is light or dark as the browser is, and fits a phone', async () => {
    const untild = await serve();
    await untild.check('node-ready', { name: 'n'.repeat(200) });
    const { page } = await visit(untild);
    async function red(colorScheme) {
      await page.emulateMedia({ colorScheme });
      return Number(/\d+/.exec(await page.evaluate('getComputedStyle(document.body).backgroundColor')));
    }
    expect(await red('light')).toBeGreaterThan(200);
    expect(await red('dark')).toBeLessThan(50);
    await page.setViewportSize({ width: 360, height: 700 });
    await page.click('#recent summary');
    expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(360);
  });
});
