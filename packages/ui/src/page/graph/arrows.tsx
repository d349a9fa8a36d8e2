import type { Point } from '@dagrejs/dagre';
import type { Drawing } from './layout.ts';

/** Through the points, leaving and entering each of them straight down. */
function pathThrough(points: readonly Point[]): string {
  return points
    .map(({ x, y }, i) => {
      const last = points[i - 1];
      if (!last) return `M${x} ${y}`;
      const middle = (last.y + y) / 2;
      return `C${last.x} ${middle} ${x} ${middle} ${x} ${y}`;
    })
    .join('');
}

export const Arrows = ({ drawing, selected }: Readonly<{ drawing: Drawing; selected?: string }>) => (
  <svg class="arrows" width={drawing.width} height={drawing.height} aria-hidden="true">
    <marker
      id="head"
      viewBox="0 0 8 8"
      refX="7"
      refY="4"
      markerWidth="8"
      markerHeight="8"
      markerUnits="userSpaceOnUse"
      orient="auto"
    >
      <path d="M0 0 8 4 0 8Z" />
    </marker>
    {drawing.routes.map(({ arrow: { from, to, edges }, points }) => (
      <path
        key={`${from} ${to}`}
        class="arrow"
        d={pathThrough(points)}
        marker-end="url(#head)"
        data-inferred={edges.every(({ inferred }) => inferred) || undefined}
        data-lit={
          [{ from, to }, ...edges].some((ends) => ends.from === selected || ends.to === selected) || undefined
        }
      />
    ))}
  </svg>
);
