import { ANNOTATION, annotationList, annotationOf, type Manifest } from '../objects/index.ts';

const ALL = '100%';
const MAX_STAGES = 20;
const STAGE = /^([1-9]\d{0,8}|([1-9]\d?|100)%)$/;

const isShare = (stage: string) => stage.endsWith('%');
const amountOf = (stage: string) => Number.parseInt(stage, 10);

/** What is wrong with a value of `leafward.dev/rollout`. */
export function stagesProblem(text: string): string | undefined {
  const stages = text.split(',').map((stage) => stage.trim());
  if (stages.length > MAX_STAGES) return `expected at most ${MAX_STAGES} stages`;
  if (!stages.every((stage) => STAGE.test(stage)))
    return 'expected counts of composites, or shares from 1% to 100%, such as "1,10%,100%"';
  const shrinks = (stage: string, i: number) =>
    stages
      .slice(0, i)
      .some((it) => it === ALL || (isShare(it) === isShare(stage) && amountOf(it) >= amountOf(stage)));
  const wrong = stages.find(shrinks);
  return wrong && `each stage includes those before it, so ${wrong} must be larger than they are`;
}

export const isStaged = (composition: Manifest): boolean =>
  annotationOf(composition, ANNOTATION.rollout) !== undefined;

/** The stages of a Composition or a revision. The last always takes every composite. */
export function stagesOf(composition: Manifest): string[] {
  const stages = annotationList(composition, ANNOTATION.rollout).slice(0, MAX_STAGES);
  return stages.at(-1) === ALL ? stages : [...stages, ALL];
}

/** How many of `total` composites have the revision at the end of the stage. */
export const stageSize = (stage: string, total: number): number =>
  Math.min(total, isShare(stage) ? Math.ceil((total * amountOf(stage)) / 100) : amountOf(stage));
