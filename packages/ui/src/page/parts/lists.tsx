import type { ComponentChildren } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';

type Props<Item> = Readonly<{ items: readonly Item[]; children(item: Item): ComponentChildren }>;

/** The first few, and a button for more. */
export function Some<Item>({ items, first, children }: Props<Item> & Readonly<{ first: number }>) {
  const [shown, setShown] = useState(first);
  const rest = items.length - shown;
  return (
    <>
      {items.slice(0, rest > 1 ? shown : undefined).map(children)}
      {rest > 1 && (
        <button type="button" class="more" onClick={() => setShown(shown + 100)}>
          Show more ({rest.toLocaleString('en')})
        </button>
      )}
    </>
  );
}

/** As in pages.css. */
const ROW_HEIGHT = 44;
const SPARE_ROWS = 8;

/** Draws only the rows in sight, and keeps the one at `current` there. */
export function LongList<Item>({ items, current, children }: Props<Item> & Readonly<{ current: number }>) {
  const scroller = useRef<HTMLDivElement>(null);
  const [scrolled, setScrolled] = useState(0);
  useLayoutEffect(() => {
    const element = scroller.current;
    if (!element || current < 0) return;
    const top = current * ROW_HEIGHT;
    element.scrollTop = Math.max(Math.min(element.scrollTop, top), top + ROW_HEIGHT - element.clientHeight);
  }, [current]);
  const count = Math.ceil(Math.max(screen.height, innerHeight) / ROW_HEIGHT) + 2 * SPARE_ROWS;
  const start = Math.max(0, Math.min(scrolled - SPARE_ROWS, items.length - count));
  return (
    <div
      class="long-list"
      ref={scroller}
      onScroll={({ currentTarget }) => setScrolled(Math.floor(currentTarget.scrollTop / ROW_HEIGHT))}
    >
      <div style={{ height: `${items.length * ROW_HEIGHT}px`, paddingTop: `${start * ROW_HEIGHT}px` }}>
        {items.slice(start, start + count).map(children)}
      </div>
    </div>
  );
}
