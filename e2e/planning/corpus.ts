import { isRecord } from '@leafward/model';

const templatesOf = ({ spec }) =>
  spec.resources ?? spec.pipeline.find(({ input }) => input?.resources).input.resources;

/** Edits of a published Composition, each on top of the last, such as a platform team makes. */
export function* editsOf(composition) {
  const edited = structuredClone(composition);
  const templates = templatesOf(edited);
  const managed = templates.filter(({ base }) => isRecord(base.spec?.forProvider));
  const next = () => structuredClone(edited);

  for (const { base } of managed) base.spec.forProvider.planned = { tags: ['a', 'b'] };
  yield next();

  for (const { base } of managed) delete base.spec.forProvider.planned;
  const last = managed.at(-1);
  // Templates without names are matched by position, so one of those can only be added at the end.
  if (last?.name) last.name += '-renamed';
  else if (last) templates.push(structuredClone(last));
  edited.metadata.annotations = { ...edited.metadata.annotations, 'leafward.dev/prune': '*' };
  yield next();
}
