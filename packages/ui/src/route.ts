// The part of an address after `#`. Both the command and the page use this, so it imports nothing.

export type Params = Readonly<Record<string, string | undefined>>;

/** An object's page has `type` and `name`, as kubectl takes them, among its params. */
export type Route = Readonly<{ page: 'fleet' | 'object' | 'rollouts' | 'history'; params: Params }>;

export const queryOf = (params: Params): string =>
  String(
    new URLSearchParams(
      Object.entries(params).flatMap(([name, value]) => (value ? [[name, value] as [string, string]] : [])),
    ),
  );

export function hashOf({ page, params }: Route): string {
  const { type = '', name = '', ...rest } = params;
  const path = page === 'object' ? [page, type, name] : page === 'fleet' ? [] : [page];
  const query = queryOf(page === 'object' ? rest : params);
  return `#/${path.map(encodeURIComponent).join('/')}${query && `?${query}`}`;
}

/** Unlike `decodeURIComponent`, this takes a link that was cut short. */
const decoded = (text: string) =>
  new URLSearchParams(`=${text.replace(/[+&]/g, encodeURIComponent)}`).get('') ?? '';

export function routeOf(hash: string): Route {
  const [, path = '', query] = /^#\/([^?]*)(?:\?(.*))?$/s.exec(hash) ?? [];
  const [page, type, name] = path.split('/').map(decoded);
  const params = Object.fromEntries(new URLSearchParams(query));
  if (page === 'object' && type && name) return { page, params: { ...params, type, name } };
  return { page: page === 'rollouts' || page === 'history' ? page : 'fleet', params };
}
