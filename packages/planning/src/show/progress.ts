const WIDTH = 30;
/** Fewer are planned before anyone could read a bar. */
const LARGE_FLEET = 50;
const CLEAR_LINE = '\r\x1b[K';

type Terminal = Readonly<{ isTTY?: boolean; write(text: string): unknown }>;

/** One line that counts the composites of a large fleet. Anything but a terminal gets nothing. */
export function progressBar(terminal: Terminal) {
  let shown: number | undefined;
  return {
    show(done: number, total: number): void {
      const percent = Math.floor((100 * done) / total);
      if (!terminal.isTTY || total < LARGE_FLEET || percent === shown) return;
      shown = percent;
      const bar = '█'.repeat((WIDTH * done) / total).padEnd(WIDTH, '░');
      terminal.write(`${CLEAR_LINE}${bar} ${done} of ${total} composites`);
    },
    clear(): void {
      if (shown !== undefined) terminal.write(CLEAR_LINE);
    },
  };
}
