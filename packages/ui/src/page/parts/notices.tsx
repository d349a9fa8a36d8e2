import type { ComponentChildren } from 'preact';
import type { Tone } from '../words.ts';

type Children = Readonly<{ children?: ComponentChildren }>;

export const Notice = ({ tone, children }: Children & Readonly<{ tone: Tone }>) => (
  <div class="notice" data-tone={tone} role={tone === 'bad' ? 'alert' : 'status'}>
    {children}
  </div>
);

export const Notes = ({ notes, tone = 'calm' }: Readonly<{ notes: readonly string[]; tone?: Tone }>) => (
  <>
    {notes.map((note) => (
      <Notice key={note} tone={tone}>
        {note}
      </Notice>
    ))}
  </>
);

export const Empty = ({ title, children }: Children & Readonly<{ title: string }>) => (
  <div class="empty">
    <img src="icon.svg" alt="" />
    <h2>{title}</h2>
    {children && <p>{children}</p>}
  </div>
);

/** In the place of a document that has not come. */
export const Pending = ({ error }: Readonly<{ error?: string }>) =>
  error ? (
    <Empty title="This cannot be shown">{error}</Empty>
  ) : (
    <p class="empty loading">Reading the cluster…</p>
  );

/** Above a document that could be read once, and no longer can. */
export const Outdated = ({ error }: Readonly<{ error?: string }>) =>
  error ? <Notice tone="warn">This may be out of date: {error}</Notice> : null;
