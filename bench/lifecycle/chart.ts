import { UserError } from '@leafward/model';
import type { Plan } from './measure.ts';
import type { Results } from './results.ts';
import { medianOf, short, titlesOf } from './table.ts';

const SHOWN = [
  'create',
  'requests',
  'alone median',
  'edit',
  'edit confirmed',
  'background',
  'foreground',
  'chain',
  'restart',
  'cpu',
  'crowd memory',
];
const COLOURS = { Leafward: '#2e8b57', Crossplane: '#9aa0a6' };
const [WIDTH, LABEL_WIDTH, BAR_WIDTH, ROW_HEIGHT, TOP] = [760, 330, 360, 38, 40];

/** An SVG with a pair of bars per measure, each pair to its own scale. */
export function chart(results: Results, plan: Plan): string {
  const systems = Object.entries(COLOURS);
  const measures = SHOWN.filter((measure) => systems.every(([system]) => results[system]?.[measure]));
  if (measures.length === 0) throw new UserError('a chart needs figures of both Leafward and Crossplane');
  const bar = (x: number, y: number, width: number, colour: string, label: string) =>
    `<rect x="${x}" y="${y}" width="${width.toFixed(1)}" height="13" fill="${colour}"/><text x="${(x + width + 6).toFixed(1)}" y="${y + 11}">${label}</text>`;
  const rows = measures.flatMap((measure, row) => {
    const y = TOP + row * ROW_HEIGHT;
    const values = systems.map(([system]) => medianOf(results, system, measure));
    const bars = values.map((value, i) =>
      bar(
        LABEL_WIDTH,
        y + i * 15,
        Math.max((BAR_WIDTH * value) / Math.max(...values), 1),
        systems[i][1],
        short(value),
      ),
    );
    return [
      `<text x="${LABEL_WIDTH - 10}" y="${y + 18}" text-anchor="end">${titlesOf(plan)[measure]}</text>`,
      ...bars,
    ];
  });
  const legend = systems.map(([system, colour], i) => bar(LABEL_WIDTH + i * 110, 12, 13, colour, system));
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" height="${TOP + measures.length * ROW_HEIGHT}" font-family="sans-serif" font-size="12" fill="#222">`,
    '<title>Leafward beside Crossplane. Shorter is better.</title>',
    '<rect width="100%" height="100%" fill="#fff"/>',
    ...legend,
    `<text x="${LABEL_WIDTH + 230}" y="23">Shorter is better</text>`,
    ...rows,
    '</svg>\n',
  ].join('\n');
}
