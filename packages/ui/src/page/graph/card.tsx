import type { Part } from '../../documents.ts';
import { go, linkToObject, setParams } from '../hooks/use-route.ts';
import { titleOf } from '../object/selection.tsx';
import type { Turn } from '../object/stages.ts';
import { Icon } from '../parts/icon.tsx';
import { labelOf, nameOf, TONES, tally, type Word } from '../words.ts';
import type { Placed } from './layout.ts';

/** How the objects of a graph stand, and what the user is looking at. */
export type Scene = Readonly<{
  parts: ReadonlyMap<string, Part>;
  turns: ReadonlyMap<string, Turn>;
  selected?: string;
  /** The keys that match the search, if there is one. */
  found?: ReadonlySet<string>;
  /** Whether to show what a delete would do to each object, in the place of its state. */
  showsOutcomes: boolean;
}>;

const wordOf = ({ turns, showsOutcomes }: Scene, { key, state, withheld }: Part): Word =>
  (showsOutcomes && turns.get(key)?.outcome) || (withheld ? 'Withheld' : state);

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
  const counts = tally(subjects.map((part) => wordOf(scene, part)));
  const [word = 'Gone', count = 0] = counts[0] ?? [];
  const { title, kind } = captionOf(own, dots);
  const waves = wavesOf(scene, subjects);
  const isFound = !found || [...subjects, ...dots].some(({ key }) => found.has(key));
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
          <em>
            {own ? labelOf(word) : `${count === dots.length ? 'all' : count} ${labelOf(word).toLowerCase()}`}
          </em>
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
              title={`${titleOf(part)}: ${labelOf(wordOf(scene, part))}`}
              data-tone={TONES[wordOf(scene, part)]}
              data-dim={(found && !found.has(part.key)) || undefined}
              aria-current={part.key === selected || undefined}
              onClick={() => setParams({ select: part.key })}
            />
          ))}
        </div>
      )}
    </div>
  );
}
