import type { Plan } from './measure.ts';
import { CHAIN_LENGTH, RESOURCES_PER_CLAIM } from './platform.ts';
import type { Results } from './results.ts';
import { quantile } from './tally.ts';

export const titlesOf = ({ claims, crowd, idleSeconds }: Plan): Record<string, string> => ({
  create: `${claims} claims of ${RESOURCES_PER_CLAIM} resources, all Ready (s)`,
  'create server cpu': 'CPU of the API server and etcd in that time (s)',
  'create cpu': 'Controller CPU in that time (s)',
  bystander: "Another service account's request in that time, p99 (ms)",
  requests: 'API requests per claim, to Ready',
  'alone median': 'One claim to Ready, median (ms)',
  'alone p99': 'One claim to Ready, p99 (ms)',
  'among median': `One claim among ${crowd} idle, median (ms)`,
  'among p99': `One claim among ${crowd} idle, p99 (ms)`,
  edit: `A Composition edit reaching ${claims} composites (s)`,
  'edit confirmed': 'The same, until every claim shows it (s)',
  background: 'Teardown, Background (s)',
  'background collector': "The garbage collector's requests per claim, Background",
  foreground: 'Teardown, Foreground (s)',
  'foreground collector': "The garbage collector's requests per claim, Foreground",
  chain: `Teardown of a chain ${CHAIN_LENGTH} deep (s)`,
  restart: `Restart with ${crowd} claims, until a new one is Ready (s)`,
  'restart writes': 'Writes to unchanged objects after it',
  idle: `Requests in ${idleSeconds} idle seconds`,
  cpu: 'Controller CPU: create, edit, teardown (s)',
  memory: `Peak memory with ${claims} claims (MB)`,
  'crowd memory': `Peak memory with ${crowd} idle claims (MB)`,
});

export const short = (value: number) =>
  String(value >= 100 ? Math.round(value) : Number(value.toPrecision(3)));

export const medianOf = (results: Results, system: string, measure: string) =>
  results[system]?.[measure] && quantile(results[system][measure], 0.5);

/** Markdown: the median of the rounds with their range, and how the others compare with Leafward. */
export function table(results: Results, plan: Plan): string {
  const systems = Object.keys(results);
  const ratios = [
    ['Crossplane', 'Leafward'],
    ['Crossplane', 'Leafward over gRPC'],
    ['Leafward', 'Floor'],
  ].filter((pair) => pair.every((system) => systems.includes(system)));
  const cell = (system: string, measure: string) => {
    const values = results[system][measure];
    if (!values) return '';
    const [low, high] = [Math.min(...values), Math.max(...values)].map(short);
    return short(medianOf(results, system, measure)) + (low === high ? '' : ` (${low}–${high})`);
  };
  const ratio = ([over, under]: string[], measure: string) => {
    const value = medianOf(results, over, measure) / medianOf(results, under, measure);
    return Number.isFinite(value) ? `${value.toFixed(1)}x` : '';
  };
  const rows = Object.entries(titlesOf(plan))
    .filter(([measure]) => systems.some((system) => results[system][measure]))
    .map(([measure, title]) => [
      title,
      ...systems.map((it) => cell(it, measure)),
      ...ratios.map((it) => ratio(it, measure)),
      String(Math.min(...systems.flatMap((it) => results[it][measure]?.length ?? []))),
    ]);
  const modes = [plan.hosted && 'hosted', plan.secrets && 'with Secrets'].filter(Boolean);
  const head = [
    ['Measure', ...modes].join(', '),
    ...systems,
    ...ratios.map((pair) => pair.join(' ÷ ')),
    'Rounds',
  ];
  return markdown(head, rows);
}

export const markdown = (head: string[], rows: string[][]) =>
  [head, head.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
