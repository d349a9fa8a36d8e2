import { useEffect, useState } from 'preact/hooks';
import type { Answer, Documents } from '../../documents.ts';
import { type Params, queryOf } from '../../route.ts';

export type Polled<Document> = Answer<Document> & Readonly<{ isServerGone?: boolean }>;

const INTERVAL_MS = 500;
const HIDDEN_INTERVAL_MS = 10_000;

/**
 * Keeps a document up to date. The server follows the cluster, and answers 304 while nothing has changed. A stream
 * would do as well for one tab, but a browser keeps only six of them open to one server.
 */
export function useDocument<Name extends keyof Documents>(
  name: Name,
  params: Params = {},
): Polled<Documents[Name]> {
  const [polled, setPolled] = useState<Polled<Documents[Name]>>({});
  const url = `api/${name}?${queryOf(params)}`;

  useEffect(() => {
    const abort = new AbortController();
    const { signal } = abort;
    let etag = '';
    let wake = () => {};
    document.addEventListener('visibilitychange', () => wake(), { signal });

    async function ask() {
      const response = await fetch(url, { signal, headers: { 'if-none-match': etag } });
      if (response.status === 304) return;
      if (!response.ok) throw new Error(await response.text());
      const answer: Answer<Documents[Name]> = await response.json();
      etag = response.headers.get('etag') ?? '';
      setPolled((last) => ({ document: answer.document ?? last.document, error: answer.error }));
    }

    async function poll() {
      while (!signal.aborted) {
        await ask().catch(() => {
          etag = '';
          if (!signal.aborted)
            setPolled((last) => (last.isServerGone ? last : { ...last, isServerGone: true }));
        });
        await new Promise<void>((resolve) => {
          wake = resolve;
          setTimeout(resolve, document.hidden ? HIDDEN_INTERVAL_MS : INTERVAL_MS);
        });
      }
    }

    void poll();
    return () => abort.abort();
  }, [url]);

  return polled;
}
