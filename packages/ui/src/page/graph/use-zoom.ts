import { select } from 'd3-selection';
import { type D3ZoomEvent, zoom, zoomIdentity, zoomTransform } from 'd3-zoom';
import { useLayoutEffect, useMemo, useRef } from 'preact/hooks';
import type { Rect, Size } from './layout.ts';

const MARGIN = { x: 20, top: 20, bottom: 56 };
/** A graph opens no smaller than this, even if it must then be dragged, and no larger. */
const LEGIBLE = { min: 0.6, max: 1.15 };
const SMALLEST = 0.02;

/** Lets a drawing be dragged and zoomed. It follows the size of its frame until the user moves it, and again once fitted. */
export function useZoom({ width, height }: Size) {
  const frame = useRef<HTMLDivElement>(null);
  const canvas = useRef<HTMLDivElement>(null);
  const wasMoved = useRef(false);
  const leastScale = useRef(LEGIBLE.min);

  const controls = useMemo(() => {
    const behaviour = zoom<HTMLDivElement, unknown>()
      .scaleExtent([SMALLEST, 2])
      .clickDistance(4)
      .on('zoom', ({ transform: { x, y, k }, sourceEvent }: D3ZoomEvent<HTMLDivElement, unknown>) => {
        if (sourceEvent) wasMoved.current = true;
        // Not through a render, which would visit every card for each frame.
        canvas.current?.style.setProperty('transform', `translate(${x}px, ${y}px) scale(${k})`);
      });
    return {
      behaviour,
      scaleBy(factor: number) {
        wasMoved.current = true;
        if (frame.current) behaviour.scaleBy(select(frame.current), factor);
      },
      /** Pans to a place, unless its top is in sight already. */
      reveal({ x, y, width }: Rect) {
        if (!frame.current) return;
        const [left, top] = zoomTransform(frame.current).apply([x + width / 2, y]);
        const { clientWidth, clientHeight } = frame.current;
        if (left < 0 || left > clientWidth || top < 0 || top > clientHeight - MARGIN.bottom)
          behaviour.translateTo(select(frame.current), x + width / 2, y);
      },
    };
  }, []);

  const fit = useMemo(
    () => (least: number) => {
      if (!frame.current) return;
      const { clientWidth, clientHeight } = frame.current;
      const room = { width: clientWidth - 2 * MARGIN.x, height: clientHeight - MARGIN.top - MARGIN.bottom };
      const scale = Math.max(Math.min(room.width / width, room.height / height, LEGIBLE.max), least);
      const [x, y] = [(room.width - width * scale) / 2, Math.max((room.height - height * scale) / 2, 0)];
      const transform = zoomIdentity.translate(MARGIN.x + x, MARGIN.top + y).scale(scale);
      controls.behaviour.transform(select(frame.current), transform);
    },
    [controls, width, height],
  );

  useLayoutEffect(() => {
    if (!frame.current) return;
    select(frame.current).call(controls.behaviour).on('dblclick.zoom', null);
    const refit = () => wasMoved.current || fit(leastScale.current);
    refit();
    const observer = new ResizeObserver(refit);
    observer.observe(frame.current);
    return () => observer.disconnect();
  }, [controls, fit]);

  function fitAll() {
    wasMoved.current = false;
    leastScale.current = SMALLEST;
    fit(SMALLEST);
  }

  return { frame, canvas, scaleBy: controls.scaleBy, reveal: controls.reveal, fit: fitAll };
}
