import { type DumpOptions, dump } from 'js-yaml';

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
