import { type EdgeLabel, Graph, type GraphLabel, layout, type NodeLabel, type Point } from '@dagrejs/dagre';
import type { Arrow, Item } from './fold.ts';

export type Size = Readonly<{ width: number; height: number }>;
export type Rect = Point & Size;
export type Placed = Rect & Readonly<{ item: Item }>;
export type Route = Readonly<{ arrow: Arrow; points: readonly Point[] }>;
/** Boxes come before what is in them. */
export type Drawing = Size & Readonly<{ placed: readonly Placed[]; routes: readonly Route[] }>;

// graph.css draws to these measures.
const CARD = { width: 212, height: 56 };
const DOT = 11;
const CARD_PADDING = 12;
const BOX = { header: 52, padding: 16, minWidth: 340 };
const GAP = { across: 20, down: 40 };
/** The shape that parts with no arrows between them are packed to. */
const ASPECT = 1.5;

function sizeOfCard(dots: number): Size {
  if (dots === 0) return CARD;
  const columns = Math.max(Math.floor((CARD.width - 2 * CARD_PADDING) / DOT), Math.ceil(Math.sqrt(dots * 9)));
  return {
    width: Math.max(CARD.width, columns * DOT + 2 * CARD_PADDING + 2),
    height: CARD.height + Math.ceil(dots / columns) * DOT + 6,
  };
}

function moved({ placed, routes, ...size }: Drawing, dx: number, dy: number): Drawing {
  const move = <Place extends Point>(place: Place): Place => ({ ...place, x: place.x + dx, y: place.y + dy });
  return {
    ...size,
    placed: placed.map(move),
    routes: routes.map(({ arrow, points }) => ({ arrow, points: points.map(move) })),
  };
}

const joined = (parts: readonly Drawing[], size: Size): Drawing => ({
  ...size,
  placed: parts.flatMap(({ placed }) => placed),
  routes: parts.flatMap(({ routes }) => routes),
});

/** Where an arrow meets the top or the bottom of a node. Dagre would also let it meet a side. */
function portOf({ x = 0, y = 0, width, height }: NodeLabel, toward: Point): Point {
  const reach = width / 2 - 2 * CARD_PADDING;
  const shift = Math.max(-reach, Math.min(reach, (toward.x - x) / 4));
  return { x: x + shift, y: y + (Math.sign(toward.y - y) * height) / 2 };
}

/** Dependents above what they need, so that a teardown runs from the top down. */
function inOrder(items: readonly Item[], arrows: readonly Arrow[]): Drawing {
  const graph = new Graph<GraphLabel, NodeLabel, EdgeLabel>();
  graph.setGraph({ nodesep: GAP.across, ranksep: GAP.down, edgesep: 12 });
  const drawings = new Map(items.map((item) => [item.id, draw(item)]));
  for (const [id, { width, height }] of drawings) graph.setNode(id, { width, height });
  for (const { from, to } of arrows) graph.setEdge(from, to, {});
  layout(graph);
  const parts = [...drawings].map(([id, drawing]) => {
    const { x = 0, y = 0 } = graph.node(id);
    return moved(drawing, x - drawing.width / 2, y - drawing.height / 2);
  });
  const { width = 0, height = 0 } = graph.graph();
  const routes = arrows.map((arrow) => {
    const bends = graph.edge(arrow.from, arrow.to).points?.slice(1, -1) ?? [];
    const [first, last] = [bends[0], bends.at(-1)];
    if (!first || !last) return { arrow, points: [] };
    const ends = [portOf(graph.node(arrow.from), first), portOf(graph.node(arrow.to), last)];
    // One bend lies between two neighbouring rows, where there is nothing to steer around.
    return { arrow, points: bends.length === 1 ? ends : ends.toSpliced(1, 0, ...bends) };
  });
  return joined([...parts, { width, height, placed: [], routes }], { width, height });
}

/** In rows, each of which is filled with columns. A layered layout would put all of these in one long line. */
function packed(parts: readonly Drawing[]): Drawing {
  const gap = GAP.across;
  const area = parts.reduce((sum, { width, height }) => sum + (width + gap) * (height + gap), 0);
  const limit = Math.max(Math.sqrt(area * ASPECT), ...parts.map(({ width }) => width));
  let row = { y: 0, height: 0 };
  let column = { x: 0, width: 0, filled: 0 };
  let width = 0;
  const placed = parts
    .toSorted((a, b) => b.height - a.height)
    .map((part) => {
      if (column.filled + part.height > row.height || part.width > column.width) {
        const x = column.width && column.x + column.width + gap;
        const wraps = x + part.width / 2 > limit;
        if (wraps) row = { y: row.y + row.height + gap, height: 0 };
        column = { x: wraps ? 0 : x, width: part.width, filled: 0 };
      }
      const at = moved(part, column.x, row.y + column.filled);
      column.filled += part.height + gap;
      row.height = Math.max(row.height, part.height);
      width = Math.max(width, column.x + part.width);
      return at;
    });
  return joined(placed, { width, height: row.y + row.height });
}

/** Where everything in an item goes, with its top left corner at the origin. */
export function draw(item: Item): Drawing {
  if (item.type !== 'box') {
    const size = sizeOfCard(item.dots.length);
    return { ...size, placed: [{ item, x: 0, y: 0, ...size }], routes: [] };
  }
  const linked = new Set(item.arrows.flatMap(({ from, to }) => [from, to]));
  const ordered = item.items.filter(({ id }) => linked.has(id));
  const contents = packed([
    ...(ordered.length > 0 ? [inOrder(ordered, item.arrows)] : []),
    ...item.items.filter(({ id }) => !linked.has(id)).map(draw),
  ]);
  const size = {
    width: Math.max(contents.width + 2 * BOX.padding, BOX.minWidth),
    height: contents.height + BOX.header + BOX.padding,
  };
  const frame = { ...size, placed: [{ item, x: 0, y: 0, ...size }], routes: [] };
  return joined([frame, moved(contents, (size.width - contents.width) / 2, BOX.header)], size);
}
