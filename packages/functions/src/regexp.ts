import { messageOf } from '@leafward/model';
import { RE2JS } from 're2js';
import { Fault } from './fault.ts';

/** The first match and its groups, or undefined. */
export type Search = (text: string) => readonly string[] | undefined;

/** RE2, as in Go: the same syntax, and time linear in the text, which a claim's author chooses. */
export function compileRegexp(pattern: string): Search {
  let compiled: RE2JS;
  try {
    compiled = RE2JS.compile(pattern);
  } catch (error) {
    throw new Fault(messageOf(error));
  }
  return (text) => {
    const matcher = compiled.matcher(text);
    if (!matcher.find()) return undefined;
    return Array.from({ length: matcher.groupCount() + 1 }, (_, group) => matcher.group(group) ?? '');
  };
}
