// Renders each claim and composite among the files, since only that shows what a pipeline composes.
import { createComposer, type Surroundings } from '@leafward/functions';
import { describe, type Kind, once, UserError } from '@leafward/model';
import { misplacedSettings } from '@leafward/model/api';
import type { Located } from '../files/manifests.ts';
import { checkTree } from '../render/check-tree.ts';
import { DEFAULT_TIMEOUT_MS, FailedRender, UnsafeRender } from '../render/compose.ts';
import { locateResource } from '../render/locate.ts';
import type { Platform } from '../render/platform.ts';
import { descendantsOf, type Resource, settle, type World } from '../render/settle.ts';
import { surroundingsAmong } from '../render/surroundings.ts';
import { droppedFromStatus, templateWarnings } from '../render/warnings.ts';
import type { SchemaCatalog } from '../schemas/catalog.ts';
import { type FunctionSettings, providedBy } from '../testing/workbench.ts';
import type { Finding } from './finding.ts';

/** A cluster may get past these. A missing field, for one, may come with a provider's status. */
const MAY_PASS = ['missing', 'rule', 'dropped', 'unchecked'];

/** Tells when a function asks for something that the files lack, and that a cluster may have. */
function noticingLack(surroundings: Surroundings, onLack: () => void): Surroundings {
  async function noticing<T>(lookup: Promise<T>): Promise<T> {
    const found = await lookup.catch(() => undefined);
    if (!found || (Array.isArray(found) && found.length === 0)) onLack();
    return lookup;
  }
  return {
    ...surroundings,
    requiredResources: (selector) => noticing(surroundings.requiredResources(selector)),
    requiredSchema: (kind) => noticing(surroundings.requiredSchema(kind)),
    secret: (ref) => noticing(surroundings.secret(ref)),
  };
}

/** A patch or a template may write a setting that no base shows. */
const settingsWithoutEffect = ({ pass, children }: Resource, platform: Platform): string[] =>
  [...children.values()].flatMap(({ name, rendered }) =>
    misplacedSettings(rendered, { isComposed: true, isClaimOrComposite: !!platform.apiOf(rendered) }).flatMap(
      (cause) => (pass ? [locateResource(pass.composition, name, cause)] : []),
    ),
  );

export async function checkComposed(
  instances: readonly Located[],
  among: Readonly<{ objects: readonly Located[]; platform: Platform; catalog: SchemaCatalog }>,
  settings: FunctionSettings,
): Promise<{ findings: Finding[]; unchecked: Kind[]; notes: string[] }> {
  const { platform, catalog } = among;
  const objects = among.objects.map(({ object }) => object);
  const composer = await createComposer({
    functions: settings.function,
    timeoutMs: settings.timeout ?? DEFAULT_TIMEOUT_MS,
  });
  let lacksInput = false;
  const world: World = {
    platform,
    composer,
    surroundingsWith(composed) {
      lacksInput = false;
      return noticingLack(surroundingsAmong([...objects, ...composed], catalog), () => {
        lacksInput = true;
      });
    },
    // With everything ready, nothing is held back.
    provide: (path, isComposite) => providedBy({ statuses: { '*': {} } }, path, isComposite),
  };
  // A fault of a Composition shows with most of its claims, and is reported for the first.
  const findings = new Map<string, Finding>();
  const notes = new Map<string, string>();
  const unchecked: Kind[] = [];
  for (const { object } of instances) {
    const add = (severity: Finding['severity'], text: string) =>
      once(findings, text, () => ({ severity, text: `${text} (for ${describe(object)})` }));
    const addNote = (cause: string) =>
      once(notes, cause, () => `what ${describe(object)} composes is not fully checked: ${cause}`);
    try {
      const root = await settle(object, world);
      for (const resource of [root, ...descendantsOf(root)]) {
        const { failure, pass } = resource;
        for (const text of settingsWithoutEffect(resource, platform)) add('error', text);
        if (failure instanceof UnsafeRender) add('error', failure.message);
        else if (failure instanceof FailedRender && !lacksInput) add('warning', failure.message);
        else if (failure) addNote(failure.message);
        if (!pass) continue;
        for (const text of droppedFromStatus(pass.composition, pass.composed, platform)) add('warning', text);
        if (!lacksInput)
          for (const text of templateWarnings(pass.composition, pass.composed)) add('warning', text);
      }
      const checked = await checkTree(root, catalog);
      unchecked.push(...checked.unchecked);
      for (const { type, text } of checked.violations)
        add(MAY_PASS.includes(type) ? 'warning' : 'error', text);
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      addNote(error.message);
    }
  }
  composer.close();
  return { findings: [...findings.values()], unchecked, notes: [...notes.values()] };
}
