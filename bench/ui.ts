/**
 * What the web view costs with a large fleet, beside a fleet of 100. The figures are CPU time: of the page's main
 * thread, which is what a user waits for, and of `leafward ui`.
 *
 *     pnpm build && pnpm tsx bench/ui.ts [--claims 10000]
 */
import { setTimeout as sleep } from 'node:timers/promises';
import { launchBrowser, startPage } from '@leafward/e2e/rig/browser';
import { syncFailed, timestamp, withConditions } from '@leafward/model';
import { program } from 'commander';
import { leafward } from './lifecycle/controllers.ts';
import { multiply } from './lifecycle/crowd.ts';
import { APP, claim, times } from './lifecycle/platform.ts';
import { cpuSince, peakMegabytes } from './lifecycle/processes.ts';
import { openStage, type Stage } from './lifecycle/stage.ts';
import { countOption } from './options.ts';

const SMALL = 100;
const CHANGES = 5;
const IDLE_SECONDS = 5;
const { claims } = program
  .addOption(countOption('claims', 'the size of the large fleet', 10_000, SMALL + 1))
  .parse()
  .opts();

/** No controller runs afterwards, so the fleet changes only when it is told to. */
async function fill(stage: Stage, count: number) {
  const { plane, cluster } = stage;
  const controller = await leafward(stage);
  await controller.install();
  const original = await cluster.ready(await cluster.apply(claim('original')));
  await controller.stop();
  await multiply(plane.state, original, count - 1);
}

async function measure({ cluster }: Stage, count: number, defer: (cleanup: () => unknown) => void) {
  const browser = await launchBrowser();
  defer(() => browser.close());
  const { url, process: server } = await startPage({ defer }, cluster);
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 }, reducedMotion: 'reduce' });
  page.setDefaultTimeout(120_000);
  const devtools = await page.context().newCDPSession(page);
  await devtools.send('Performance.enable', { timeDomain: 'threadTicks' });
  const metric = async (wanted: string) =>
    (await devtools.send('Performance.getMetrics')).metrics.find(({ name }) => name === wanted).value;
  const painted = () => page.evaluate('new Promise((go) => requestAnimationFrame(() => setTimeout(go)))');
  const ready = (claims: number) =>
    page.locator('.chips', { hasText: `${claims.toLocaleString('en')} Ready` }).waitFor();

  /** The mean over the steps. */
  async function cost<Step>(steps: readonly Step[], take: (step: Step) => Promise<unknown>) {
    const [before, used] = [await metric('TaskDuration'), cpuSince([server.pid])];
    for (const step of steps) await take(step).then(painted);
    const ms = (seconds: number) => (seconds * 1000) / steps.length;
    return { page: ms((await metric('TaskDuration')) - before), server: ms(used()) };
  }

  const load = await cost([url], () => page.goto(url).then(() => ready(count)));
  const scroll = await cost(times(20), (i) =>
    page.evaluate(`document.querySelector('.long-list').scrollTop = ${i * count * 2}`),
  );
  await page.keyboard.press('/');
  const keys = [...'idle-42', ...times(7).map(() => 'Backspace')];
  const key = await cost(keys, (name) => page.keyboard.press(name));
  await page.keyboard.press('Escape');
  const change = await cost(times(CHANGES), async (i) => {
    const app = await cluster.get({ ...APP, name: `idle-${i}` });
    const value = withConditions(app, [syncFailed('the cloud refused')], timestamp());
    await cluster.client.jsonPatch(app, [{ op: 'add', path: '/status/conditions', value }], 'status');
    await ready(count - i - 1);
  });
  const idle = await cost(times(IDLE_SECONDS), () => sleep(1000));
  const elements = await page.locator('*').count();
  const graph = await cost(['idle-9'], async (name) => {
    await page.goto(`${url}#/object/app/${name}`);
    await page.locator('.node').first().waitFor();
  });
  return {
    'Page: first load, ms': load.page,
    'Page: a scroll, ms': scroll.page,
    'Page: a key in the search, ms': key.page,
    'Page: a claim changes, ms': change.page,
    'Page: an idle second, ms': idle.page,
    'Page: a graph opens, ms': graph.page,
    'Page: elements': elements,
    'Server: first load, ms': load.server,
    'Server: a claim changes, ms': change.server,
    'Server: an idle second, ms': idle.server,
    'Server: a graph opens, ms': graph.server,
    'Server: peak memory, MB': peakMegabytes([server.pid]),
  };
}

async function trial(count: number) {
  const stage = await openStage();
  const cleanups: (() => unknown)[] = [stage.close];
  try {
    await fill(stage, count);
    return await measure(stage, count, (cleanup) => cleanups.unshift(cleanup));
  } finally {
    for (const cleanup of cleanups) await cleanup();
  }
}

const [small, large] = [await trial(SMALL), await trial(claims)];
console.log(`| Measure | ${SMALL} claims | ${claims} claims | Ratio |\n|---|--:|--:|--:|`);
for (const [name, value] of Object.entries(large)) {
  const ratio = small[name] > 0 ? (value / small[name]).toFixed(1) : '';
  console.log(`| ${name} | ${small[name].toFixed(0)} | ${value.toFixed(0)} | ${ratio} |`);
}
