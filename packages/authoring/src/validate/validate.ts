import { claimCrdOf, compositeCrdOf } from '@leafward/definition';
import { digString, groupKindOf, groupOf, type Manifest, sameJson, UserError } from '@leafward/model';
import {
  describeAt,
  filesAt,
  isMeantAsManifest,
  type Located,
  manifestsOf,
  readYaml,
} from '../files/manifests.ts';
import { compositionSpecOf, FileError, isComposition, isXrd, xrdSpecOf } from '../files/typed.ts';
import { type Api, checkAnnotations, checkComposition, checkInstance, checkXrd } from './checks.ts';
import { checkDefinitionFields } from './fields.ts';
import { type Finding, isError } from './finding.ts';
import type { Report } from './report.ts';

/** An XRD gives its group twice, and either may be what is wrong. */
const groupsMeantBy = (object: Manifest): string[] =>
  isComposition(object)
    ? []
    : [digString(object, 'spec', 'group') ?? [], object.metadata.name.replace(/^[^.]*\./, '')].flat();

/** One bad file or object never hides the faults of the others. */
export function validate(paths: readonly string[]): Report {
  const findings: Finding[] = [];
  const attempt = <T>(work: () => readonly T[]): readonly T[] => {
    try {
      return work();
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      const lines = error instanceof FileError ? error.lines : [error.message];
      findings.push(...lines.map((text) => ({ severity: 'error' as const, text })));
      return [];
    }
  };

  const files = new Set(paths.flatMap((path) => attempt(() => filesAt(path))));
  const objects = [...files].flatMap((file) => {
    const documents = attempt(() => readYaml(file));
    // A directory also holds files with no Kubernetes object, such as a chart's values.
    if (!paths.includes(file) && !documents.some(isMeantAsManifest)) return [];
    return documents.flatMap((document) => attempt(() => manifestsOf(document, file)));
  });
  const allRead = findings.length === 0;
  const typed = <Spec>(fits: typeof isXrd, specOf: (at: Located) => Spec) =>
    objects
      .filter(({ object }) => fits(object))
      .flatMap((at) => attempt(() => [{ ...at, spec: specOf(at) }]));
  const xrds = typed(isXrd, xrdSpecOf);
  const compositions = typed(isComposition, compositionSpecOf);

  const misspelt = new Set<Manifest>();
  for (const at of objects) {
    const faults = checkDefinitionFields(at);
    findings.push(...faults);
    if (faults.length > 0) misspelt.add(at.object);
  }

  const apis = new Map<string, Api>();
  const sound = new Set<Manifest>();
  for (const xrd of xrds) {
    const { object, spec } = xrd;
    const faults = checkXrd(xrd, spec);
    findings.push(...faults);
    if (faults.some(isError)) continue;
    sound.add(object);
    const earlier = apis.get(`${spec.names.kind}.${spec.group}`);
    if (earlier && !sameJson(earlier.spec, spec)) {
      findings.push({
        severity: 'warning',
        text: describeAt(xrd, [], 'replaces a different XRD of the same kind'),
      });
    }
    const claimCrd = claimCrdOf(object, spec);
    apis.set(`${spec.names.kind}.${spec.group}`, { crd: compositeCrdOf(object, spec), spec, isClaim: false });
    if (claimCrd) apis.set(`${spec.claimNames?.kind}.${spec.group}`, { crd: claimCrd, spec, isClaim: true });
  }
  const doubtfulGroups = new Set(
    objects
      .filter(({ object }) => misspelt.has(object) || (isXrd(object) && !sound.has(object)))
      .flatMap(({ object }) => groupsMeantBy(object)),
  );
  const isDoubtful = (group: string) => !allRead || doubtfulGroups.has(group);
  const known = { apis, isDoubtful, compositions };
  for (const composition of compositions)
    findings.push(...checkComposition(composition, composition.spec, known));

  const groups = new Set([...apis.values()].map(({ spec }) => spec.group));
  let passedOver = 0;
  for (const at of objects) {
    const api = apis.get(groupKindOf(at.object));
    findings.push(...checkAnnotations(at), ...(api ? checkInstance(at, api, known) : []));
    if (api || misspelt.has(at.object) || isXrd(at.object) || isComposition(at.object)) continue;
    passedOver++;
    const text = describeAt(at, ['kind'], `no valid XRD among these files defines ${groupKindOf(at.object)}`);
    const group = groupOf(at.object);
    if (groups.has(group) && !isDoubtful(group)) findings.push({ severity: 'warning', text });
  }

  // A patch set is checked once for each template that uses it.
  const distinct = [...new Map(findings.map((finding) => [finding.text, finding])).values()];
  const byPlace = new Intl.Collator('en', { numeric: true }).compare;
  distinct.sort((a, b) => byPlace(a.text, b.text));
  return { findings: distinct, checked: objects.length - passedOver, passedOver };
}
