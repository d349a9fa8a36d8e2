import compareVersions from 'semver/functions/compare.js';
import { Fault } from '../../fault.ts';
import type { Bytes } from '../bytes.ts';
import { spend } from '../template/budget.ts';
import { type Func, fn, type Library, parameter, STRING } from '../template/signature.ts';
import { Integer, int, Struct, type Value } from '../template/values.ts';
import { Unsupported } from '../unsupported.ts';

// Versions are ordered by the semver library. Its ranges are not Sprig's, which have `!=` and commas, and let one
// prerelease in a range admit all others, so those are read here.

const IDENTIFIERS = String.raw`[\dA-Za-z-]+(?:\.[\dA-Za-z-]+)*`;
const versionPattern = (part: string) =>
  String.raw`v?(${part})(?:\.(${part}))?(?:\.(${part}))?(?:-(${IDENTIFIERS}))?(?:\+(${IDENTIFIERS}))?`;

const VERSION = new RegExp(`^${versionPattern(String.raw`\d+`)}$`);
const PARTIAL = versionPattern(String.raw`[\dxX*|]+`);
const BOUND = new RegExp(String.raw`(?:^|,|(?<=\s))\s*(!=|>=|=>|<=|=<|~>|[=><~^]|)\s*${PARTIAL}\s*`, 'gy');
const HYPHEN_RANGE = new RegExp(String.raw`(?<from>${PARTIAL})\s+-\s+(?<to>${PARTIAL})\s*`, 'g');

/** What the semver library takes. */
const MAX_LENGTH = 256;

class Version extends Struct {
  readonly type: string;
  override readonly kind: string;

  constructor(
    readonly numbers: readonly number[],
    readonly prerelease = '',
    private readonly metadata = '',
    private readonly original = '',
    isPointer = true,
  ) {
    super();
    [this.type, this.kind] = isPointer ? ['*semver.Version', 'ptr'] : ['semver.Version', 'struct'];
  }

  override text(): Bytes {
    return (
      this.numbers.join('.') +
      (this.prerelease && `-${this.prerelease}`) +
      (this.metadata && `+${this.metadata}`)
    );
  }

  marshal(): Value {
    return this.text();
  }

  compare(other: Version): number {
    spend(100);
    return compareVersions(this.text(), other.text());
  }

  override method(name: string): Func | undefined {
    const place = ['Major', 'Minor', 'Patch'].indexOf(name.replace(/^Inc/, ''));
    if (place >= 0 && name.startsWith('Inc')) return fn([], () => this.#next(place));
    if (place >= 0) return fn([], () => new Integer(BigInt(this.numbers[place] ?? 0), 'uint64'));
    const texts = {
      String: this.text(),
      Prerelease: this.prerelease,
      Metadata: this.metadata,
      Original: this.original,
    };
    const text = new Map(Object.entries(texts)).get(name);
    if (text !== undefined) return fn([], () => text);
    const verdict = COMPARISONS.get(name);
    return verdict && fn([POINTER], (other) => verdict(this.compare(other)));
  }

  /** The patch that follows a prerelease is its release. */
  #next(place: number): Version {
    const step = place === 2 && this.prerelease ? 0 : 1;
    const numbers = this.numbers.map((number, index) =>
      index > place ? 0 : number + (index === place ? step : 0),
    );
    return new Version(numbers, '', '', (this.original[0] === 'v' ? 'v' : '') + numbers.join('.'), false);
  }
}

const POINTER = parameter('*semver.Version', (value) =>
  value instanceof Version && value.kind === 'ptr' ? value : undefined,
);

const COMPARISONS = new Map<string, (order: number) => Value>([
  ['Compare', int],
  ['Equal', (order) => order === 0],
  ['LessThan', (order) => order < 0],
  ['LessThanEqual', (order) => order <= 0],
  ['GreaterThan', (order) => order > 0],
  ['GreaterThanEqual', (order) => order >= 0],
]);

export function parseVersion(text: Bytes): Version {
  if (text.length > MAX_LENGTH - '.0.0'.length) throw new Unsupported('a version of over 250 characters');
  spend(30);
  const [, major, minor = '0', patch = '0', prerelease = '', metadata] = VERSION.exec(text) ?? [];
  if (!major || /(?:^|\.)0\d+(?:\.|$)/.test(prerelease))
    throw new Fault('the text is not a semantic version');
  const numbers = [major, minor, patch].map(Number);
  if (
    [...numbers, ...prerelease.split('.').map(Number)].some(
      (it) => it >= Number.MAX_SAFE_INTEGER && it < Infinity,
    )
  )
    throw new Unsupported('a version with a number of 2^53 or more');
  return new Version(numbers, prerelease, metadata, text);
}

/** `given` says how many of its three numbers are written out, and not left open by `x` or by stopping short. */
type Bound = Readonly<{ operator: string; version: Version; given: number }>;

function parseBounds(text: Bytes): Bound[] {
  const found = [...text.matchAll(BOUND)];
  if (found.length === 0 || text[0] === ',' || found.map(([part]) => part).join('') !== text)
    throw new Fault('the constraint is not valid');
  return found.map(([, operator = '', major, minor, patch, prerelease]) => {
    const parts = [major, minor, patch, undefined];
    const given = parts.findIndex((part) => part === undefined || /^[xX*]$/.test(part));
    const version = parseVersion(
      (parts.slice(0, given).join('.') || '0') + (prerelease ? `-${prerelease}` : ''),
    );
    return { operator, version, given };
  });
}

function admits({ operator, version: bound, given }: Bound, version: Version): boolean {
  const order = version.compare(bound);
  const differences = bound.numbers.map((number, index) => (version.numbers[index] ?? 0) - number);
  /** The order by the first numbers alone. */
  const orderBy = (count: number) => differences.slice(0, count).find(Boolean) ?? 0;
  const isPartial = given === 1 || given === 2;
  const isNear = () =>
    order >= 0 && ((!isPartial && !bound.numbers.some(Boolean)) || orderBy(given === 1 ? 1 : 2) === 0);
  switch (operator) {
    case '<':
      return order < 0;
    case '>=':
    case '=>':
      return order >= 0;
    case '>':
      return (isPartial ? orderBy(given) : order) > 0;
    case '<=':
    case '=<':
      return (given === 3 ? order : orderBy(given || 2)) <= 0;
    case '!=':
      return isPartial
        ? orderBy(given) !== 0 || (given === 2 && version.prerelease !== bound.prerelease)
        : order !== 0;
    case '~':
    case '~>':
      return isNear();
    case '^': {
      const firstNotZero = [...bound.numbers.slice(0, 2), 1].findIndex(Boolean) + 1;
      return order >= 0 && orderBy(Math.min(firstNotZero, given || 3)) === 0;
    }
    default:
      return given === 3 ? order === 0 : isNear();
  }
}

export function satisfies(constraint: Bytes, text: Bytes): boolean {
  if (constraint.length > MAX_LENGTH * 4) throw new Unsupported('a constraint of over 1,024 characters');
  spend(constraint.length * 20);
  const alternatives = constraint
    .replace(HYPHEN_RANGE, ' >= $<from>, <= $<to> ')
    .split('||')
    .map(parseBounds);
  const version = parseVersion(text);
  return alternatives.some(
    (bounds) =>
      (!version.prerelease || bounds.some((bound) => bound.version.prerelease)) &&
      bounds.every((bound) => admits(bound, version)),
  );
}

export const VERSIONS: Library = {
  semver: fn([STRING], parseVersion),
  semverCompare: fn([STRING, STRING], satisfies),
};
