import { groupOf, type ObjectRef } from '@leafward/model/object';
import { useEffect, useState } from 'preact/hooks';
import { hashOf, type Params, type Route, routeOf } from '../../route.ts';

/** All that a view shows follows from its address, so every view can be linked to. */
export function useRoute(): Route {
  const [route, setRoute] = useState(() => routeOf(location.hash));
  useEffect(() => {
    const onChange = () => setRoute(routeOf(location.hash));
    addEventListener('hashchange', onChange);
    onChange();
    return () => removeEventListener('hashchange', onChange);
  }, []);
  return route;
}

/** Changes the present view, and adds no step to the browser's history. */
export function setParams(changes: Params): void {
  const { page, params } = routeOf(location.hash);
  history.replaceState(null, '', hashOf({ page, params: { ...params, ...changes } }));
  dispatchEvent(new HashChangeEvent('hashchange'));
}

export const go = (hash: string): void => location.assign(hash);

export const linkTo = (page: Route['page'], params: Params = {}): string => hashOf({ page, params });

export function linkToObject(object: ObjectRef, params: Params = {}): string {
  const { kind, name, namespace } = object;
  const type = [kind.toLowerCase(), groupOf(object)].filter(Boolean).join('.');
  return linkTo('object', { type, name, namespace, ...params });
}
