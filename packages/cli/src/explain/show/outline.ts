import { branches, type Cell, lasted, nameOf, paint, printable, table } from '@leafward/inspect/show/text';
import { listSome } from '@leafward/model';
import { type Branch, indexBy, isInferred, type Outline, type State } from '@leafward/teardown';

const STATES: Readonly<Record<State, Exclude<Cell, string>>> = {
  Ready: ['ready', paint.green],
  Exists: ['exists', String],
  NotReady: ['not ready', paint.yellow],
  Failing: ['failing', paint.red],
  Paused: ['paused', paint.yellow],
  Deleting: ['deleting', paint.magenta],
  Released: ['released', paint.cyan],
  Pending: ['not made yet', paint.dim],
  Missing: ['missing', paint.red],
  Hidden: ['no access', paint.dim],
  Unreadable: ['cannot be read', paint.red],
};

const MAX_MESSAGE = 100;

const rowsOf = (root: Branch) => branches(root, ({ children }) => children);

export function showOutline({ root, edges }: Outline): string[] {
  const rows = rowsOf(root);
  const names = new Map(rows.map(([, { key, resource, object }]) => [key, resource ?? nameOf(object)]));
  const edgesFrom = indexBy(edges, ({ from }) => from);
  return table(
    rows.map(
      ([lines, { key, object, resource, state, message, since, holds, withheld, beforeDelete }]): Cell[] => {
        const [word, colour] = STATES[state];
        const needs = new Set(edgesFrom.get(key)?.flatMap(({ to }) => names.get(to) ?? []));
        const remarks = [
          beforeDelete && 'runs before a delete',
          withheld && 'no longer wanted, but kept',
          ...holds.map((hold) => (hold === 'InUse' ? 'in use' : 'protected')),
          needs.size > 0 && `needs ${listSome([...needs])}`,
          message && message.length > MAX_MESSAGE ? `${message.slice(0, MAX_MESSAGE)}…` : message,
        ];
        return [
          lines + nameOf(object),
          [resource ?? '', paint.bold],
          [since ? `${word} ${lasted(since)}` : word, colour],
          [remarks.filter(Boolean).join('; '), paint.dim],
        ];
      },
    ),
  );
}

type Arrow = Readonly<{ from: string; to: string; label?: string }>;

/** Nodes get made-up IDs, so that a name is only ever inside a label. Arrows without one are ownership. */
function graphOf({ root, edges }: Outline) {
  const all = rowsOf(root).map(([, branch]) => branch);
  const ids = new Map(all.map(({ key }, i) => [key, `n${i}`]));
  const arrow = (fromKey: string, toKey: string, label?: string): Arrow[] => {
    const [from, to] = [ids.get(fromKey), ids.get(toKey)];
    return from && to ? [{ from, to, label }] : [];
  };
  return {
    nodes: all.map(({ key, object, resource, state }) => ({
      id: ids.get(key),
      lines: [...(resource ? [printable(resource)] : []), nameOf(object), STATES[state][0]],
    })),
    arrows: [
      ...all.flatMap(({ key, children }) => children.flatMap((child) => arrow(key, child.key))),
      ...edges.flatMap((edge) =>
        arrow(edge.from, edge.to, isInferred(edge) ? `${edge.source}, inferred` : edge.source),
      ),
    ],
  };
}

export function showDot(outline: Outline): string[] {
  const { nodes, arrows } = graphOf(outline);
  // Graphviz reads entities in plain labels too.
  const escaped = (text: string) => text.replace(/["\\]/g, '\\$&').replaceAll('&', '&amp;');
  return [
    'digraph leafward {',
    '  node [shape=box, style=rounded];',
    ...nodes.map(({ id, lines }) => `  ${id} [label="${lines.map(escaped).join('\\n')}"];`),
    ...arrows.map(
      ({ from, to, label }) => `  ${from} -> ${to}${label ? ` [style=dashed, label="${label}"]` : ''};`,
    ),
    '}',
  ];
}

export function showMermaid(outline: Outline): string[] {
  const { nodes, arrows } = graphOf(outline);
  const escaped = (text: string) => text.replace(/[^a-z\d ./-]/giu, (char) => `#${char.codePointAt(0)};`);
  return [
    'flowchart TD',
    ...nodes.map(({ id, lines }) => `  ${id}["${lines.map(escaped).join('<br>')}"]`),
    ...arrows.map(({ from, to, label }) => `  ${from} ${label ? `-.->|"${label}"|` : '-->'} ${to}`),
  ];
}
