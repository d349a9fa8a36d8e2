import { useMemo } from 'preact/hooks';
import type { ObjectDocument, Progress } from '../../documents.ts';
import type { Params } from '../../route.ts';
import { partsIn } from '../graph/fold.ts';
import { Graph, useDrawing } from '../graph/graph.tsx';
import { useDocument } from '../hooks/use-document.ts';
import { listKeys, useKeys } from '../hooks/use-keys.ts';
import { go, linkTo, linkToObject, setParams } from '../hooks/use-route.ts';
import { Age, Badge } from '../parts/labels.tsx';
import { Empty, Notes, Outdated, Pending } from '../parts/notices.tsx';
import { Search } from '../parts/search.tsx';
import { Steps } from '../parts/steps.tsx';
import { counted, labelOf, matcher, nameOf, titleOf } from '../words.ts';
import { culpritsOf, Findings, waitsForPerson } from './findings.tsx';
import { HistoryTab } from './history-tab.tsx';
import { PlanTab } from './plan-tab.tsx';
import { PartDetails, PartList } from './selection.tsx';
import { turnsOf } from './stages.ts';

type Props = Readonly<{ document: ObjectDocument; params: Params }>;

function Waves({ teardown: { stages }, isStuck }: Readonly<{ teardown: Progress; isStuck: boolean }>) {
  const current = stages.find(({ total, done }) => done.length < total);
  const tone = isStuck ? 'bad' : 'going';
  return (
    <Steps
      steps={stages.map((stage) => ({
        title: stage.title,
        detail: `${stage.done.length} of ${stage.total}`,
        isDone: stage.done.length === stage.total,
        tone: stage === current ? tone : undefined,
      }))}
    />
  );
}

function Heading({ document: { tree, above, teardown, why }, params }: Props) {
  const { object, state, since } = tree.root;
  // After a background delete the object itself is gone long before what it owns.
  const course = why.some(waitsForPerson) ? 'Stuck' : 'Deleting';
  return (
    <header class="heading">
      <div>
        <p class="crumbs">
          <a href={linkTo('fleet')}>Fleet</a>
          {object.namespace && (
            <a href={linkTo('fleet', { namespace: object.namespace })}>{object.namespace}</a>
          )}
          {above.map((owner) => (
            <a key={nameOf(owner)} href={linkToObject(owner)}>
              {nameOf(owner)}
            </a>
          ))}
        </p>
        <div class="badges">
          <h1>
            {object.name} <span class="faint">{object.kind}</span>
          </h1>
          <Badge word={teardown && !teardown.isOver ? course : state} /> <Age since={since} />
        </div>
      </div>
      <Search label="Find in this graph" value={params.q} />
    </header>
  );
}

function Tabs({ document, params }: Props) {
  const { why, teardown, tree } = document;
  const { tab = 'why', cascade } = params;
  const tabs = { why: 'Why', plan: teardown ? 'Waves' : 'Plan delete', history: 'History' };
  return (
    <>
      <div class="tabs" role="tablist">
        {Object.entries(tabs).map(([id, label]) => (
          <button
            key={id}
            type="button"
            role="tab"
            aria-selected={id === tab}
            onClick={() => setParams({ tab: id })}
          >
            {label}
          </button>
        ))}
      </div>
      <div class="stack" role="tabpanel">
        {tab === 'why' &&
          (why.length > 0 ? <Findings findings={why} /> : <Empty title="Nothing of it is left" />)}
        {tab === 'plan' && <PlanTab document={document} isForeground={cascade === 'foreground'} />}
        {tab === 'history' && <HistoryTab object={tree.root.object} />}
      </div>
    </>
  );
}

function ObjectView({ document, params, error }: Props & Readonly<{ error?: string }>) {
  const { tree, plan, teardown, note } = document;
  const { q, select, tab } = params;
  const parts = useMemo(() => new Map(partsIn(tree.root).map((part) => [part.key, part])), [tree]);
  const turns = useMemo(() => turnsOf(plan), [plan]);
  const drawing = useDrawing(tree);
  const found = useMemo(() => {
    const matches = matcher(q);
    return q
      ? [...parts.values()].filter((it) =>
          matches(`${titleOf(it)} ${nameOf(it.object)} ${labelOf(it.state)}`),
        )
      : undefined;
  }, [parts, q]);

  const part = parts.get(select ?? '');
  const stack = drawing.placed.find(({ item }) => item.type === 'stack' && item.id === select)?.item;
  const stacked = stack?.type === 'stack' ? stack.dots.flatMap((key) => parts.get(key) ?? []) : undefined;
  const inReadingOrder = drawing.placed.toSorted((a, b) => a.y - b.y || a.x - b.x).map(({ item }) => item.id);
  const stops = found?.map(({ key }) => key) ?? inReadingOrder;
  useKeys({
    ...listKeys(stops, stops.indexOf(select ?? ''), (id) => setParams({ select: id })),
    Enter: () =>
      part ? go(linkToObject(part.object)) : setParams({ select: stacked?.[0]?.key ?? stops[0] }),
    Escape: () => (select || q ? setParams({ [select ? 'select' : 'q']: undefined }) : go(linkTo('fleet'))),
    w: () => setParams({ tab: undefined }),
    d: () => setParams({ tab: 'plan' }),
  });

  return (
    <>
      <section class="object" aria-label="Graph">
        <Heading document={document} params={params} />
        <Outdated error={error} />
        <Notes notes={note ? [note] : []} />
        {teardown && <Waves teardown={teardown} isStuck={document.why.some(waitsForPerson)} />}
        <Graph
          drawing={drawing}
          parts={parts}
          turns={turns}
          culprits={new Set(document.why.flatMap(culpritsOf))}
          selected={select}
          found={found && new Set(found.map(({ key }) => key))}
          showsOutcomes={tab === 'plan' && !teardown && !plan.refused}
        />
      </section>
      <aside class="panel" aria-label="Details">
        {part && (
          <PartDetails
            key={part.key}
            part={part}
            turn={turns.get(part.key)}
            edges={tree.edges}
            parts={parts}
          />
        )}
        {stacked && <PartList key={select} title={counted(stacked.length, 'object')} parts={stacked} />}
        {found && !part && !stacked && <PartList title={`${found.length} found`} parts={found} />}
        <Tabs document={document} params={params} />
      </aside>
    </>
  );
}

export function ObjectPage({ params }: Pick<Props, 'params'>) {
  const { type, name, namespace, cascade } = params;
  const { document, error } = useDocument('object', { type, name, namespace, cascade });
  if (document) return <ObjectView document={document} params={params} error={error} />;
  return error ? (
    <Empty title={`${name} cannot be shown`}>
      {error}
      <br />
      <a class="link" href={linkTo('history', { q: name })}>
        Look for it in the history
      </a>
    </Empty>
  ) : (
    <Pending />
  );
}
