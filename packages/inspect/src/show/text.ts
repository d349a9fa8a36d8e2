import { counted, printable } from '@leafward/model';
import type { Finding } from '@leafward/teardown';
import picocolors from 'picocolors';
import prettyMs from 'pretty-ms';

export const paint = picocolors.createColors(process.stdout.isTTY === true && process.stdout.hasColors());

export { counted, printable };

export const nameOf = ({ kind, namespace, name }: Finding['object']): string =>
  printable([kind, [namespace, name].filter(Boolean).join('/')].join(' ').trim());

export const lasted = (since: string): string =>
  prettyMs(Math.max(Date.now() - Date.parse(since) || 0, 1000), { unitCount: 2, secondsDecimalDigits: 0 });

export type Cell = string | readonly [text: string, colour: (text: string) => string];

/** Rows in columns. A column that is empty throughout takes no room. */
export function table(rows: readonly (readonly Cell[])[]): string[] {
  const cells = rows.map((row) =>
    row.map((cell) =>
      typeof cell === 'string'
        ? { text: printable(cell), colour: String }
        : { text: printable(cell[0]), colour: cell[1] },
    ),
  );
  const widths: number[] = [];
  for (const row of cells)
    for (const [i, { text }] of row.entries()) widths[i] = Math.max(widths[i] ?? 0, text.length);
  return cells.map((row) =>
    row
      .flatMap(({ text, colour }, i) =>
        widths[i] ? (text && colour(text)) + ' '.repeat(widths[i] - text.length) : [],
      )
      .join('  ')
      .trimEnd(),
  );
}

/** The nodes of a tree from the top down, each with the lines that lead to it. */
export function branches<Node>(
  root: Node,
  childrenOf: (node: Node) => readonly Node[],
): [lines: string, node: Node][] {
  const below = (node: Node, indent: string): [string, Node][] =>
    childrenOf(node).flatMap((child, i, all) => {
      const [fork, trunk] = i === all.length - 1 ? ['└─ ', '   '] : ['├─ ', '│  '];
      return [[indent + fork, child], ...below(child, indent + trunk)];
    });
  return [['', root], ...below(root, '')];
}
