import * as z from 'zod';
import {
  ANNOTATION,
  describeRef,
  filterEntries,
  type Manifest,
  sameJson,
  timestamp,
} from '../objects/index.ts';
import { defineKind } from './custom-kind.ts';
import { dateTime, typeRef } from './fields.ts';

const objectRef = typeRef.extend({ name: z.string(), namespace: z.string().optional() });

const failure = z.object({
  composite: objectRef,
  claim: objectRef.optional(),
  reason: z.string(),
  message: z.string(),
  since: dateTime,
  hasLeft: z
    .boolean()
    .optional()
    .describe('It cannot recover: it is gone, paused, pinned or on another revision.'),
});

const rollout = z.object({
  revision: z.string(),
  number: z.int().describe('A revision that a revert brings back has a new number, and a new rollout.'),
  from: z
    .array(z.string())
    .describe(
      'The revisions that were known to work. New composites start on them, and undo returns to them.',
    ),
  phase: z.enum(['Progressing', 'Halted', 'Complete', 'Undone', 'Superseded']),
  stages: z.array(z.string()),
  stage: z.int().describe('Counts from 1. It is 0 before the first stage, and if none was needed.'),
  size: z.int().describe('How many composites have the revision at the end of this stage.'),
  moved: z.int().describe('How many composites have the revision. After an undo, how many are not back yet.'),
  total: z.int(),
  admitted: z.array(z.string()).describe('The composites that may move now, and have not yet.'),
  failures: z.array(failure).describe('The latest of the failures that halt it.'),
  message: z.string().optional().describe('What it waits for.'),
  startedAt: dateTime,
  stageStartedAt: dateTime,
  admittedAt: dateTime,
  judgedSince: dateTime.describe('A fault that began before this is not held against the revision.'),
  skipsFailed: z
    .boolean()
    .optional()
    .describe('This stage may end although none of its composites is healthy.'),
  healthySince: dateTime.optional(),
  endedAt: dateTime.optional(),
});

export type Rollout = z.output<typeof rollout>;
export type RolloutFailure = z.output<typeof failure>;

const newest = (name: string, field: keyof Rollout, type = 'string') => ({
  name,
  type,
  jsonPath: `.spec.rollouts[0].${field}`,
});

// It is all in `spec`, so that a pause cannot cross with the start of a stage, and a backup keeps a halt.
export const COMPOSITION_ROLLOUT = defineKind({
  group: 'leafward.dev',
  version: 'v1alpha1',
  kind: 'CompositionRollout',
  plural: 'compositionrollouts',
  scope: 'Cluster',
  categories: ['leafward'],
  columns: [
    newest('REVISION', 'number', 'integer'),
    newest('PHASE', 'phase'),
    newest('MOVED', 'moved', 'integer'),
    newest('TOTAL', 'total', 'integer'),
    { name: 'PAUSED', type: 'boolean', jsonPath: '.spec.paused' },
  ],
  schema: z
    .object({
      spec: z.object({
        paused: z.boolean().optional(),
        rollouts: z.array(rollout).describe('The latest first.'),
      }),
    })
    .describe(
      'The rollouts of the Composition that has the same name. Leafward makes it, and `leafward rollout` steers it.',
    ),
});

export type Rollouts = z.output<typeof COMPOSITION_ROLLOUT.options.schema>['spec'];

export const rolloutsIn = (record: Manifest | undefined): Rollouts =>
  record ? COMPOSITION_ROLLOUT.parse(record).spec : { rollouts: [] };

export const rolloutRecord = (name: string, spec: Rollouts): Manifest => ({
  apiVersion: COMPOSITION_ROLLOUT.apiVersion,
  kind: COMPOSITION_ROLLOUT.kind,
  metadata: { name },
  spec,
});

/** A rollout before its first stage. */
export function newRollout(revision: string, number: number, now: number): Rollout {
  const time = timestamp(new Date(now));
  const times = { startedAt: time, stageStartedAt: time, admittedAt: time, judgedSince: time };
  const progress = { stages: [], stage: 0, size: 0, moved: 0, total: 0, admitted: [], failures: [] };
  return { revision, number, from: [], phase: 'Progressing', ...progress, ...times };
}

export const isUnderWay = ({ phase }: Pick<RolloutState, 'phase'>): boolean =>
  phase === 'Progressing' || phase === 'Paused' || phase === 'Halted';

/** A rollout as the commands, the metrics and the web view show it. */
export type RolloutState = Readonly<
  Pick<Rollout, 'revision' | 'number' | 'from' | 'stages' | 'stage' | 'moved' | 'total' | 'failures'> &
    Pick<Rollout, 'startedAt' | 'endedAt'> & {
      composition: string;
      phase: Rollout['phase'] | 'Paused';
      /** One line for a person, without the Composition's name. */
      summary: string;
    }
>;

export const describeFailure = ({ claim, composite, message }: RolloutFailure): string =>
  `${describeRef(claim ?? composite)}: ${message}`;

function summaryOf(phase: RolloutState['phase'], rollout: Rollout): string {
  const { number, stage, stages, moved, total, failures, message, from } = rollout;
  const where = stage > 0 ? `at stage ${stage} of ${stages.length}` : 'before its first stage';
  const progress = `${where}, on ${moved} of ${total} composites`;
  const cause = failures[0] ? describeFailure(failures[0]) : message;
  const and = cause ? `: ${cause}` : '';
  switch (phase) {
    case 'Progressing':
      return `revision ${number} is ${progress}${and}`;
    case 'Paused':
      return `revision ${number} is paused ${progress}`;
    case 'Halted':
      return `revision ${number} is halted ${progress}${and}`;
    case 'Complete':
      return `revision ${number} is rolled out`;
    case 'Superseded':
      return `revision ${number} was superseded ${progress}`;
    case 'Undone':
      return `revision ${number} is undone, and composites ${moved > 0 ? 'are returning to' : 'stay on'} ${from.join(' or ')} until the Composition changes`;
  }
}

export function rolloutStateOf(composition: string, rollout: Rollout, paused = false): RolloutState {
  const { revision, number, from, stages, stage, moved, total, failures, startedAt, endedAt } = rollout;
  const phase = paused && rollout.phase === 'Progressing' ? 'Paused' : rollout.phase;
  const summary = summaryOf(phase, rollout);
  const progress = { stages, stage, moved, total, failures, startedAt, endedAt };
  return { composition, revision, number, from, phase, summary, ...progress };
}

/** Every rollout that a CompositionRollout remembers, the latest first. */
export function rolloutStatesOf(record: Manifest): RolloutState[] {
  const { rollouts, paused } = rolloutsIn(record);
  return rollouts.map((rollout) => rolloutStateOf(record.metadata.name, rollout, paused));
}

/** The rollout that speaks for the Composition. With revision selectors, several can be under way. */
export const leadingRollout = <State extends Pick<RolloutState, 'phase'>>(
  states: readonly State[],
): State | undefined =>
  states.find(({ phase }) => phase === 'Halted') ?? states.find(isUnderWay) ?? states[0];

export const currentRolloutOf = (record: Manifest): RolloutState | undefined =>
  leadingRollout(rolloutStatesOf(record));

/** A Composition has no status, so these say how its rollout stands. They are no part of its content. */
export const ROLLOUT_REPORT: readonly string[] = [
  ANNOTATION.rolloutPhase,
  ANNOTATION.rolloutMessage,
  ANNOTATION.rolloutGeneration,
];

const withoutReport = ({ metadata, ...rest }: Manifest) => ({
  ...rest,
  metadata: {
    ...metadata,
    resourceVersion: undefined,
    annotations: filterEntries(metadata.annotations, (key) => !ROLLOUT_REPORT.includes(key)),
  },
});

/** Whether a Composition has changed in nothing but that report. */
export const isOnlyReported = (after: Manifest, before: Manifest | undefined): boolean =>
  before !== undefined && sameJson(withoutReport(after), withoutReport(before));
