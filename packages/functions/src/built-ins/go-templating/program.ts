import { createHash } from 'node:crypto';
import { Mutex } from 'async-mutex';
import { Fault } from '../../fault.ts';
import type { Bytes } from '../../go/bytes.ts';
import { OutOfSteps, withinSteps } from '../../go/template/budget.ts';
import type { Output } from '../../go/template/output.ts';
import { type Host, Suspended } from '../../go/template/run.ts';
import { isStackOverflow, TemplateError } from '../../go/template/syntax.ts';
import { compileTemplate, type Template } from '../../go/template/template.ts';
import { fromJson } from '../../go/template/values.ts';
import { YamlFault } from '../../go/template/yaml-events.ts';
import { TEMPLATE_LIMITS } from '../../limits.ts';
import type { FunctionRequest, FunctionResponse } from '../api.ts';
import { dataOf } from './data.ts';
import { readDocuments } from './documents.ts';
import { findFunction } from './functions.ts';
import type { Part, Settings } from './input.ts';
import { respondWith } from './response.ts';

export type Rendered = Readonly<{ text: Bytes; response: FunctionResponse }>;

const SEPARATOR = '\n---\n';
/** Real templates take a few thousand. These many take a few milliseconds. */
const QUICK_STEPS = 200_000;

/** Evaluations that take longer run one at a time, and each is followed by a pause as long as itself. */
const slowLane = new Mutex();

const isOutOfSteps = (error: unknown) => error instanceof TemplateError && error.fault instanceof OutOfSteps;

/** A compiled template, whose faults name the field and the line that they come from. */
export class Program {
  readonly digest: string;
  readonly #source: string;
  readonly #template: Template;
  /** So that the many composites of one template take one place in the slow lane. */
  readonly #turn = new Mutex();

  constructor(
    private readonly parts: readonly Part[],
    { delimiters, missingKey }: Settings,
  ) {
    this.#source = parts.map(({ text }) => text).join(SEPARATOR);
    this.digest = createHash('sha256').update(this.#source).digest('base64');
    try {
      this.#template = compileTemplate(this.#source, {
        name: 'manifests',
        delimiters,
        missingKey,
        findFunction,
      });
    } catch (error) {
      throw this.#located(error);
    }
  }

  /** An evaluation changes nothing outside itself, so it can begin again with more steps, or after a wait. */
  async render(request: FunctionRequest, newHost: () => Host): Promise<Rendered> {
    const evaluate = () => this.#evaluate(request, newHost());
    for (let isQuick = true; ; ) {
      try {
        return isQuick
          ? withinSteps(QUICK_STEPS, evaluate)
          : await this.#turn.runExclusive(() => inSlowLane(evaluate));
      } catch (error) {
        if (error instanceof Suspended) await error.ready;
        else if (isQuick && isOutOfSteps(error)) isQuick = false;
        else throw this.#located(error);
      }
    }
  }

  #evaluate(request: FunctionRequest, host: Host): Rendered {
    const output = this.#template(fromJson(dataOf(request)), host);
    try {
      return { text: output.text, response: respondWith(readDocuments(output.text), request) };
    } catch (error) {
      if (error instanceof YamlFault) throw this.#inOutput(error, output);
      if (isStackOverflow(error)) throw new TemplateError('the output is nested too deeply', 0);
      throw error instanceof Fault ? new TemplateError(error, this.#source.trimEnd().length) : error;
    }
  }

  #inOutput({ fault, line }: YamlFault, output: Output): TemplateError {
    let { at, linesBelow } = output.originOf(line);
    for (; linesBelow > 0; linesBelow--) at = this.#source.indexOf('\n', at) + 1;
    const error = new TemplateError(fault, at);
    error.message = `in line ${line} of the output: ${fault.message}`;
    return error;
  }

  #located(error: unknown): unknown {
    if (!(error instanceof TemplateError)) return error;
    let offset = error.at;
    for (const [index, { field, text }] of this.parts.entries()) {
      if (offset < text.length + SEPARATOR.length || index === this.parts.length - 1) {
        const line = text.slice(0, offset).split('\n').length;
        return new Fault(`line ${line}: ${error.message}`, field, line, error.fault.isUnsupported);
      }
      offset -= text.length + SEPARATOR.length;
    }
    return error;
  }
}

async function inSlowLane<T>(work: () => T): Promise<T> {
  const release = await slowLane.acquire();
  const started = performance.now();
  try {
    return withinSteps(TEMPLATE_LIMITS.steps, work);
  } finally {
    setTimeout(release, performance.now() - started);
  }
}
