import { printableLines } from '@leafward/model';
import { toPrintableYaml } from '@leafward/model/yaml';
import logUpdate from 'log-update';

export const print = (lines: readonly string[]): void => console.log(lines.join('\n'));

export const asData = (value: unknown, format: 'json' | 'yaml'): string[] => [
  format === 'json' ? printableLines(JSON.stringify(value, null, 2)) : toPrintableYaml(value).trimEnd(),
];

/** Draws over the last frame on a terminal. */
export const redraw = (lines: readonly string[]): void => logUpdate(lines.join('\n'));

export const keepFrame = (): void => logUpdate.done();
