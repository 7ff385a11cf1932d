// The page as it is read on a phone, and used by keyboard alone.
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import { startCluster } from '../lab/cluster.js';
import { needs } from '../lab/needs.js';
import { job, node } from '../lab/objects.js';
import { startUntild } from '../lab/untild.js';
import { soon, useBrowser } from './browser.js';

const PHONE = { width: 390, height: 700 };
const DESKTOP = { width: 1280, height: 700 };

const topOf = async (locator) => Math.round((await locator.boundingBox()).y);
/** The texts of the elements that have more to show than they have room for. */
const cutOff = (all) =>
  all
    .filter((each) => each.scrollWidth > each.clientWidth || each.scrollHeight > each.clientHeight + 1)
    .map((each) => each.textContent);

needs('kubernetes-1.34', 'chromium')('the reader of the page', () => {
  let cluster;
  const visit = useBrowser();
  beforeAll(async () => {
    cluster = await startCluster();
    await cluster.create(node('up'));
  });
  afterAll(() => cluster?.stop());

  async function serve(earlierSteps = 0) {
    const untild = await startUntild({ kubeconfig: cluster.kubeconfig });
    onTestFinished(() => untild.stop());
    for (let step = 1; step <= earlierSteps; step++) {
      await untild.wait('node-ready', { name: 'up', title: `Step ${step}` });
    }
    /** Opens a wait on a node that is not ready. Returns a function that lets it pass. */
    async function waitFor(name, message = 'booting', title = `Join ${name}`) {
      const made = await cluster.create(node(name, { ready: false, message }));
      const reply = untild.wait('node-ready', { name, title }).catch(() => {});
      return async () => {
        await cluster.setStatus(made, node(name).status);
        await reply;
      };
    }
    return { ...untild, waitFor };
  }

  it('can read each cause to its end, and each label with its host and count', async () => {
    const untild = await serve();
    const task = 'kubernetes/control-plane : Wait until the node has joined the cluster and is ready';
    const cause = `${'the runtime says that its network is not ready: '.repeat(5)}no space left on device`;
    const hosts = ['long-1', 'long-2', 'long-3', 'long-4'];
    const passes = await Promise.all(hosts.map((name) => untild.waitFor(name, cause, `${task} ${name}`)));
    const passLast = await untild.waitFor('long-5', cause, `Again: ${task} long-5`);
    await soon(async () => (await untild.get('/v1/waits')).body.open.at(-1).held_by[0]?.seconds).toBeGreaterThan(1.5);
    for (const pass of [...passes, passLast]) await pass();
    await cluster.create(job('default', 'migrate', { state: 'failed', message: cause }));
    await untild.wait('job', { name: 'migrate', title: 'Migrate' });

    const { page, texts } = await visit(untild);
    await texts('.bar .step').toEqual([`${task} × 4`, `Again: ${task} long-5`, 'Migrate']);
    await texts('.bar .why').toEqual(
      [/^long-\d: held .* left on device$/, /^held .* left on device$/, /^failed.* left on device/].map((pattern) =>
        expect.stringMatching(pattern),
      ),
    );
    for (const size of [PHONE, DESKTOP]) {
      await page.setViewportSize(size);
      const lines = page.locator('.step, .why, .name, .cause .text, .held, #failed .msg');
      expect(await lines.filter({ visible: true }).evaluateAll(cutOff)).toEqual([]);
      expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(size.width);
    }
  });

  it('comes back to the bar that opened a wait, and can open it again', async () => {
    const { page, text } = await visit(await serve(12));
    await page.setViewportSize(PHONE);
    const bar = page.locator('.bar', { hasText: 'Step 11' });
    await bar.evaluate((each) => each.scrollIntoView());
    const top = await topOf(bar);
    const ways = [
      ['Enter', () => page.press('#close', 'Enter')],
      ['Space', () => page.goBack()],
      ['Enter', () => page.keyboard.press('Escape')],
    ];
    for (const [key, close] of ways) {
      await bar.press(key);
      await text('#linked :focus').toContain('Step 11');
      await close();
      await text('#chart :focus').toContain('Step 11');
      await soon(() => topOf(bar)).toBe(top);
    }

    for (let tap = 0; tap < 2; tap++) {
      await bar.click();
      await text('#linked :focus').toContain('Step 11');
      expect(await topOf(page.locator('#linked'))).toBeGreaterThan(0);
    }
  });

  it('sees a wait pass where it was, above a long history', async () => {
    const untild = await serve(12);
    const pass = await untild.waitFor('watched-1');
    const { page, text, texts } = await visit(untild);
    await page.setViewportSize(PHONE);
    await page.clock.setFixedTime(0);
    await text('#open .blockers').toContain('watched-1');

    await pass();
    await untild.waitFor('next-1');
    await texts('#open .outcome').toEqual(['satisfied', 'waiting']);
    await texts('#open .wait[open] .name').toEqual(['Join next-1']);
    expect(await topOf(page.locator('#open .wait[data-state=satisfied]'))).toBeLessThan(PHONE.height / 2);
    await text('#open-count').toBe('· 1');
    await text('#recent').toContain('Join watched-1');

    await page.clock.setFixedTime(60_000);
    await texts('#open .outcome').toEqual(['waiting']);
    await page.fill('#filter', 'Step');
    await texts('#open .outcome').toEqual([]);
  });

  it('keeps the focus in its place as the hosts under it recover', async () => {
    const untild = await serve(12);
    const passRare = await untild.waitFor('rare-1', 'PLEG is not healthy');
    const passes = await Promise.all([1, 2, 3, 4, 5].map((host) => untild.waitFor(`usual-${host}`)));
    const { page, text } = await visit(untild);
    await text('#open .stands-out').toContain('Join rare-1');

    await page.focus('#filter');
    await page.keyboard.press('Tab');
    await text(':focus').toContain('PLEG');
    await page.clock.setFixedTime(0);
    await passRare();
    await text('#open :focus').toMatch(/^satisfied\s+Join rare-1/);

    await page.keyboard.press('Tab');
    await text(':focus').toMatch(/^5\s+KubeletNotReady/);
    await page.keyboard.press('Space');
    await page.locator('#open .wait', { hasText: 'usual-3' }).locator('summary').focus();
    for (const pass of passes) await pass();
    await text('#open-count').toBe('· 0');
    await page.clock.setFixedTime(60_000);
    await text('#open').toMatch(/^satisfied\s+Join usual-3(?!.*Join)/s);
    await text(':focus').toContain('Join usual-3');
  });

  it('sees a rare cause unfolded only until it has become a common one', async () => {
    const untild = await serve();
    for (const host of [1, 2, 3, 4]) await untild.waitFor(`booting-${host}`);
    await untild.waitFor('full-1', 'disk is full');
    const { texts } = await visit(untild);
    await texts('#open .wait .name').toEqual(['Join full-1']);
    for (const host of [2, 3]) await untild.waitFor(`full-${host}`, 'disk is full');
    await texts('#open .cause > summary .count').toEqual(['3', '4']);
    await texts('#open .wait .name').toEqual([]);
  });

  it('is told by how much the slow host is slower', async () => {
    const untild = await serve();
    for (const host of [1, 2, 3, 4]) await untild.waitFor(`pull-${host}`, `pulling for ${host === 3 ? 29 : 2}m`);
    const { text } = await visit(untild);
    await text('#open .stands-out').toMatch(/^1\s+Slow: 29m 0s, against 2m 0s for most\..*Join pull-3/s);
  });

  it('is not told of what held a wait for a moment only', async () => {
    const untild = await serve();
    await untild.wait('node-ready', { name: 'gone', timeout: '100ms' });
    const { page, text, texts } = await visit(untild);
    const held_by = [
      { kind: 'Node', name: 'gone', reason: 'NotFound', message: 'it does not exist', seconds: 30 },
      { kind: 'Check', name: 'node-ready', reason: 'NotReadYet', message: 'the first read is under way', seconds: 0.1 },
    ];
    const { body } = await untild.get('/v1/waits/1');
    await page.route('**/v1/waits/1', (route) => route.fulfill({ json: { ...body, held_by } }));
    await page.press('#failed summary', 'Enter');
    await texts('#failed .holdups li').toEqual([expect.stringMatching(/^30s\s+Node gone: NotFound/)]);
    await page.press('#failed .copy', 'Enter');
    await text('#failed .copied').toBe('Copied');
    expect(await page.evaluate('navigator.clipboard.readText()')).toMatch(/Held longest by:\n {2}30s Node gone.*\n\n/);
  });
});
