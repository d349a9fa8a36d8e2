// One browser watches one cluster through a bad day. Set LEAFWARD_SCREENSHOTS to a folder to see it.
import { get } from 'node:http';
import { join } from 'node:path';
import { syncFailed, withConditions } from '@leafward/model';
import type { Locator, Page } from 'playwright-core';
import { afterAll, beforeAll, describe, test } from 'vitest';
import { launchBrowser, startPage } from '../rig/browser.ts';
import { Cluster, eventually, expect, openRig, type Rig } from '../rig/index.ts';
import { companyOn, LOGIN, PASSWORD, regionOn } from './company.ts';

let shared: Rig;
let rig: Rig;
let ui: Awaited<ReturnType<typeof startPage>>;
let company: Awaited<ReturnType<typeof companyOn>>;
let page: Page;
let viewer: Cluster;
const requested: string[] = [];
const received: Promise<string>[] = [];
const faults: string[] = [];

beforeAll(async () => {
  shared = await openRig();
  const browser = await launchBrowser();
  shared.defer(() => browser.close());
  rig = await shared.privatePlane({ collector: false });
  await rig.controller();
  rig.audit.words.add('"viewer"');
  // It may do anything, so that only the audit log can show that it writes nothing.
  const identity = { user: 'viewer', groups: ['system:masters'] };
  viewer = new Cluster(await rig.state.writeKubeconfig(rig.state.path('viewer'), identity), 'default');
  rig.defer(() => viewer.client.close());
  ui = await startPage(rig, viewer);
  const context = await browser.newContext({
    viewport: { width: 1440, height: 900 },
    permissions: ['clipboard-read', 'clipboard-write'],
    reducedMotion: 'reduce',
  });
  context.setDefaultTimeout(120_000);
  page = await context.newPage();
  page.on('request', (request) => requested.push(request.url()));
  page.on('response', (response) => received.push(response.text().catch(() => '')));
  page.on('pageerror', (error) => faults.push(error.message));
  page.on('console', (message) => message.type() === 'error' && faults.push(message.text()));
}, 600_000);

afterAll(() => shared.close());

const open = (hash: string) => page.goto(`${ui.url}#/${hash}`);
const sees = (text: string | RegExp, within: Page | Locator = page) =>
  within.getByText(text).first().waitFor();
const shows = (locator: Locator, texts: unknown[]) =>
  eventually(async () => expect(await locator.allTextContents()).toEqual(texts));
const rows = () => page.locator('a.row > b');
const card = (title: string) => page.locator('.node', { has: page.getByText(title, { exact: true }) });
const details = () => page.getByLabel('Details');

async function shoot(name: string, tab = page) {
  const folder = process.env.LEAFWARD_SCREENSHOTS;
  if (!folder) return;
  for (const colorScheme of ['dark', 'light'] as const) {
    await tab.emulateMedia({ colorScheme });
    await tab.screenshot({ path: join(folder, `${name}-${colorScheme}.png`) });
  }
}

describe('the web view', { concurrent: false }, () => {
  test('says that a new cluster is empty', async () => {
    await open('');
    await sees('Nothing here yet');
    await shoot('empty');
    await page.keyboard.press('r');
    await sees('No rollouts');
    await page.keyboard.press('h');
    await sees('No records');
    await page.keyboard.press('f');
  });

  test('shows APIs and claims as they appear, with no reload', async () => {
    company = await companyOn(rig);
    await page.getByRole('button', { name: '12 Ready' }).waitFor();
    await sees('Everything is ready');
    await shoot('healthy');
  });

  test('searches and filters, by keyboard and by address', async () => {
    await page.getByLabel('All namespaces').selectOption('web');
    await page.getByLabel('All kinds').selectOption('Database');
    await shows(rows(), ['comments']);
    await page.reload();
    await shows(rows(), ['comments']);
    await page.getByRole('link', { name: 'Clear' }).click();
    await page.keyboard.press('/');
    await page.keyboard.type('platform infra');
    await shows(rows(), ['prod', 'staging']);
    await page.keyboard.press('Enter');
    await page.getByRole('heading', { name: 'prod Platform' }).waitFor();
  });

  test('draws dependents above what they need, and plans a delete', async () => {
    const chain = ['ingress', 'helm-config', 'cluster', 'cluster-subnet', 'network'];
    const tops = await Promise.all(chain.map(async (name) => (await card(name).boundingBox()).y));
    expect(tops).toEqual([...new Set(tops)].sort((a, b) => a - b));
    await card('cluster').click();
    await sees('inferred from spec.forProvider.cluster', details());
    await shoot('graph');
    await page.keyboard.press('Escape');
    await page.keyboard.press('d');
    await sees('retained', card('network'));
    await sees('destroyed', card('cluster'));
    await shoot('plan');
  });

  test('moves the graph, and fits a narrow window', async () => {
    const left = async () => (await card('cluster').boundingBox()).x;
    const before = await left();
    await page.mouse.move(30, 500);
    await page.mouse.down();
    await page.mouse.move(130, 500);
    await page.mouse.up();
    expect(await left()).toBeCloseTo(before + 100, 0);
    await page.keyboard.press('0');
    await page.setViewportSize({ width: 420, height: 900 });
    await eventually(async () => {
      const { x, width } = await page.locator('.node').first().boundingBox();
      expect([x >= 0, x + width <= 420]).toEqual([true, true]);
    });
    await page.keyboard.press('f');
    const name = rows().getByText('staging');
    expect(await name.evaluate((it) => it.scrollWidth - it.clientWidth)).toBe(0);
    await page.setViewportSize({ width: 1440, height: 900 });
  });

  test('follows a teardown wave by wave, and says why it waits', async () => {
    const { cloud, claims } = company;
    await open('object/platform/staging?namespace=infra');
    await page.getByRole('heading', { name: 'staging Platform' }).waitFor();
    cloud.behave('ingress', { delete: 'stuck' });
    cloud.behave('cluster', { delete: 'failing' });
    await rig.delete(claims.staging);
    await sees('Deleting', card('ingress'));
    await sees('Ready', card('cluster'));
    const current = page.locator('[aria-current=step] > b');
    const first = await current.textContent();
    cloud.behave('ingress', { delete: 'normal' });
    await sees('Gone', card('ingress'));
    await sees('the cloud refused', details());
    await sees('Stuck', card('cluster'));
    await sees('Ready', card('network'));
    expect(await current.textContent()).not.toBe(first);
    await shoot('teardown');

    const command = details().locator('.command').first();
    await command.getByLabel('Copy').click();
    const code = await command.locator('code').textContent();
    await eventually(async () => expect(await page.evaluate('navigator.clipboard.readText()')).toBe(code));
  });

  test('groups what fails by its cause, and shows a halted rollout', async () => {
    await rig.delete(LOGIN);
    company.cloud.behave('instance', {});
    await company.breakApps();
    await open('rollouts');
    await sees('is halted at stage 1 of 3');
    await sees('leafward rollout undo composition/web-app');
    await shoot('rollouts');

    await open('');
    const cause = page.getByLabel('Causes').locator('article', { hasText: 'cannot get credentials' });
    const affected = cause.getByText('List the 4 affected');
    await affected.waitFor();
    await sees('the cloud refused', page.getByLabel('Causes'));
    expect(await page.title()).toMatch(/^\(\d\) /);
    await shoot('stuck');
    await affected.click();
    await shows(rows(), ['customers', 'ledger', 'orders', 'comments']);
  });

  test('sees the teardown to its end, and then has it in the history', async () => {
    await open('object/platform/staging?namespace=infra&tab=plan');
    await sees('The delete is under way.');
    company.cloud.behave('cluster', { delete: 'normal' });
    await sees('The delete is over.');
    await open('history?q=staging');
    const network = page.locator('.record .entry', { hasText: 'Network' });
    await sees('retained', network);
    await page.getByLabel('Any time').selectOption('Last hour');
    await sees('retained', network);
    await shoot('history');
  });

  test('shows a grace, and the step that runs when it has ended', async () => {
    const { cloud } = company;
    const step = { annotations: { 'leafward.dev/before-delete': 'true' } };
    const api = await rig.api({
      kind: 'Archive',
      annotations: { 'leafward.dev/delete-grace': '24h' },
      resources: { disk: cloud.thing(), backup: cloud.thing({}, step) },
    });
    const claim = await rig.ready(await rig.apply(api.claim('letters', {}, { namespace: 'sales' })));
    const composite = await rig.compositeOf(claim);
    await open('object/archive/letters?namespace=sales');
    await sees('Not made yet', card('backup'));
    await rig.delete(claim);
    await sees('leafward restore', details());
    await shoot('grace');

    await open(`object/xarchive/${composite.metadata.name}?tab=plan`);
    await sees('has to finish first', details());
    cloud.behave('backup', { ready: false });
    await rig.delete(composite);
    await sees('Not ready', card('backup'));
    await shows(page.locator('[aria-current=step] > b'), ['step backup ']);
    await shoot('step');
    cloud.behave('backup', { ready: true });
    await sees('The delete is over.');
  });

  test('shows a team its own namespace, and says what it may not read', async () => {
    const team = await rig.user('team', undefined, 'web');
    const { url, process } = await startPage(rig, team, ['app/blog', '-n', 'web']);
    const tab = await page.context().newPage();
    await tab.goto(url);
    await sees('No access', tab.locator('.node'));
    await shoot('team', tab);
    await tab.keyboard.press('f');
    await shows(tab.locator('a.row > span:nth-child(3)'), Array(4).fill('web'));
    await shoot('team-fleet', tab);
    await tab.close();
    process.kill();
  });

  test('keeps a graph of 500 legible, and finds one of them', async () => {
    await regionOn(rig, 500);
    await open('object/region/europe');
    await card('200 × Service').waitFor();
    expect(await page.locator('.dots > button').count()).toBe(500);
    const frame = await page.locator('.frame').boundingBox();
    for (const node of await page.locator('.node').all()) {
      const { y, width, height } = await node.boundingBox();
      expect(width).toBeGreaterThan(160);
      expect(y + height).toBeLessThan(frame.y + frame.height);
    }
    await page.getByLabel('Find in this graph').fill('host-117');
    await sees('1 found', details());
    await page.keyboard.press('Enter');
    await sees('rack-17', details());
    await page.getByLabel('Find in this graph').fill('');
    await shoot('large');
  });

  test('shows markup as text', async () => {
    const markup = '<img src=x onerror=alert(1)>';
    const resources = { [markup]: { base: await rig.crd('Page'), readinessChecks: [{ type: 'None' }] } };
    const api = await rig.api({ kind: 'Wiki', resources });
    const { composed } = await rig.provision(api.claim('wiki', {}, { namespace: 'default' }));
    const failure = syncFailed('<script>alert(2)</script><a href=#/history>look</a>');
    const conditions = withConditions(composed[markup], [failure], new Date().toISOString());
    await rig.client.jsonPatch(
      composed[markup],
      [{ op: 'add', path: '/status', value: { conditions } }],
      'status',
    );
    for (const hash of ['object/wiki/wiki', '?q=wiki']) {
      await open(hash);
      await sees(markup);
      await sees(failure.message);
      expect(await page.locator('main :is(script, img[src=x], a[href="#/history"])').count()).toBe(0);
    }
    await open(`object/wiki/${encodeURIComponent(markup)}`);
    await sees(`${markup} cannot be shown`);
  });

  test('switches between light and dark', async () => {
    const ground = () => page.evaluate('getComputedStyle(document.body).backgroundColor');
    const light = await ground();
    await page.keyboard.press('t');
    await eventually(async () => (await ground()) !== light);
    await page.keyboard.press('t');
    await eventually(async () => (await ground()) === light);
    await page.evaluate('localStorage.clear()');
    await page.reload();
  });

  test('says when the cluster is lost, and catches up when it is back', async () => {
    await open('?kind=Database');
    await shows(page.locator('a.row .badge'), Array(4).fill('Failing'));
    await rig.plane.stop('apiserver', 'SIGKILL');
    await sees('No contact with the cluster');
    expect(await rows().count()).toBe(4);
    await eventually(async () => expect(await page.title()).toMatch(/^\(no contact\)/));
    await shoot('lost');
    await rig.plane.start('apiserver');
    await eventually(() => rig.apply(LOGIN));
    await shows(page.locator('a.row .badge'), Array(4).fill('Ready'));
    await page.getByText('No contact with the cluster').waitFor({ state: 'detached' });
    await shoot('back');
  });

  test('answers only to its own address, with the token', async () => {
    const statusOf = (url: string, headers = {}, method = 'GET') =>
      new Promise((resolve, reject) =>
        get(url, { headers, method }, (response) => resolve(response.resume().statusCode)).on(
          'error',
          reject,
        ),
      );
    expect(ui.url).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/[\w-]{32}\/$/);
    const { origin } = new URL(ui.url);
    const api = `${ui.url}api/status`;
    expect({
      printed: await statusOf(api),
      noToken: await statusOf(`${origin}/api/status`),
      wrongToken: await statusOf(`${origin}/${'a'.repeat(32)}/`),
      otherHost: await statusOf(api, { host: 'example.org' }),
      otherOrigin: await statusOf(api, { origin: 'https://example.org' }),
      write: await statusOf(api, {}, 'DELETE'),
      otherFile: await statusOf(`${ui.url}..%2f..%2fpackage.json`),
    }).toEqual({
      printed: 200,
      noToken: 403,
      wrongToken: 403,
      otherHost: 403,
      otherOrigin: 403,
      write: 405,
      otherFile: 404,
    });
  });

  test('has sent no secret value, fetched nothing from elsewhere, and written nothing', async () => {
    for (const name of [LOGIN.metadata.name, 'prod']) {
      await open(`object/secret/${name}?namespace=default`);
      await page.getByRole('heading', { name: `${name} Secret` }).waitFor();
    }
    const all = (await Promise.all(received)).join();
    expect(all).toContain(LOGIN.metadata.name);
    expect([PASSWORD, btoa(PASSWORD)].filter((value) => all.includes(value))).toEqual([]);
    expect(requested.filter((url) => !url.startsWith(ui.url))).toEqual([]);
    expect(faults).toEqual([]);
    // This one shows that the log would have had them.
    await viewer.apply({ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: rig.id } });
    await eventually(() =>
      expect(rig.audit.writesBy('viewer')).toMatchObject([{ objectRef: { name: rig.id } }]),
    );
  });

  test('says when its command has ended', async () => {
    ui.process.kill('SIGINT');
    expect((await ui.process).exitCode).toBe(0);
    await sees('The command that served this page has ended.');
  });
});
