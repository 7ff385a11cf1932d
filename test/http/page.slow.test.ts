import { rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import { startCluster } from '../lab/cluster.js';
import { needs } from '../lab/needs.js';
import { event, node, pod } from '../lab/objects.js';
import { metric } from '../lab/observe.js';
import { listen } from '../lab/ports.js';
import { startUntild } from '../lab/untild.js';
import { soon, useBrowser } from './browser.js';

needs('kubernetes-1.34', 'chromium')('the page', () => {
  let cluster;
  const visit = useBrowser();
  beforeAll(async () => (cluster = await startCluster()));
  afterAll(() => cluster?.stop());

  async function serve(options) {
    const untild = await startUntild({ kubeconfig: cluster.kubeconfig, ...options });
    onTestFinished(() => untild.stop());
    return untild;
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
    await text('#open-count').toBe('· 0');
    await untild.check('node-ready', { name: 'none' });
    await soon(() => page.locator('#recent .outcome').allInnerTexts()).toEqual(['pending', 'satisfied']);
    await page.locator('#recent summary').last().click();
    await text('#recent [open] .timeline').toMatch(/1 of 2 nodes ready.*2 of 2 nodes ready/s);

    expect(new Set(requests)).toEqual(new Set(['/', '/v1/overview', '/v1/waits/1'].map((path) => untild.url + path)));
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
    await text('#notice').toContain('the token is wrong');
    expect(await page.isVisible('main')).toBe(false);
    await enter('made-up');
    await text('#clusters').toContain(cluster.server);
    await page.reload();
    await text('#clusters').toContain(cluster.server);
    expect(await page.isVisible('#login')).toBe(false);
    expect(requests.join()).not.toContain('made-up');

    writeFileSync(file, 'rotated\n');
    await soon(() => page.isVisible('#login')).toBe(true);
    await text('#notice').toContain('the token is wrong');
    expect(await page.innerText('body')).not.toContain(cluster.server);

    await enter('rotated');
    await text('#clusters').toContain(cluster.server);
    rmSync(file);
    await text('#notice').toContain('--token-file is missing');
    expect(await page.innerText('header')).toBe('untild');
    expect([await page.isVisible('#login'), await page.isVisible('main')]).toEqual([true, false]);
  });

  it('says when the cluster or untild is gone, and recovers', async () => {
    const blind = await serve({ kubeconfig: join(cluster.dir, 'not-yet') });
    const { page, text } = await visit(blind);
    await text('#clusters').toMatch(/can't be seen: .*not-yet/);
    const since = await page.innerText('#running');
    await blind.check('node-ready', { name: 'before', title: 'before the restart' });
    await page.click('#recent summary');
    await page.click('#recent .link');
    await text('#linked').toContain('before the restart');
    await page.waitForTimeout(1000);
    await blind.stop();
    await text('#notice').toContain('untild does not answer');
    const again = await serve({ args: ['--listen', new URL(blind.url).host] });
    await text('#clusters').toContain(cluster.server);
    expect(await page.isVisible('#notice')).toBe(false);
    expect(await page.innerText('#running')).toMatch(/^running since .*\d/);
    expect(await page.innerText('#running')).not.toBe(since);
    expect(await page.getAttribute('#recent', 'data-empty')).toContain('since untild started, at');

    // The first wait of this run has the number of the linked one.
    await again.check('node-ready', { name: 'after' });
    await text('#recent').toContain('name=after');
    expect(await page.locator('#linked .wait').count()).toBe(0);
  });

  it('opens from a link on another site, which still can read nothing', async () => {
    const untild = await serve();
    const html = `<a href="${untild.url}/">untild</a>`;
    const site = await listen(createServer((_, response) => response.setHeader('content-type', 'text/html').end(html)));
    onTestFinished(site.close);
    const { page, text } = await visit({ url: `http://localhost:${site.port}` });
    await page.click('a');
    await text('#clusters').toContain(cluster.server);
    expect((await untild.get('/v1/overview', { headers: { 'sec-fetch-site': 'cross-site' } })).status).toBe(403);
  });

  it('shows what was last seen while the API server is down, and marks it as old', async () => {
    const untild = await serve();
    await cluster.create(node('seen'));
    const { text, texts } = await visit(untild);
    const checks = ['seen', 'unborn'].map((name) => ({ check: 'node-ready', name }));
    untild.wait('node-ready', { name: 'seen,unborn' }).catch(() => {});
    untild.wait('all', { checks }).catch(() => {});
    await texts('#open .tally').toEqual(['1 of 2', '1 of 2']);
    await cluster.stopApiServer();
    try {
      await texts('#open .tally').toEqual(Array(2).fill('1 of 2 when last seen'));
      await texts('#open .blockers-heading').toEqual(Array(2).fill('IN THE WAY WHEN LAST SEEN'));
      await text('#open .blockers').toContain('unborn');
    } finally {
      await cluster.startApiServer();
    }
    await texts('#open .tally').toEqual(['1 of 2', '1 of 2']);
  });

  it('shows the cluster as seen again after an outage in which the last wait ended', async () => {
    const untild = await serve();
    const { text } = await visit(untild);
    const reply = untild.wait('node-ready', { name: 'never', timeout: 6 });
    await text('#clusters').toContain('connected');
    await cluster.stopApiServer();
    await text('#clusters').toContain("can't be seen");
    expect((await reply).status).toBe(502);
    await cluster.startApiServer();
    await text('#clusters').toMatch(/connected|idle/);
    expect(await metric(untild, 'untild_blind_contexts')).toBe(0);
  });

  it('shows a 403 on its own wait, and not on the cluster', async () => {
    const token = await cluster.userWith([{ apiGroups: [''], resources: ['nodes'], verbs: ['get', 'list', 'watch'] }]);
    const untild = await serve({ kubeconfig: cluster.writeKubeconfig({ token }) });
    const { page, text } = await visit(untild);
    untild.wait('node-ready', { name: 'never' }).catch(() => {});
    untild.wait('pods', { selector: 'app=web', fail_fast: false }).catch(() => {});
    await text('#open').toMatch(/Forbidden/);
    await text('#open').toMatch(/NotFound/);
    await text('#clusters').toContain('connected');
    expect(await page.getAttribute('#clusters li', 'data-state')).toBe('watching');
    expect(await metric(untild, 'untild_blind_contexts')).toBe(0);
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
