// The page with as many waits as an install has.
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import { startCluster } from '../lab/cluster.js';
import { needs } from '../lab/needs.js';
import { job, node, pod } from '../lab/objects.js';
import { startUntild } from '../lab/untild.js';
import { soon, useBrowser } from './browser.js';

const names = (prefix, count) => Array.from({ length: count }, (_, index) => `${prefix}-${index}`);

needs('kubernetes-1.34', 'chromium')('the page during an install', () => {
  let cluster;
  const visit = useBrowser();
  beforeAll(async () => {
    cluster = await startCluster();
    await cluster.create(node('up'));
  });
  afterAll(() => cluster?.stop());

  async function serve() {
    const untild = await startUntild({ kubeconfig: cluster.kubeconfig });
    onTestFinished(() => untild.stop());
    const leaveOpen = (check, params) => untild.wait(check, params).catch(() => {});
    return { ...untild, leaveOpen };
  }
  const notReady = (name, message) => cluster.create(node(name, { ready: false, message }));

  it('keeps a failure first among a hundred passes and checks, and lets it be passed on', async () => {
    await cluster.create(job('default', 'migrate', { state: 'failed', message: 'too many tries' }));
    const untild = await serve();
    for (let call = 0; call < 9; call++) await untild.wait('node-ready', { name: 'up' });
    await untild.wait('job', { name: 'migrate', title: 'Migrate the database' });
    for (let call = 0; call < 90; call++) await untild.wait('node-ready', { name: 'up' });
    for (let call = 0; call < 60; call++) await untild.check('node-ready', { name: 'absent' });

    const { page, text, texts, errors } = await visit(untild);
    await texts('main .wait .name').toEqual(['Migrate the database']);
    await text('#recent-count').toBe('· 159');
    await page.click('#failed summary');
    await text('#failed .blockers').toContain('too many tries');
    await text('#failed .times').toMatch(/^Started .*\d.* · ended .*\d/);

    const link = await page.locator('#failed .link').evaluate(({ href }) => href);
    await page.click('#failed .copy');
    await text('#failed .copied').toBe('Copied');
    const copied = await page.evaluate('navigator.clipboard.readText()');
    expect(copied).toMatch(/^failed: Migrate the database \(job name=migrate\)\n.*\nStarted 2\S+Z, ended 2\S+Z\n/);
    for (const part of [link, 'Job default/migrate: BackoffLimitExceeded']) expect(copied).toContain(part);

    await page.evaluate('navigator.clipboard.writeText = undefined');
    await page.click('#failed .copy');
    expect(await page.inputValue('#failed textarea')).toBe(copied);

    const colleague = await visit({ url: link });
    await colleague.text('#linked').toMatch(/Migrate the database.*too many tries/s);
    expect(errors).toEqual([]);
  });

  it("groups 300 hosts' waits by cause, shows the odd one, finds any, and holds on to an unfolded one", async () => {
    const hosts = names('host', 300);
    const cause = (host) => (host === 'host-250' ? 'PLEG is not healthy' : `cni plugin not initialized on ${host}`);
    const nodes = await Promise.all(hosts.map((host) => notReady(host, cause(host))));
    const untild = await serve();
    const replies = hosts.map((name) => untild.wait('node-ready', { name, title: `Wait for the node ${name}` }));

    const { page, text, texts, errors } = await visit(untild);
    await texts('#open .cause > summary').toEqual([
      expect.stringMatching(/^1\s+KubeletNotReady: PLEG is not healthy/),
      expect.stringMatching(/^299\s+KubeletNotReady: cni plugin not initialized on …/),
    ]);
    await text('#open .heading').toMatch(/^300 waits\s+Wait for the node\s+node-ready/);
    await texts('#open .stands-out .wait .name').toContain('Wait for the node host-250');
    expect(await page.evaluate('document.body.scrollHeight')).toBeLessThan(1500);

    await page.fill('#filter', 'HOST-287');
    await texts('#open .wait .name').toEqual(['Wait for the node host-287']);
    await text('#open-count').toBe('· 1 of 300');
    const card = page.locator('#open .wait', { hasText: 'host-287' });
    await card.locator('summary').click();
    await page.fill('#filter', '');
    await text('#open-count').toBe('· 300');

    for (const each of nodes) await cluster.setStatus(each, node('').status);
    await Promise.all(replies);
    await text('#recent-count').toBe('· 300');
    await soon(() => card.locator('.timeline').innerText()).toMatch(/0 of 1 nodes ready.*1 of 1 nodes ready/s);
    expect(await card.locator('.timeline').isVisible()).toBe(true);
    await soon(() => page.locator('#open .wait[data-state=open]').count()).toBe(0);
    expect(errors).toEqual([]);
  });

  it('shows at a glance which of 30 steps was slow and why, and opens it', async () => {
    const untild = await serve();
    const stuck = await cluster.create(pod('default', 'shop', { phase: 'Pending', waiting: 'ImagePullBackOff' }));
    await untild.wait('node-ready', { name: 'up', title: 'Step 1' });
    const slow = untild.wait('pods', { name: 'shop', title: 'Step 2' });
    await sleep(2500);
    await cluster.setStatus(stuck, pod('default', 'shop').status);
    await slow;
    for (let step = 3; step <= 30; step++) await untild.wait('node-ready', { name: 'up', title: `Step ${step}` });

    const { page, text, texts, errors } = await visit(untild);
    const held = /held \S+s by Pod default\/shop: ImagePullBackOff/;
    await texts('#recent .name').toHaveLength(30);
    await texts('#recent .held').toEqual([expect.stringMatching(held)]);
    await text('#chart .more').toBe('18 more, all shorter');
    await page.click('#chart .more');
    await texts('#chart .step').toEqual(Array.from({ length: 30 }, (_, index) => `Step ${index + 1}`));
    const widths = await page.locator('.length').evaluateAll((bars) => bars.map((bar) => bar.offsetWidth));
    expect(widths.indexOf(Math.max(...widths))).toBe(1);
    await page.locator('.bar', { hasText: held }).click();
    await text('#linked .holdups').toMatch(/Pod default\/shop: ImagePullBackOff/);
    await text(':focus').toContain('Step 2');
    expect(errors).toEqual([]);
  });

  it('lists more of a cause at each press, and moves the focus to the first new wait', async () => {
    const untild = await serve();
    for (let call = 0; call < 64; call++) await untild.wait('node-ready', { name: 'up', title: `Join host-${call}` });
    const { page, text, texts } = await visit(untild);
    await page.locator('#recent .cause > summary').last().press('Enter');
    await page.press('#recent .more', 'Enter');
    await text('#recent :focus').toContain('Join host-53');
    await page.press('#recent .more', 'Space');
    await text('#recent :focus').toMatch(/Join host-3\b/);
    await texts('#recent .wait .name').toHaveLength(64);
  });

  it('cuts off nothing of an unfolded wait on a phone, and keeps its heading short', async () => {
    const untild = await serve();
    const name = names('a-node-with-a-long-name', 9);
    untild.leaveOpen('all', {
      checks: [
        { check: 'node-ready', name },
        { check: 'pods', selector: 'app=nowhere-to-be-found' },
      ],
    });
    untild.leaveOpen('node-ready', { name });
    const { page, text, texts } = await visit(untild);
    await page.setViewportSize({ width: 360, height: 700 });
    await text('#open .parts:has(li)').toContain('TooFew');
    await texts('#open .asked').toEqual([expect.stringContaining(name[5])]);
    const overflows = (all) => all.filter((each) => each.scrollWidth > each.clientWidth).length;
    expect(await page.locator('html, .parts p').evaluateAll(overflows)).toBe(0);
    const heights = await page.locator('#open .title').evaluateAll((all) => all.map((each) => each.offsetHeight));
    expect(Math.max(...heights)).toBeLessThan(70);
  });

  it('shows each part of an open all, with its subject and state', async () => {
    await Promise.all(['first', 'second'].map((name) => notReady(name, `${name} is booting`)));
    const untild = await serve();
    const ready = (name) => ({ check: 'node-ready', name });
    const checks = [{ check: 'api-ready' }, ready('first'), ready('up'), { ...ready('second'), title: 'GPU node' }];
    untild.leaveOpen('all', { checks: [...checks, { check: 'resource', kind: 'ns', name: 'default' }] });
    const { texts } = await visit(untild);
    await texts('#open .parts > li').toEqual(
      [
        /^satisfied\s+api-ready/,
        /^pending\s+node-ready name=first.*first is booting/s,
        /^satisfied\s+node-ready name=up/,
        /^pending\s+GPU node name=second.*second is booting/s,
        /^satisfied\s+resource kind=ns name=default/,
      ].map((pattern) => expect.stringMatching(pattern)),
    );
  });

  it('reaches all of 27 nodes, and says what each wait wants', async () => {
    const name = names('down', 27);
    await Promise.all(name.map((each) => notReady(each)));
    const untild = await serve();
    untild.leaveOpen('node-ready', { name });
    const { page, text, texts } = await visit(untild);
    await text('#open .more-blockers').toBe('Show 17 more');
    await page.click('#open .more-blockers');
    await texts('#open .blockers li').toHaveLength(27);
    await text(':focus').toBe('Show fewer');

    untild.leaveOpen('node-ready', { min_count: 500 });
    untild.leaveOpen('resource', { kind: 'Node', name: 'up', for: 'delete' });
    await texts('#open .title').toEqual(
      expect.arrayContaining(['node-ready\nmin_count=500', 'resource\nkind=Node name=up for=delete']),
    );
  });
});
