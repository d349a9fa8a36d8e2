import { InvalidArgumentError } from '@commander-js/extra-typings';
import parseDuration from 'parse-duration';

/** A flag's value, in milliseconds. */
export function durationArgument(text: string): number {
  const ms = /^(\d+(ms|s|m|h|d))+$/.test(text) ? parseDuration(text) : null;
  if (!ms) throw new InvalidArgumentError('Write it as 90s, 10m, 12h or 7d.');
  return ms;
}
