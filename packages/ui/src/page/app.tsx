import { useEffect, useRef } from 'preact/hooks';
import type { ClusterDocument } from '../documents.ts';
import { FleetPage } from './fleet/fleet-page.tsx';
import { Help } from './help.tsx';
import { HistoryPage } from './history-page.tsx';
import { type Polled, useDocument } from './hooks/use-document.ts';
import { useKeys } from './hooks/use-keys.ts';
import { go, linkTo, useRoute } from './hooks/use-route.ts';
import { useTheme } from './hooks/use-theme.ts';
import { ObjectPage } from './object/object-page.tsx';
import { IconButton } from './parts/icon.tsx';
import { Age } from './parts/labels.tsx';
import { Notice } from './parts/notices.tsx';
import { RolloutsPage } from './rollouts-page.tsx';

const TABS = [
  ['fleet', 'Fleet'],
  ['rollouts', 'Rollouts'],
  ['history', 'History'],
] as const;

function Outage({ document, isServerGone }: Polled<ClusterDocument>) {
  if (isServerGone) {
    return (
      <Notice tone="bad">
        <b>The command that served this page has ended.</b> Run <code>leafward ui</code> again, and open the
        new address that it prints.
      </Notice>
    );
  }
  return document?.lost ? (
    <Notice tone="bad">
      <b>
        No contact with the cluster for <Age since={document.lost.since} />.
      </b>{' '}
      This is what was last seen, and it will catch up by itself. <small>{document.lost.message}</small>
    </Notice>
  ) : null;
}

export function App() {
  const { page, params } = useRoute();
  const cluster = useDocument('cluster');
  const status = useDocument('status');
  const switchTheme = useTheme();
  const help = useRef<HTMLDialogElement>(null);
  const showHelp = () => help.current?.showModal();
  useKeys({
    f: () => go(linkTo('fleet')),
    r: () => go(linkTo('rollouts')),
    h: () => go(linkTo('history')),
    t: switchTheme,
    '?': showHelp,
  });

  const { context = '', server, namespace, lost } = cluster.document ?? {};
  const isCutOff = cluster.isServerGone || lost !== undefined;
  const alarms = status.document?.causes.filter(({ needsAttention }) => needsAttention).length ?? 0;
  // A tab in the background should still tell when to come back.
  const flag = isCutOff ? '(no contact) ' : alarms > 0 ? `(${alarms}) ` : '';
  const title = flag + [page === 'object' && params.name, context, 'Leafward'].filter(Boolean).join(' · ');
  useEffect(() => {
    document.title = title;
  }, [title]);

  return (
    <>
      <header class="top">
        <a class="brand" href={linkTo('fleet')}>
          <img src="icon.svg" alt="" />
          Leafward
        </a>
        <nav>
          {TABS.map(([tab, label]) => (
            <a key={tab} href={linkTo(tab)} aria-current={tab === page ? 'page' : undefined}>
              {label}
              {tab === 'fleet' && alarms > 0 && <span class="count">{alarms}</span>}
            </a>
          ))}
        </nav>
        <span class="context" data-tone={isCutOff ? 'bad' : 'good'} title={server}>
          {[context, namespace].filter(Boolean).join(' / ')}
        </span>
        <IconButton icon="theme" label="Switch between light and dark" onClick={switchTheme} />
        <IconButton icon="help" label="Keys" onClick={showHelp} />
      </header>
      <div class="outage">
        <Outage {...cluster} />
      </div>
      <main data-stale={isCutOff || undefined}>
        {page === 'fleet' && <FleetPage status={status} params={params} />}
        {page === 'object' && (
          <ObjectPage key={`${params.type}/${params.namespace}/${params.name}`} params={params} />
        )}
        {page === 'rollouts' && <RolloutsPage />}
        {page === 'history' && <HistoryPage params={params} />}
      </main>
      <dialog ref={help} aria-label="Keys">
        <Help onClose={() => help.current?.close()} />
      </dialog>
    </>
  );
}
