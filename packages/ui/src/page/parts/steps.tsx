import { useEffect, useRef } from 'preact/hooks';
import type { Tone } from '../words.ts';
import { Icon } from './icon.tsx';

/** Only the step that is under way has a tone. */
export type Step = Readonly<{ title: string; detail: string; isDone: boolean; tone?: Tone }>;

/** The waves of a teardown, or the stages of a rollout. */
export function Steps({ steps }: Readonly<{ steps: readonly Step[] }>) {
  const list = useRef<HTMLOListElement>(null);
  const current = steps.findIndex(({ tone }) => tone);
  useEffect(() => {
    const step = list.current?.children[current];
    if (step instanceof HTMLElement) list.current?.scrollTo({ left: step.offsetLeft - step.offsetWidth });
  }, [current]);
  return (
    <ol class="steps" ref={list}>
      {steps.map(({ title, detail, isDone, tone }) => (
        <li key={title} data-tone={isDone ? 'good' : (tone ?? 'plain')} aria-current={tone && 'step'}>
          <b>
            {title} {isDone && <Icon name="check" />}
          </b>
          <p>{detail}</p>
        </li>
      ))}
    </ol>
  );
}
