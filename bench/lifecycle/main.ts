// Leafward beside Crossplane and the API server's own limit. See docs/performance.md.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { chart } from './chart.ts';
import { crossplane, leafward } from './controllers.ts';
import { floor } from './floor.ts';
import { measure, PARTS } from './measure.ts';
import { openStage } from './stage.ts';
import { type Results, short, table } from './table.ts';

const SYSTEMS = {
  leafward: ['Leafward', leafward],
  crossplane: ['Crossplane', crossplane],
  grpc: ['Leafward over gRPC', (stage) => leafward(stage, { overGrpc: true })],
  floor: ['Floor', floor],
};

const text = (value: string) => ({ type: 'string', default: value }) as const;
const { values } = parseArgs({
  options: {
    systems: text(process.env.CROSSPLANE_BIN ? Object.keys(SYSTEMS).join() : 'leafward,floor'),
    parts: text(PARTS.join()),
    claims: text('1000'),
    crowd: text('5000'),
    singles: text('100'),
    'idle-seconds': text('600'),
    rounds: text('3'),
    chart: { type: 'string' },
    results: { type: 'string' },
  },
});
const plan = {
  claims: Number(values.claims),
  crowd: Number(values.crowd),
  singles: Number(values.singles),
  idleSeconds: Number(values['idle-seconds']),
  parts: values.parts.split(','),
};

// A round at full size takes hours, so each figure is kept as it comes, and a later run adds to them.
const file = values.results;
const results: Results = file && existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')) : {};
for (let round = 1; round <= Number(values.rounds); round++) {
  for (const [name, start] of values.systems.split(',').map((key) => SYSTEMS[key])) {
    const stage = await openStage();
    const system = await start(stage);
    results[name] ??= {};
    await measure(stage, system, plan, (what, value) => {
      console.error(`round ${round}, ${name}, ${what}: ${short(value)}`);
      results[name][what] = [...(results[name][what] ?? []), value];
      if (file) writeFileSync(file, JSON.stringify(results));
    });
    await system.stop();
    await stage.close();
  }
}
console.log(table(results, plan));
if (values.chart) writeFileSync(values.chart, chart(results, plan));
