import {
  CRD,
  digString,
  groupKindOf,
  groupOf,
  type Kind,
  type Manifest,
  sameJson,
  sameKind,
  UserError,
} from '@leafward/model';
import { documentsToApply, filesAt, type Located, manifestsOf } from '../files/manifests.ts';
import { compositionSpecOf, FileError, isComposition, isXrd, xrdSpecOf } from '../files/typed.ts';
import { Platform, type Xrd } from '../render/platform.ts';
import { SchemaCatalog, uncheckedNote } from '../schemas/catalog.ts';
import { definedAmong, type SchemaOptions, schemaSources } from '../schemas/sources.ts';
import { isTest, testSpecOf } from '../testing/test-kind.ts';
import type { FunctionSettings } from '../testing/workbench.ts';
import { checkComposition, checkInstance, checkSettings, type Known } from './checks.ts';
import { checkComposed } from './composed.ts';
import { checkCrd, checkDefinitionFields, checkXrd } from './definitions.ts';
import { type Finding, findingOf, isError, warning } from './finding.ts';

export type ValidationReport = Readonly<{
  findings: readonly Finding[];
  /** What could not be checked. */
  notes: readonly string[];
  checked: number;
  passedOver: number;
}>;

/** Collects findings, so that one bad file or object never hides the faults of the others. */
class Findings {
  readonly all: Finding[] = [];
  /** The objects that have errors. */
  readonly faulty = new Set<Manifest>();

  add({ object }: Located, findings: readonly Finding[]): void {
    for (const finding of findings) this.all.push(finding);
    if (findings.some(isError)) this.faulty.add(object);
  }

  attempt<T>(work: () => readonly T[], at?: Located): readonly T[] {
    try {
      return work();
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      const lines = error instanceof FileError ? error.lines : [error.message];
      this.all.push(...lines.map((text) => ({ severity: 'error' as const, text })));
      if (at) this.faulty.add(at.object);
      return [];
    }
  }

  isSound = ({ object }: Located): boolean => !this.faulty.has(object);
}

function readObjects(paths: readonly string[], findings: Findings): Located[] {
  const files = new Set(paths.flatMap((path) => findings.attempt(() => filesAt(path))));
  return [...files].flatMap((file) =>
    findings
      .attempt(() => documentsToApply(file, !paths.includes(file)))
      .flatMap((document) => findings.attempt(() => manifestsOf(document, file))),
  );
}

/** An XRD gives its group twice, and either may be what is wrong. */
const groupsMeantBy = (object: Manifest): string[] =>
  isComposition(object)
    ? []
    : [digString(object, 'spec', 'group') ?? [], object.metadata.name.replace(/^[^.]*\./, '')].flat();

const replacesAnother = (xrd: Xrd, earlier: readonly Xrd[]) =>
  earlier.some(
    ({ spec }) =>
      spec.group === xrd.spec.group && spec.names.kind === xrd.spec.names.kind && !sameJson(spec, xrd.spec),
  );

/** Checks the XRDs and CRDs, and gives what the sound ones define. */
async function checkDefinitions(
  objects: readonly Located[],
  findings: Findings,
  options: SchemaOptions & FunctionSettings,
): Promise<Known> {
  const allRead = findings.all.length === 0;
  const typed = <Spec>(fits: typeof isXrd, specOf: (at: Located) => Spec) =>
    objects
      .filter(({ object }) => fits(object))
      .flatMap((at) => findings.attempt(() => [{ ...at, spec: specOf(at) }], at));
  const [xrds, compositions] = [typed(isXrd, xrdSpecOf), typed(isComposition, compositionSpecOf)];
  const crds = objects.filter(({ object }) => sameKind(object, CRD));
  for (const crd of crds) findings.add(crd, await checkCrd(crd));
  for (const xrd of xrds) findings.add(xrd, await checkXrd(xrd));
  const sound = xrds.filter(findings.isSound);
  for (const [index, xrd] of sound.entries()) {
    if (replacesAnother(xrd, sound.slice(0, index)))
      findings.add(xrd, [warning(xrd, [], 'replaces a different XRD of the same kind')]);
  }
  const catalog = new SchemaCatalog([
    definedAmong([...sound, ...crds.filter(findings.isSound)]),
    ...(await schemaSources(options)),
  ]);
  for (const at of objects) findings.add(at, checkDefinitionFields(at));
  const doubtfulGroups = new Set([...findings.faulty].flatMap(groupsMeantBy));
  const isDoubtful = (group: string) => !allRead || doubtfulGroups.has(group);
  return {
    objects,
    platform: new Platform(sound, compositions),
    catalog,
    functions: options.function,
    isDoubtful,
  };
}

/** Undefined if there is no schema for it. */
async function checkOther(at: Located, known: Known): Promise<Finding[] | undefined> {
  const api = known.platform.apiOf(at.object);
  if (api) return checkInstance(at, api, known);
  return (await known.catalog.check(at.object))?.map((violation) => findingOf(at, violation));
}

/** Sorted by place. Where a template has a fault, what is rendered from it has the same, and says it better. */
function inOrder(findings: readonly Finding[], rendered: readonly Finding[]): Finding[] {
  const placeOf = ({ text }: Finding) => text.slice(0, text.indexOf(': '));
  const places = new Set(rendered.map(placeOf));
  const kept = findings.filter((finding) => !(finding.isOfTemplate && places.has(placeOf(finding))));
  // A patch set is checked once for each template that uses it.
  const distinct = [...new Map([...kept, ...rendered].map((finding) => [finding.text, finding])).values()];
  const byPlace = new Intl.Collator('en', { numeric: true }).compare;
  return distinct.sort((a, b) => byPlace(a.text, b.text));
}

export async function validate(
  paths: readonly string[],
  options: SchemaOptions & FunctionSettings = {},
): Promise<ValidationReport> {
  const findings = new Findings();
  const objects = readObjects(paths, findings);
  const known = await checkDefinitions(objects, findings, options);
  const { platform } = known;

  const unchecked: Kind[] = [];
  for (const composition of platform.compositions) {
    const checked = await checkComposition(composition, known);
    findings.add(composition, checked.findings);
    unchecked.push(...checked.unchecked);
  }

  const passedOver: Manifest[] = [];
  for (const at of objects) {
    const { object } = at;
    if (isTest(object)) findings.attempt(() => [testSpecOf(at)]);
    const isDone = isTest(object) || isXrd(object) || isComposition(object) || !findings.isSound(at);
    const found = isDone ? [] : await checkOther(at, known);
    findings.add(at, [...checkSettings(at, known), ...(found ?? [])]);
    if (found) continue;
    passedOver.push(object);
    if (
      platform.xrds.some(({ spec }) => spec.group === groupOf(object)) &&
      !known.isDoubtful(groupOf(object))
    )
      findings.add(at, [
        warning(at, ['kind'], `no valid XRD among these files defines ${groupKindOf(object)}`),
      ]);
  }

  const renderable = new Platform(platform.xrds, platform.compositions.filter(findings.isSound));
  const instances = objects.filter((at) => {
    const api = platform.apiOf(at.object);
    const compositions = api ? platform.compositionsOf(api.compositeType) : [];
    return (
      findings.isSound(at) &&
      at.object.metadata.name &&
      compositions.length > 0 &&
      compositions.every(findings.isSound)
    );
  });
  const composed = await checkComposed(instances, { ...known, platform: renderable }, options);
  return {
    findings: inOrder(findings.all, composed.findings),
    notes: [...composed.notes, ...uncheckedNote([...passedOver, ...unchecked, ...composed.unchecked])],
    checked: objects.length - passedOver.length,
    passedOver: passedOver.length,
  };
}
