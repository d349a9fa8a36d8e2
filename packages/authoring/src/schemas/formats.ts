import { isIP } from 'node:net';
import { compileRegexp } from '@leafward/functions/regexp';
import { once } from '@leafward/model';

type Test = (text: string) => boolean;

const searches = new Map<string, ReturnType<typeof compileRegexp>>();

/** With RE2, as in the API server. */
export const matchesPattern = (pattern: string, text: string): boolean =>
  once(searches, pattern, () => compileRegexp(pattern))(text) !== undefined;

const matching =
  (pattern: RegExp, maxLength = Infinity): Test =>
  (text) =>
    text.length <= maxLength && pattern.test(text);

export const isAddress: Test = (text) => isIP(text) !== 0 && !text.includes('%');

/** An absolute URI or path, in its parts as written. `URL` would drop a default port and add a slash. */
export function parseUri(text: string) {
  const parts = /^(?:([a-z][a-z\d+.-]*):(?:\/\/(?:[^/?#]*@)?([^/?#]*))?|(?=\/))([^?#]*)(?:\?([^#]*))?/i.exec(
    text,
  );
  const [, scheme = '', host = '', path = '', query = ''] = parts ?? [];
  const isValid =
    parts &&
    /^(\[.*\]|[^\s:]*)(:\d*)?$/.test(host) &&
    !/%(?![\da-f]{2})/i.test(path) &&
    !/\p{Cc}/u.test(text);
  return isValid ? { text, scheme: scheme.toLowerCase(), host, path, query } : undefined;
}

const isDate: Test = (text) =>
  /^\d{4}-\d\d-\d\d$/.test(text) && new Date(text).getUTCDate() === Number(text.slice(8));

const isDateTime: Test = (text) =>
  isDate(text.slice(0, 10)) &&
  /^t([01]\d|2[0-3]):[0-5]\d:[0-5]\d(.\d+)?(z|[+-]\d\d:\d\d)$/i.test(text.slice(10));

const withoutLeadingZeros = (text: string) => text.replace(/\b0+(?=\d)/g, '');

function isNetwork(text: string): boolean {
  const [, address = '', length] = /^(.*)\/(\d+)$/.exec(withoutLeadingZeros(text)) ?? [];
  return isAddress(address) && Number(length) <= (address.includes(':') ? 128 : 32);
}

const uuid = (version = '[\\da-f]', variant = '[\\da-f]') =>
  matching(
    new RegExp(`^[\\da-f]{8}-?[\\da-f]{4}-?${version}[\\da-f]{3}-?${variant}[\\da-f]{3}-?[\\da-f]{12}$`, 'i'),
  );

const isBase64: Test = (text) => text.length % 4 === 0 && /^[A-Za-z\d+/]+={0,2}$/.test(text);
const isLabel = matching(/^[a-z\d]([-a-z\d]*[a-z\d])?$/, 63);
const isSubdomain = matching(/^[a-z\d]([-a-z\d]*[a-z\d])?(\.[a-z\d]([-a-z\d]*[a-z\d])?)*$/, 253);
const isServiceName: Test = (text) => isLabel(text) && /^\D/.test(text);
export const isLabelValue = matching(/^([a-z\d]([-\w.]*[a-z\d])?)?$/i, 63);

export function isQualifiedName(text: string): boolean {
  const [, prefix, name] = /^(?:(.*)\/)?(.+)$/s.exec(text) ?? [];
  return !!name && isLabelValue(name) && (prefix === undefined || isSubdomain(prefix));
}

/** The values of `format` that are checked. As in the API server, hyphens in the name make no difference. */
const FORMATS = new Map<string, Test>([
  ['byte', isBase64],
  ['cidr', isNetwork],
  ['date', isDate],
  ['datetime', isDateTime],
  [
    'duration',
    matching(
      /^[-+]?0$|\d\s*(ns|[uµ]s|ms|[smhdw]|hr|wk|(nano|micro|milli|sec|min|hour|day|week)[a-z]*)(?![a-z])/i,
    ),
  ],
  ['email', matching(/^([^<>@]*<)?[^\s<>@]+@[^\s<>@]+>?$/, 1024)],
  ['hexcolor', matching(/^#?([\da-f]{3}){1,2}$/i)],
  [
    'hostname',
    matching(/^[\p{L}\d]([-\p{L}\d]{0,61}[\p{L}\d])?(\.[\p{L}\d]([-\p{L}\d]{0,61}[\p{L}\d])?)*$/u, 255),
  ],
  ['ipv4', (text) => text.includes('.') && isAddress(withoutLeadingZeros(text))],
  ['ipv6', (text) => text.includes(':') && isAddress(text)],
  [
    'mac',
    matching(
      /^[\da-f]{2}([:-])[\da-f]{2}(\1[\da-f]{2}){4}((\1[\da-f]{2}){2})?$|^[\da-f]{4}(\.[\da-f]{4}){2,3}$/i,
    ),
  ],
  ['uri', (text) => !!parseUri(text)],
  ['uuid', uuid()],
  ['uuid3', uuid('3')],
  ['uuid4', uuid('4', '[89ab]')],
  ['uuid5', uuid('5', '[89ab]')],
]);

export const hasFormat = (format: string, text: string): boolean =>
  FORMATS.get(format.replaceAll('-', ''))?.(text) ?? true;

const asPrefix =
  (test: Test): Test =>
  (text) =>
    test(text.replace(/(?<=.)-$/, 'a'));

/** What `format.…()` gives in a rule. */
export const NAME_FORMATS: ReadonlyMap<string, Test> = new Map([
  ['dns1123Label', isLabel],
  ['dns1123Subdomain', isSubdomain],
  ['dns1035Label', isServiceName],
  ['dns1123LabelPrefix', asPrefix(isLabel)],
  ['dns1123SubdomainPrefix', asPrefix(isSubdomain)],
  ['dns1035LabelPrefix', asPrefix(isServiceName)],
  ['qualifiedName', isQualifiedName],
  ['labelValue', isLabelValue],
  ...['uri', 'uuid', 'byte', 'date', 'datetime'].map((name): [string, Test] => [
    name,
    (text) => hasFormat(name, text),
  ]),
]);
