import { generateCalls } from './calls.js';
import { generateYaml } from './documents.js';
import { generatePrograms } from './programs.js';

/** Cases by group, about `count` in each. The calls are `count / 50` of every function. */
export const generateCases = (count, seed) => ({
  calls: generateCalls(Math.ceil(count / 50), seed),
  programs: generatePrograms(count, seed),
  ...generateYaml(count, seed),
});
