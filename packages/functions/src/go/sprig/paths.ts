import { posix } from 'node:path';
import { Fault } from '../../fault.ts';
import type { Bytes } from '../bytes.ts';
import { spend } from '../template/budget.ts';
import { DICT, fn, type Library, STRING } from '../template/signature.ts';
import { type Dict, dictOf, type Value } from '../template/values.ts';
import { formatUrl, hostnameOf, normalUserinfo, parseUrl } from '../url.ts';

// These only work on text. None of them looks at a file or an address.

const onText = (change: (text: Bytes) => Value) =>
  fn([STRING], (text) => {
    spend(10 + text.length);
    return change(text);
  });

const clean = (path: Bytes) => posix.normalize(path).replace(/(?<=.)\/$/s, '');

const base = onText((path) => posix.basename(path) || (path ? '/' : '.'));
const dir = onText((path) => clean(path.slice(0, path.lastIndexOf('/') + 1)));
const ext = onText((path) => /\.[^./]*$/.exec(path)?.[0] ?? '');
const isAbs = onText((path) => path.startsWith('/'));

function urlParse(text: Bytes): Dict {
  const parts = parseUrl(text);
  if (!parts) throw new Fault('the text is not a valid URL');
  return dictOf(Object.entries({ ...parts, hostname: hostnameOf(parts.host) }));
}

function urlJoin({ entries }: Dict): Bytes {
  const part = (name: string) => {
    const text = entries.has(name) ? STRING.take(entries.get(name)) : '';
    spend(5 + text.length);
    return text;
  };
  const userinfo = normalUserinfo(part('userinfo'));
  if (userinfo === undefined) throw new Fault('the userinfo has a character that must be escaped');
  return formatUrl({
    ...{ scheme: part('scheme'), userinfo, host: part('host'), path: part('path') },
    ...{ query: part('query'), opaque: part('opaque'), fragment: part('fragment') },
  });
}

export const PATHS: Library = {
  ...{ base, dir, ext, isAbs, clean: onText(clean) },
  ...{ osBase: base, osDir: dir, osExt: ext, osIsAbs: isAbs, osClean: onText(clean) },
  urlParse: onText(urlParse),
  urlJoin: fn([DICT], urlJoin),
};
