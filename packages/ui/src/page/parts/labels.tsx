import type { ObjectRef } from '@leafward/model/object';
import type { Finding } from '@leafward/teardown';
import { useEffect, useState } from 'preact/hooks';
import prettyMs from 'pretty-ms';
import { linkToObject } from '../hooks/use-route.ts';
import { labelOf, nameOf, pathOf, TONES, type Word } from '../words.ts';

export const Badge = ({ word, count }: Readonly<{ word: Word; count?: number }>) => (
  <span class="badge" data-tone={TONES[word]}>
    {count === undefined ? labelOf(word) : `${count} ${labelOf(word).toLowerCase()}`}
  </span>
);

/** How long ago something began. */
export function Age({ since }: Readonly<{ since?: string }>) {
  const [, setNow] = useState(0);
  useEffect(() => {
    const timer = since ? setInterval(() => setNow(Date.now()), 1000) : undefined;
    return () => clearInterval(timer);
  }, [since]);
  if (!since) return null;
  const lasted = Math.max(Date.now() - Date.parse(since) || 0, 1000);
  return (
    <time class="age" dateTime={since} title={`Since ${new Date(since).toLocaleString()}`}>
      {prettyMs(lasted, { compact: true })}
    </time>
  );
}

/** A status may name an object by no more than its kind. */
export const isWhole = (object: Finding['object']): object is ObjectRef =>
  !!object.apiVersion && !!object.name;

type NameProps = Readonly<{ object: Finding['object']; resource?: string }>;

/** What a Composition calls the object, if anything, and else its name. */
export function Name({ object, resource }: NameProps) {
  const text = (
    <>
      <b>{resource ?? (pathOf(object) || object.kind)}</b>{' '}
      {object.name && <span class="faint">{object.kind}</span>}
    </>
  );
  return isWhole(object) ? (
    <a class="name" href={linkToObject(object)} title={nameOf(object)}>
      {text}
    </a>
  ) : (
    <span class="name">{text}</span>
  );
}
