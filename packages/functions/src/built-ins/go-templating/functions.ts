import { Fault } from '../../fault.ts';
import { parseFieldPath, type Segment } from '../../field-path.ts';
import { decodeBase64 } from '../../go/base64.ts';
import { type Bytes, bufferOf } from '../../go/bytes.ts';
import { SPRIG } from '../../go/sprig/index.ts';
import { randomFractions } from '../../go/sprig/random.ts';
import { spend } from '../../go/template/budget.ts';
import { asDecoded } from '../../go/template/json.ts';
import {
  ANY,
  DICT,
  type Func,
  fn,
  isPlainDict,
  type Library,
  STRING,
  variadic,
} from '../../go/template/signature.ts';
import { STANDARD } from '../../go/template/standard.ts';
import { byteList, Dict, dictOf, List, nilDict, nilList, type Value } from '../../go/template/values.ts';
import { fromYaml } from '../../go/template/yaml-read.ts';
import { writeYaml } from '../../go/template/yaml-write.ts';
import { Unsupported, USE_THE_PACKAGE } from '../../go/unsupported.ts';
import { EXTRA_RESOURCES_KEY } from '../environment.ts';
import { conditionAmong } from './conditions.ts';
import { RESOURCE_NAME } from './response.ts';

const valueAt = (root: Value, path: readonly Segment[]): Value =>
  path.reduce<Value>(
    (it, key) => (isPlainDict(it) && typeof key === 'string' ? it.entries.get(key) : undefined),
    root,
  );

/** The real helpers put a name into a field path, so one that reads as an index or breaks the path finds nothing. */
function valueAtFieldPath(root: Dict, path: string): Value {
  spend(20 + path.length / 4);
  let segments: Segment[];
  try {
    segments = parseFieldPath(path);
  } catch {
    return undefined;
  }
  return valueAt(root, segments);
}

function dictAt(request: Dict, path: string): Dict {
  const found = asDecoded(valueAtFieldPath(request, path));
  return found instanceof Dict ? found : nilDict();
}

function listAt(request: Dict, path: string): List | undefined {
  const found = asDecoded(valueAtFieldPath(request, path));
  return found instanceof List ? found : undefined;
}

const REQUEST_FIELDS = new Set(
  'meta observed desired input context credentials extraResources requiredResources requiredSchemas'.split(
    ' ',
  ),
);

function credentialData(request: Dict, name: Bytes): Dict {
  const data = valueAt(request, ['credentials', name, 'credentialData', 'data']);
  // The real one reads all of its argument as a request, and gives up at a field that a request does not have.
  const isRequest = [...request.entries.keys()].every((key) => REQUEST_FIELDS.has(key));
  if (!isRequest || !(data instanceof Dict)) return nilDict('[]uint8');
  spend(data.entries.size * 50);
  const decoded = (text: Value) => byteList(bufferOf(decodeBase64(STRING.take(text)).bytes));
  return dictOf(
    [...data.entries].map(([key, text]) => [key, decoded(text)]),
    '[]uint8',
  );
}

const HELPERS: Library = {
  toYaml: fn([ANY], writeYaml),
  fromYaml: fn([STRING], fromYaml),
  include: fn([STRING, ANY], (name, data, run) => run.capture(name, data ?? undefined)),
  randomChoice: variadic([STRING], STRING, (first, more, run) => {
    const [fraction = 0] = randomFractions(1, run);
    return [first, ...more][Math.floor(fraction * (more.length + 1))];
  }),
  setResourceNameAnnotation: fn([STRING], (name) => `${RESOURCE_NAME}: ${name}`),
  getResourceCondition: fn([STRING, DICT], (type, resource) =>
    conditionAmong([valueAt(resource, ['resource', 'status']), valueAt(resource, ['status'])], type),
  ),
  getCompositeResource: fn([DICT], (request) => dictAt(request, 'observed.composite.resource')),
  getComposedResource: fn([DICT, STRING], (request, name) =>
    dictAt(request, `observed.resources[${name}]resource`),
  ),
  getComposedConnectionDetails: fn([DICT, STRING], (request, name) =>
    dictAt(request, `observed.resources[${name}]connectionDetails`),
  ),
  getExtraResources: fn(
    [DICT, STRING],
    (request, name) =>
      listAt(request, `requiredResources[${name}].items`) ??
      listAt(request, `extraResources[${name}].items`) ??
      nilList(),
  ),
  getExtraResourcesFromContext: fn(
    [DICT, STRING],
    (request, name) => listAt(request, `context[${EXTRA_RESOURCES_KEY}][${name}].items`) ?? nilList(),
  ),
  getCredentialData: fn([DICT, STRING], credentialData),
};

export const FUNCTIONS: ReadonlyMap<string, Func> = new Map(
  Object.entries({ ...STANDARD, ...SPRIG, ...HELPERS }),
);

const IN_PLACE_OF_HELM = new Map([
  ['required', 'use "if not" and "fail"'],
  ['tpl', 'use "define" and "include"'],
  ['lookup', 'ask for the object with ExtraResources'],
]);

export function findFunction(name: string): Func {
  const found = FUNCTIONS.get(name);
  if (found) return found;
  if (name === 'getHostByName') throw new Unsupported('getHostByName, since a template has no network');
  if (name === 'env' || name === 'expandenv')
    throw new Fault(`function "${name}" is not defined: a template cannot read environment variables`);
  const instead = IN_PLACE_OF_HELM.get(name);
  if (instead) throw new Fault(`function "${name}" is not defined, since it is Helm's own: ${instead}`);
  // A newer release of the real function may have it.
  throw new Fault(
    `function "${name}" is not defined. If a newer release of the function has it, ${USE_THE_PACKAGE}`,
  );
}
