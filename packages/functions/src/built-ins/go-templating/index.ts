import { annotationOf } from '@leafward/model';
import QuickLRU from 'quick-lru';
import { Fault } from '../../fault.ts';
import { toUtf8 } from '../../go/bytes.ts';
import { MILLISECOND, parseDuration } from '../../go/duration.ts';
import type { BuiltIn } from '../../pipeline/step.ts';
import type { FunctionRequest } from '../api.ts';
import { readSettings, type Settings, templateInEnvironment } from './input.ts';
import { Program } from './program.ts';
import { renderSteadily } from './steady.ts';

const TTL_ANNOTATION = 'gotemplating.fn.crossplane.io/ttl';
const DEFAULT_TTL_MS = 60_000;
const TTL_RANGE_MS = [1000, 86_400_000] as const;

export const goTemplating: BuiltIn = (input) => {
  const settings = readSettings(input);
  const { source } = settings;
  if ('parts' in source) {
    const program = new Program(source.parts, settings);
    return (request) => renderSteadily(program, request, ttlOf(request, settings));
  }
  const programs = new QuickLRU<string, Program>({ maxSize: 32 });
  return async (request) => {
    const text = templateInEnvironment(request.context, source.environmentKey);
    try {
      const program = programs.get(text) ?? new Program([{ field: '', text }], settings);
      programs.set(text, program);
      return await renderSteadily(program, request, ttlOf(request, settings));
    } catch (error) {
      // The line is one of the environment's string, and not of the Composition.
      if (!(error instanceof Fault)) throw error;
      const reason = `the environment's "${source.environmentKey}", ${error.reason}`;
      throw new Fault(reason, 'environment.key', undefined, error.isUnsupported);
    }
  };
};

function ttlOf({ observed }: FunctionRequest, { ttl }: Settings): number {
  const duration = parseDuration(
    toUtf8(annotationOf(observed.composite.resource, TTL_ANNOTATION) ?? ttl ?? ''),
  );
  if (!duration || duration < 0n) return DEFAULT_TTL_MS;
  return Math.min(Math.max(Number(duration / MILLISECOND), TTL_RANGE_MS[0]), TTL_RANGE_MS[1]);
}
