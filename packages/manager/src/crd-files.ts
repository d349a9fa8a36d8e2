import { stringify } from 'yaml';
import { kinds } from './kinds.ts';

/** The content of `crds/`, by file name. */
export const crdFiles = (): Map<string, string> =>
  new Map(
    kinds.map((kind) => {
      const crd = kind.crd();
      // kubectl reads YAML 1.1, where more words than true and false need quotes.
      const text = stringify(crd, { aliasDuplicateObjects: false, lineWidth: 0, version: '1.1' });
      return [`${crd.metadata.name}.yaml`, `# Generated from the zod schemas by: npx pnpm crds\n${text}`];
    }),
  );
