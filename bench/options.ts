import { InvalidArgumentError, Option } from 'commander';

export const countOption = (name: string, description: string, fallback: number, least = 1) =>
  new Option(`--${name} <number>`, description).default(fallback).argParser((text) => {
    if (/^\d+$/.test(text) && Number(text) >= least) return Number(text);
    throw new InvalidArgumentError(`Give a whole number, from ${least} up.`);
  });

export const listOption = (name: string, known: readonly string[], fallback = known) =>
  new Option(`--${name} <list>`, `some of ${known}`).default(fallback, fallback.join()).argParser((text) => {
    if (text.split(',').every((item) => known.includes(item))) return text.split(',');
    throw new InvalidArgumentError(`Give some of ${known}.`);
  });
