import type { Part, Picture } from '../../documents.ts';
import { linkToObject, setParams } from '../hooks/use-route.ts';
import { IconButton } from '../parts/icon.tsx';
import { Age, Badge } from '../parts/labels.tsx';
import { Some } from '../parts/lists.tsx';
import { byGravity, counted, nameOf, titleOf } from '../words.ts';
import type { Turn } from './stages.ts';

const Close = () => (
  <IconButton icon="close" label="Close" onClick={() => setParams({ select: undefined })} />
);

const PartButton = ({ part, remark }: Readonly<{ part: Part; remark?: string }>) => (
  <button type="button" class="entry" onClick={() => setParams({ select: part.key })}>
    <Badge word={part.state} />
    <span>
      <b>{titleOf(part)}</b> <span class="faint">{part.object.kind}</span>
      <small>{remark}</small>
    </span>
  </button>
);

/** The members of a stack, or what a search has found. */
export const PartList = ({ title, parts }: Readonly<{ title: string; parts: readonly Part[] }>) => (
  <article class="sheet selection" aria-label="Selection">
    <h2>{title}</h2>
    <Some items={parts.toSorted((a, b) => byGravity(a.state, b.state))} first={8}>
      {(part) => <PartButton key={part.key} part={part} remark={part.message} />}
    </Some>
  </article>
);

type Props = Readonly<{ part: Part; turn?: Turn; edges: Picture['edges']; parts: ReadonlyMap<string, Part> }>;

export function PartDetails({ part, turn, edges, parts }: Props) {
  const { key, object, state, message, since, holds, withheld, beforeDelete, children } = part;
  const neighbours = (near: 'from' | 'to', far: 'from' | 'to') =>
    edges.flatMap((edge) => {
      const other = edge[near] === key && parts.get(edge[far]);
      return other
        ? [{ other, remark: `${edge.inferred ? 'inferred from' : 'declared by'} ${edge.via}` }]
        : [];
    });
  const relations = [
    ['Needs, and so goes before', neighbours('from', 'to')],
    ['Is needed by, and so goes after', neighbours('to', 'from')],
  ] as const;
  const remarks = [
    turn?.wave && state !== 'Gone' && `In a teardown it is ${turn.outcome}, in wave ${turn.wave}.`,
    beforeDelete && 'It is made when the teardown begins, and has to finish before anything is deleted.',
    withheld && 'Its composite no longer wants it, and keeps it until someone approves the prune.',
    ...holds.map(
      (hold) => `It is ${hold === 'InUse' ? 'in use' : 'protected'}, so a delete of it is refused.`,
    ),
    children.length > 0 && `It owns ${counted(children.length, 'object')}.`,
  ].filter(Boolean);
  return (
    <article class="sheet selection" aria-label="Selection">
      <header class="line">
        <h2>{titleOf(part)}</h2>
        <Close />
      </header>
      <a class="link" href={linkToObject(object)}>
        {nameOf(object)}
      </a>
      <p class="badges">
        <Badge word={state} /> <Age since={since} />
      </p>
      {message && <p class="message">{message}</p>}
      {remarks.length > 0 && <p class="message">{remarks.join(' ')}</p>}
      {relations
        .filter(([, found]) => found.length > 0)
        .map(([title, found]) => (
          <section key={title}>
            <h3>{title}</h3>
            <Some items={found} first={5}>
              {({ other, remark }) => <PartButton key={other.key} part={other} remark={remark} />}
            </Some>
          </section>
        ))}
    </article>
  );
}
