import { FLEET_STATES, type Member, type StatusDocument } from '@leafward/inspect/status/document';
import type { Params } from '../../route.ts';
import { labelOf, matcher, nameOf } from '../words.ts';

const textOf = ({ object, namespace = '', composition = '', state, message = '' }: Member) =>
  `${nameOf(object)} ${namespace} ${composition} ${labelOf(state)} ${message}`;

/** The members that pass every filter in the address, the gravest first. */
export function filterFleet(
  { members, causes }: StatusDocument,
  { q, state, namespace, kind, cause }: Params,
): Member[] {
  const matches = matcher(q);
  const affected = new Set(causes.find(({ id }) => id === cause)?.members);
  return members
    .filter(
      (member) =>
        (!state || member.state === state) &&
        (!namespace || member.namespace === namespace) &&
        (!kind || member.object.kind === kind) &&
        (!cause || affected.has(member.key)) &&
        (!q || matches(textOf(member))),
    )
    .sort((a, b) => FLEET_STATES.indexOf(a.state) - FLEET_STATES.indexOf(b.state));
}
