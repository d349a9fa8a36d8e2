import { builtInFor, outlineOf, type Segment } from '@leafward/functions';
import { type JsonObject, type Kind, SECRET, sameKind } from '@leafward/model';
import { type CompositionSpec, ENVIRONMENT_CONFIG } from '@leafward/model/api';
import { perObject } from '@leafward/teardown';

// What a Composition may read, as far as its text tells. It errs towards more.

export type Reads = Readonly<{
  text: string;
  /** A step's code is not built in, and may ask for anything. */
  isOpaque: boolean;
  /** A step is a program, whose reads are only guessed from its text, and whose result may vary. */
  hasProgram: boolean;
  /** The fields that it reads from its resources: of one kind, or of any. */
  fields: readonly Readonly<{ of?: Kind; path: readonly Segment[] }>[];
  /** Those that its patch templates compose. */
  kinds: readonly Kind[];
  connectionKeys: readonly string[];
}>;

const DOTTED = /\bstatus((?:\??\.\w+|\[\d+\])+)/g;
const QUOTED = /"status"((?: +"\w+")+)/g;
/** The last argument of `dig` before its map is a default, and no key. */
const DIG_DEFAULT = /(\bdig(?: +"[^"]*")+) +"[^"]*"(?= +[.$(]| *[|)}])/g;
const CONNECTION_KEY = /fromConnectionSecretKey":"([\w.-]+)|[cC]onnection_?[dD]etails\??\.(\w+)/g;

/** Longer paths come first, since a shorter one may only lead to them. */
function statusFieldsIn(steps: unknown): Reads['fields'] {
  const code = JSON.stringify(steps).replaceAll('\\"', '"').replace(DIG_DEFAULT, '$1');
  const tails = [...code.matchAll(DOTTED), ...code.matchAll(QUOTED)].map(([, tail = '']) => tail);
  return [...new Set(tails)]
    .map((tail) => (tail.match(/\w+/g) ?? []).map((it) => (/^\d+$/.test(it) ? Number(it) : it)))
    .sort((a, b) => b.length - a.length)
    .map((path) => ({ path: ['status', ...path] }));
}

const kindOf = ({ apiVersion, kind }: JsonObject): Kind => ({
  apiVersion: String(apiVersion),
  kind: String(kind),
});

function templatesIn(spec: CompositionSpec): Pick<Reads, 'fields' | 'kinds'> {
  try {
    const { patches, bases } = outlineOf(spec);
    const fields = patches
      .flatMap(({ sources }) => sources)
      .flatMap(({ of, path }) => (typeof of === 'object' ? [{ of: kindOf(of), path }] : []));
    return {
      fields: fields.sort((a, b) => b.path.length - a.path.length),
      kinds: bases.map(({ base }) => kindOf(base)),
    };
  } catch {
    // The render reports the fault.
    return { fields: [], kinds: [] };
  }
}

export const readsOf = perObject((spec: CompositionSpec): Reads => {
  const text = JSON.stringify(spec);
  const steps = spec.pipeline ?? [];
  const programs = steps.filter((step) => !builtInFor(step)?.compile);
  const { fields, kinds } = templatesIn(spec);
  return {
    text,
    isOpaque: steps.some((step) => !builtInFor(step)),
    hasProgram: programs.length > 0,
    kinds,
    fields: [...fields, ...statusFieldsIn(programs)],
    connectionKeys: [...new Set([...text.matchAll(CONNECTION_KEY)].flatMap(([, a, b]) => a ?? b ?? []))],
  };
});

/** Whether its text says that it reads objects of this kind, other than its own resources. */
export function namesAsInput({ text }: Reads, kind: Kind): boolean {
  if (sameKind(kind, ENVIRONMENT_CONFIG) && /environment/i.test(text)) return true;
  if (sameKind(kind, SECRET) && text.includes('"credentials"')) return true;
  return /(extra|required)_?resources/i.test(text) && text.includes(kind.kind);
}
