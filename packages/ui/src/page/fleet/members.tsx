import type { Member } from '@leafward/inspect/status/document';
import { useMemo } from 'preact/hooks';
import type { Params } from '../../route.ts';
import { listKeys, useKeys } from '../hooks/use-keys.ts';
import { go, linkTo, linkToObject, setParams } from '../hooks/use-route.ts';
import { Age, Badge } from '../parts/labels.tsx';
import { LongList } from '../parts/lists.tsx';
import { Empty } from '../parts/notices.tsx';
import { Choice, Search } from '../parts/search.tsx';

type Props = Readonly<{ all: readonly Member[]; shown: readonly Member[]; params: Params }>;

const distinct = (values: readonly string[]) => [...new Set(values)].sort();

const Row = ({ member, isCurrent }: Readonly<{ member: Member; isCurrent: boolean }>) => (
  <a class="row" href={linkToObject(member.object)} aria-current={isCurrent || undefined}>
    <span>
      <Badge word={member.state} />
    </span>
    <b title={member.object.name}>{member.object.name}</b>
    <span>{member.namespace}</span>
    <span title={member.object.apiVersion}>{member.object.kind}</span>
    <span class="faint" title={member.message}>
      {member.message ?? member.composition}
    </span>
    <Age since={member.since} />
  </a>
);

export function Members({ all, shown, params }: Props) {
  const namespaces = useMemo(() => distinct(all.flatMap(({ namespace }) => namespace ?? [])), [all]);
  const kinds = useMemo(() => distinct(all.map(({ object }) => object.kind)), [all]);
  const current = params.select ? shown.findIndex(({ key }) => key === params.select) : -1;
  const isFiltered = ['q', 'state', 'namespace', 'kind', 'cause'].some((name) => params[name]);
  const chosen = shown[Math.max(current, 0)];
  useKeys({
    ...listKeys(shown, current, ({ key }) => setParams({ select: key })),
    Enter: chosen && (() => go(linkToObject(chosen.object))),
    Escape: () => (current >= 0 ? setParams({ select: undefined }) : go(linkTo('fleet'))),
  });
  return (
    <>
      <div class="toolbar">
        <Search label="Search names and messages" value={params.q} />
        <Choice param="namespace" label="All namespaces" value={params.namespace} options={namespaces} />
        <Choice param="kind" label="All kinds" value={params.kind} options={kinds} />
        {isFiltered && (
          <span class="faint">
            {shown.length.toLocaleString('en')} of {all.length.toLocaleString('en')} ·{' '}
            <a class="link" href={linkTo('fleet')}>
              Clear
            </a>
          </span>
        )}
      </div>
      <div class="table">
        <div class="row titles">
          {['State', 'Name', 'Namespace', 'Kind', 'Message or Composition', 'For'].map((title) => (
            <span key={title}>{title}</span>
          ))}
        </div>
        {shown.length === 0 ? (
          <Empty title="Nothing matches" />
        ) : (
          <LongList items={shown} current={current}>
            {(member) => <Row key={member.key} member={member} isCurrent={member.key === params.select} />}
          </LongList>
        )}
      </div>
    </>
  );
}
