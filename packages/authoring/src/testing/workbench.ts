import { type Composer, createComposer, overlay, type PackageRunner } from '@leafward/functions';
import { available, conditionsOf, dig, type JsonObject, once, synced, UserError } from '@leafward/model';
import type { Path } from '@leafward/model/yaml';
import { parseReference } from '@leafward/xpkg/reference';
import { describeAt, type Located, manifestReader, manifestsOf } from '../files/manifests.ts';
import { DEFAULT_TIMEOUT_MS } from '../render/compose.ts';
import { checkGiven } from '../render/inputs.ts';
import type { Pairs } from '../render/options.ts';
import { CONDITION_TIME } from '../render/output.ts';
import { Platform } from '../render/platform.ts';
import type { Provided, World } from '../render/settle.ts';
import { surroundingsAmong } from '../render/surroundings.ts';
import { SchemaCatalog, type SchemaSource } from '../schemas/catalog.ts';
import { definedAmong, openSchemas } from '../schemas/sources.ts';
import { besideTest, type Test, type TestSpec } from './test-kind.ts';

export type FunctionSettings = Readonly<{ function?: Pairs; packages?: PackageRunner; timeout?: number }>;

function withHealth(status: JsonObject): JsonObject {
  const conditions = status.conditions ? conditionsOf({ status }) : [synced(), available()];
  return { ...status, conditions: conditions.map((it) => ({ lastTransitionTime: CONDITION_TIME, ...it })) };
}

/** A resource that has a status is ready, unless that status has conditions of its own. */
export function providedBy(
  { statuses, observed, connectionDetails }: Partial<TestSpec>,
  path: string,
  isComposite: boolean,
): Provided {
  const status = (dig(statuses, path) ?? (isComposite ? undefined : dig(statuses, '*'))) as
    | JsonObject
    | undefined;
  const details = Object.entries(connectionDetails?.[path] ?? {}).map(([key, text]) => [
    key,
    Buffer.from(text),
  ]);
  return {
    fields: overlay(
      status ? { status: isComposite ? status : withHealth(status) } : {},
      observed?.[path] ?? {},
    ),
    connectionDetails: Object.fromEntries(details),
  };
}

const isScript = (target: string) => /\.[cm]?[jt]s$/.test(target);

const functionsOf = (test: Test) =>
  Object.entries(test.spec.functions ?? {}).map(
    ([name, target]) => [name, isScript(target) ? besideTest(test, target) : target] as const,
  );

const schemasOf = (test: Test) =>
  (test.spec.schemas ?? []).map((name) => (parseReference(name) ? name : besideTest(test, name)));

/** Everything that a test reads, besides its own file. */
export const inputsOf = (test: Test): string[] => [
  ...[test.spec.files, test.spec.given, test.spec.expect.snapshot]
    .flat()
    .flatMap((it) => (typeof it === 'string' ? besideTest(test, it) : [])),
  ...schemasOf(test),
  ...functionsOf(test).flatMap(([, target]) => (isScript(target) ? target : [])),
];

/** Sets tests up. Those with the same files share what was read and compiled, which is most of the work. */
export class Workbench {
  readonly #read = manifestReader();
  readonly #platforms = new Map<
    string,
    Promise<{ platform: Platform; catalog: SchemaCatalog; objects: Located[] }>
  >();
  readonly #schemas = new Map<string, Promise<SchemaSource[]>>();
  readonly #composers = new Map<string, Promise<Composer>>();

  constructor(
    private readonly sources: readonly SchemaSource[],
    private readonly settings: FunctionSettings,
  ) {}

  async setUp(test: Test): Promise<{ given: Located; world: World; catalog: SchemaCatalog }> {
    const { platform, catalog, objects } = await this.#platformOf(test);
    const functions = new Map([...functionsOf(test), ...(this.settings.function ?? [])]);
    const composer = await once(this.#composers, JSON.stringify([...functions]), () =>
      createComposer({
        functions,
        packages: this.settings.packages,
        timeoutMs: this.settings.timeout ?? DEFAULT_TIMEOUT_MS,
      }),
    );
    const world: World = {
      platform,
      composer,
      context: test.spec.context,
      surroundingsWith: (composed) =>
        surroundingsAmong([...objects.map(({ object }) => object), ...composed], catalog),
      provide: (path, isComposite) => providedBy(test.spec, path, isComposite),
    };
    return { given: this.#givenOf(test, platform), world, catalog };
  }

  async close(): Promise<void> {
    for (const opened of await Promise.allSettled(this.#composers.values())) {
      if (opened.status === 'fulfilled') opened.value.close();
    }
  }

  #platformOf(test: Test) {
    const [files, schemas] = [test.spec.files.map((path) => besideTest(test, path)), schemasOf(test)];
    return once(this.#platforms, JSON.stringify([files, schemas]), async () => {
      const objects = files.flatMap(this.#read);
      const own = await Promise.all(
        schemas.map((name) => once(this.#schemas, name, () => openSchemas(name))),
      );
      const catalog = new SchemaCatalog([definedAmong(objects), ...own.flat(), ...this.sources]);
      return { platform: Platform.of(objects), catalog, objects };
    });
  }

  #givenOf(test: Test, platform: Platform): Located {
    const { given } = test.spec;
    const lineOf = (path: Path) =>
      Number(
        test
          .where(['spec', 'given', ...path])
          .split(':')
          .at(-1),
      );
    const objects =
      typeof given === 'string'
        ? this.#read(besideTest(test, given))
        : manifestsOf({ value: given, lineOf }, test.file);
    const [first, second] = objects.filter(({ object }) => platform.compositeTypeOf(object));
    if (second) throw new UserError(`${second.where()}: a second claim or composite, where one is expected`);
    if (!first) {
      const kinds = objects.map(({ object }) => `${object.kind} (${object.apiVersion})`).join(', ');
      throw new UserError(
        describeAt(
          test,
          ['spec', 'given'],
          `spec.files have no XRD or Composition for ${kinds || 'it, as it is empty'}`,
        ),
      );
    }
    checkGiven(first);
    return first;
  }
}
