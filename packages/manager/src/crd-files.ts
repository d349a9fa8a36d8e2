import { AS_WRITTEN, toYaml } from '@leafward/model/yaml';
import { kinds } from './kinds.ts';

/** The content of `crds/`, by file name. */
export const crdFiles = (): Map<string, string> =>
  new Map(
    kinds.map((kind) => {
      const crd = kind.crd();
      const text = toYaml(crd, AS_WRITTEN);
      return [`${crd.metadata.name}.yaml`, `# Generated from the zod schemas by: npx pnpm crds\n${text}`];
    }),
  );
