import type { Part } from '../../documents.ts';
import { go, linkToObject, setParams } from '../hooks/use-route.ts';
import type { Turn } from '../object/stages.ts';
import { Icon } from '../parts/icon.tsx';
import { labelOf, nameOf, TONES, tally, titleOf, type Word } from '../words.ts';
import { standsFor } from './fold.ts';
import type { Placed } from './layout.ts';

/** How the objects of a graph stand, and what the user is looking at. */
export type Scene = Readonly<{
  parts: ReadonlyMap<string, Part>;
  turns: ReadonlyMap<string, Turn>;
  /** The keys of what waits for a person. */
  culprits: ReadonlySet<string>;
  selected?: string;
  /** The keys that match the search, if there is one. */
  found?: ReadonlySet<string>;
  /** Whether to show what a delete would do to each object, in the place of its state. */
  showsOutcomes: boolean;
}>;

function wordOf({ turns, culprits, showsOutcomes }: Scene, { key, state, withheld }: Part): Word {
  const outcome = showsOutcomes && turns.get(key)?.outcome;
  if (outcome) return outcome;
  if (withheld) return 'Withheld';
  return state === 'Deleting' && culprits.has(key) ? 'Stuck' : state;
}

const countedAs = (word: Word, count: number, of: number) =>
  `${count === of ? 'all' : count} ${word === 'Exists' && count > 1 ? 'exist' : labelOf(word).toLowerCase()}`;

function wavesOf({ turns }: Scene, parts: readonly Part[]): string | undefined {
  const waves = parts.flatMap(({ key }) => turns.get(key)?.wave ?? []);
  const [first, last] = [Math.min(...waves), Math.max(...waves)];
  return waves.length === 0 ? undefined : first === last ? String(first) : `${first}–${last}`;
}

function captionOf(own: Part | undefined, dots: readonly Part[]) {
  if (own) return { title: titleOf(own), kind: own.object.kind };
  const kinds = [...new Set(dots.map(({ object }) => object.kind))];
  return { title: `${dots.length} × ${kinds.length === 1 ? kinds[0] : `${kinds.length} kinds`}`, kind: '' };
}

/** One object, a stack of them, or the frame of an owner. */
export function Card({
  placed: { item, x, y, width, height },
  scene,
}: Readonly<{ placed: Placed; scene: Scene }>) {
  const { parts, selected, found } = scene;
  const own = parts.get(item.id);
  const dots = item.type === 'box' ? [] : item.dots.flatMap((key) => parts.get(key) ?? []);
  const subjects = own ? [own] : dots;
  const gravestIn = (part: Part) =>
    tally((part === own ? [part] : standsFor(item, part)).map((it) => wordOf(scene, it)))[0]?.[0] ??
    part.state;
  const holds = (dot: Part, isWanted: (key: string) => boolean) =>
    standsFor(item, dot).some(({ key }) => isWanted(key));
  const isDim = (dot: Part) => found !== undefined && !holds(dot, (key) => found.has(key));
  const counts = tally(subjects.map(gravestIn));
  const [word = 'Gone', count = 0] = counts[0] ?? [];
  const { title, kind } = captionOf(own, dots);
  const waves = wavesOf(scene, subjects);
  const isFound = !found || found.has(item.id) || !dots.every(isDim);
  return (
    <div
      class="node"
      data-type={item.type}
      style={{ left: `${x}px`, top: `${y}px`, width: `${width}px`, height: `${height}px` }}
      data-tone={TONES[word]}
      data-word={word}
      data-dim={!isFound || undefined}
      aria-current={item.id === selected || undefined}
    >
      <button
        type="button"
        title={own && [nameOf(own.object), own.message].filter(Boolean).join('\n')}
        onClick={() => setParams({ select: item.id === selected ? undefined : item.id })}
        onDblClick={() => own && go(linkToObject(own.object))}
      >
        <b>{title}</b>
        {own && own.holds.length > 0 && <Icon name="lock" />}
        {waves && <i title={`A delete reaches it in wave ${waves}`}>{waves}</i>}
        <small>
          <em>{own ? labelOf(word) : countedAs(word, count, dots.length)}</em>
          <span>{kind}</span>
        </small>
      </button>
      {dots.length > 0 && (
        <div class="dots">
          {dots.map((part) => (
            <button
              key={part.key}
              type="button"
              tabIndex={-1}
              title={`${titleOf(part)}: ${labelOf(gravestIn(part))}`}
              data-tone={TONES[gravestIn(part)]}
              data-dim={isDim(part) || undefined}
              aria-current={holds(part, (key) => key === selected) || undefined}
              onClick={() => setParams({ select: part.key })}
            />
          ))}
        </div>
      )}
    </div>
  );
}
