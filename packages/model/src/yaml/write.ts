import { type DumpOptions, dump, SCALAR_STYLE, visit } from 'js-yaml';
import { printableLines } from '../objects/text.ts';

/** In the style of kubectl and Crossplane, unless the options say otherwise: keys sorted, lists not indented. */
export const toYaml = (value: unknown, options: DumpOptions = {}): string =>
  dump(value, {
    sortKeys: true,
    seqNoIndent: true,
    noRefs: true,
    skipInvalid: true,
    lineWidth: -1,
    quoteStyle: 'double',
    ...options,
  });

/** For what people read from top to bottom: keys in the order given, lists indented. */
export const AS_WRITTEN: DumpOptions = { sortKeys: false, seqNoIndent: false };

/** For a terminal. An escape keeps its meaning only between double quotes, so text that needs one gets them. */
export function toPrintableYaml(value: unknown): string {
  const transform: DumpOptions['transform'] = (documents) =>
    visit(documents, (node) => {
      if (node.kind === 'scalar' && printableLines(node.value) !== node.value)
        node.style = SCALAR_STYLE.DOUBLE_QUOTED;
    });
  return printableLines(toYaml(value, { ...AS_WRITTEN, transform }));
}
