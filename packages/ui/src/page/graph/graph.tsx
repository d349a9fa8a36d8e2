import { useEffect, useMemo } from 'preact/hooks';
import type { Picture } from '../../documents.ts';
import { useKeys } from '../hooks/use-keys.ts';
import { IconButton } from '../parts/icon.tsx';
import { Arrows } from './arrows.tsx';
import { Card, type Scene } from './card.tsx';
import { fold } from './fold.ts';
import { type Drawing, draw } from './layout.ts';
import { useZoom } from './use-zoom.ts';

const ZOOM_STEP = 1.3;

/** Lays the tree out, and does so again only when its shape changes. */
export function useDrawing(tree: Picture): Drawing {
  const shape = useMemo(() => JSON.stringify(fold(tree)), [tree]);
  return useMemo(() => draw(JSON.parse(shape)), [shape]);
}

/** Ownership is drawn as boxes within boxes, and order as arrows from the top down. */
export function Graph({ drawing, ...scene }: Scene & Readonly<{ drawing: Drawing }>) {
  const { frame, canvas, scaleBy, reveal, fit } = useZoom(drawing);
  const [zoomIn, zoomOut] = [() => scaleBy(ZOOM_STEP), () => scaleBy(1 / ZOOM_STEP)];
  useKeys({ '+': zoomIn, '=': zoomIn, '-': zoomOut, 0: fit });
  const { selected = '' } = scene;
  const place = drawing.placed.find(
    ({ item }) => item.id === selected || (item.type !== 'box' && item.dots.includes(selected)),
  );
  useEffect(() => place && reveal(place), [place, reveal]);
  return (
    <div class="graph">
      <div class="frame" ref={frame}>
        <div class="canvas" ref={canvas}>
          {drawing.placed.map((placed) => (
            <Card key={placed.item.id} placed={placed} scene={scene} />
          ))}
          <Arrows drawing={drawing} selected={selected} />
        </div>
      </div>
      <p class="legend">
        <span class="declared">needs (declared)</span>
        <span class="inferred">needs (inferred)</span>
        <span>
          <i>1</i> wave of a delete
        </span>
      </p>
      <div class="zoom">
        <IconButton icon="minus" label="Zoom out" onClick={zoomOut} />
        <IconButton icon="plus" label="Zoom in" onClick={zoomIn} />
        <IconButton icon="fit" label="Fit" onClick={fit} />
      </div>
    </div>
  );
}
