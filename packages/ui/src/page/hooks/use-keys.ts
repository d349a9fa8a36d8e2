import { useEffect, useRef } from 'preact/hooks';

/** By `KeyboardEvent.key`. */
export type Keys = Readonly<Record<string, (() => void) | undefined>>;

/** These also work in a search box, so that one can type, move down and open with no mouse. */
const WHILE_TYPING = ['ArrowDown', 'ArrowUp', 'Enter'];

/** Whether the key means something to the element that has the focus. */
function isTaken({ key, target }: KeyboardEvent): boolean {
  if (!(target instanceof Element)) return false;
  if (target.closest('select, dialog')) return true;
  if (target.closest('input')) return !WHILE_TYPING.includes(key);
  return key === 'Enter' && target.closest('a, button, summary') !== null;
}

export function useKeys(keys: Keys): void {
  const latest = useRef(keys);
  latest.current = keys;
  useEffect(() => {
    function onKey(event: KeyboardEvent) {
      const act = latest.current[event.key];
      if (!act || event.ctrlKey || event.metaKey || event.altKey || isTaken(event)) return;
      event.preventDefault();
      // Enter should then go to what the key has chosen, and not to a button that was clicked earlier.
      if (event.target instanceof HTMLElement && event.target.closest('a, button')) event.target.blur();
      act();
    }
    addEventListener('keydown', onKey);
    return () => removeEventListener('keydown', onKey);
  }, []);
}

/** The keys that move through a list. `index` is -1 while nothing is chosen. */
export function listKeys<Item>(items: readonly Item[], index: number, choose: (item: Item) => void): Keys {
  const move = (by: number) => () => {
    const item = items[Math.max(0, Math.min(items.length - 1, index + by))];
    if (item !== undefined) choose(item);
  };
  return { j: move(1), ArrowDown: move(1), k: move(-1), ArrowUp: move(-1) };
}
