import { createComposer, objectsByName } from '@leafward/functions';
import { UserError } from '@leafward/model';
import { toYaml } from '@leafward/model/yaml';
import { declaredCycle } from '@leafward/teardown';
import { compositionSpecOf, isComposition } from '../files/typed.ts';
import { onlyOne, readComposite } from './composite.ts';
import { doubtsAbout } from './doubts.ts';
import { locateMessage, locateResource } from './locate.ts';
import type { RenderOptions } from './options.ts';
import { documentsOf } from './output.ts';
import { readContext, readObserved, readSurroundings } from './surroundings.ts';

const DEFAULT_TIMEOUT_MS = 60_000;

export async function render(options: RenderOptions): Promise<{ output: string; warnings: string[] }> {
  const located = onlyOne(options.composition, 'Composition', isComposition);
  const composition = compositionSpecOf(located);
  const { composite, live, warnings } = readComposite(options, located.object, composition);
  const { surroundings, functions } = readSurroundings(options);
  const request = {
    composition,
    composite: { object: live, connectionDetails: {} },
    resources: readObserved(options),
    context: readContext(options),
  };

  const composer = await createComposer({ functions, timeoutMs: options.timeout ?? DEFAULT_TIMEOUT_MS });
  const composed = await composer.compose(request, surroundings).finally(composer.close);
  const locate = (message: string, step?: string) => locateMessage(located, composition, message, step);
  if (!composed.ok) throw new UserError(locate(composed.message));
  const cycle = declaredCycle(objectsByName(composed), composed.order);
  if (cycle) throw new UserError(locate(cycle));

  const cautions = composed.results.filter(({ severity }) => severity === 'Warning');
  return {
    output: documentsOf(composite, composed, options)
      .map((document) => `---\n${toYaml(document)}`)
      .join(''),
    warnings: [
      ...warnings,
      ...cautions.map(({ message, step }) => locate(message, step)),
      ...doubtsAbout(composed).map((doubt) => locateResource(located, composition, doubt)),
    ],
  };
}
