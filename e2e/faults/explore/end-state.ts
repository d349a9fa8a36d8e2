import { ANNOTATION, annotationOf, controllerOf, isRecord } from '@leafward/model';
import { isCurrent } from '../lab/run.ts';

const TIME = /\d{4}-\d\d-\d\dT[\d:.]+Z/g;
/** In the digest of what was applied, and in an ownership mark, the second half depends on names and UIDs. */
const DIGEST_OF_NAMES = /\b([0-9a-f]{12})\.[0-9a-f]{12}\b/g;
/** These count writes, of which a fault may cause more. */
const COUNTERS = ['generation', 'managedFields', 'observedGeneration', 'resourceVersion'];

/** What each object that the run ever had stands for, by UID. Generated names and UIDs are no part of it. */
function rolesOf({ changes }) {
  const roles = new Map();
  for (const { object } of changes) {
    const { kind, metadata, spec } = object;
    if (roles.has(metadata.uid)) continue;
    const owner = roles.get(controllerOf(object)?.uid);
    const ownName =
      spec?.claimRef?.name ?? spec?.composite?.name ?? (kind === 'Tombstone' ? '' : metadata.name);
    const name = owner ? [owner.role, annotationOf(object, ANNOTATION.resourceName)].join(' ') : ownName;
    roles.set(metadata.uid, {
      role: `${kind}(${name.trim()})`,
      name: metadata.name,
      isNamed: name === metadata.name,
    });
  }
  return roles;
}

function canonical(value) {
  // An annotation may hold JSON, with counters of its own.
  if (typeof value === 'string' && value.startsWith('{"')) return canonical(JSON.parse(value));
  if (Array.isArray(value))
    return value
      .map((item) => JSON.stringify(canonical(item)))
      .sort()
      .map((it) => JSON.parse(it));
  if (!isRecord(value)) return value;
  const fields = Object.keys(value).filter((field) => !COUNTERS.includes(field));
  return Object.fromEntries(fields.sort().map((field) => [field, canonical(value[field])]));
}

function* lines(path, value) {
  if (typeof value !== 'object' || value === null) yield `${path} = ${value}`;
  else for (const [field, inner] of Object.entries(value)) yield* lines(`${path}.${field}`, inner);
}

/**
 * Every field of every object, names and times aside, as a sorted list of lines. With `tally`, also how often
 * each was made, which shows one that was destroyed and replaced on the way, and what the history says of each.
 */
export function endStateOf(run, { tally }) {
  const roles = rolesOf(run);
  const aliases = new Map();
  for (const [uid, { role, name, isNamed }] of roles) {
    if (!isNamed) aliases.set(name, `<${role}>`);
    // The stand-in provider makes its IDs from the start of a UID.
    aliases.set(uid, `<uid of ${role}>`).set(uid.slice(0, 8), `<id of ${role}>`);
  }
  const generated = new RegExp([...aliases.keys()].sort((a, b) => b.length - a.length).join('|'), 'g');
  const plain = (text) =>
    text
      .replace(generated, (found) => aliases.get(found))
      .replace(DIGEST_OF_NAMES, '$1')
      .replace(TIME, '<time>')
      .replaceAll(run.id, '<run>');
  const roleOf = ({ metadata }) => roles.get(metadata.uid).role.replaceAll(run.id, '<run>');
  const fields = run.objects.flatMap((object) => [
    ...lines(
      roleOf(object),
      canonical(JSON.parse(plain(JSON.stringify({ ...object, current: isCurrent(object) })))),
    ),
  ]);
  const made = run.changes.filter(
    ({ created, object }) => tally && created && /^(Thing|Piece|Job|KVSecret|X\w+)$/.test(object.kind),
  );
  // A record that is being moved is stored twice. Configuration is listed only if it went along with something else.
  const records = new Map(tally ? run.records.map(({ metadata, spec }) => [metadata.name, spec]) : []);
  const recorded = [...records.values()].flatMap(({ cause, resources }) =>
    resources
      .filter(({ fate }) => fate !== 'removed')
      .map((it) => `${roleOf({ metadata: it })} is on record as ${it.fate}: ${(it.cause ?? cause).reason}`),
  );
  return [...fields, ...recorded, ...made.map(({ object }) => `${roleOf(object)} was made`)].sort();
}

/** The lines that only one of two states has. */
export function difference(expected, found) {
  const extra = [...found];
  const missing = expected.filter((line) => {
    const index = extra.indexOf(line);
    if (index >= 0) extra.splice(index, 1);
    return index < 0;
  });
  return [...missing.map((line) => `- ${line}`), ...extra.map((line) => `+ ${line}`)];
}

/** Waits until the run's state is the model's. */
export function reaches(run, model, { stateOf = endStateOf, ...options }) {
  let compared;
  let differences = [];
  const describe = () => `the healthy run's end state:\n${differences.slice(0, 20).join('\n')}`;
  return run.until(describe, () => {
    const versions = `${run.changes.length} ${model.changes.length}`;
    if (versions === compared) return false;
    compared = versions;
    differences = difference(stateOf(model, options), stateOf(run, options));
    return differences.length === 0;
  });
}
