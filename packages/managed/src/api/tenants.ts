// What keeps those who may write namespaced resources and ProviderConfigs within their own namespace.
import { ANNOTATION, type Manifest } from '@leafward/model';
import { admissionPolicy } from '@leafward/model/api';
import { TOMBSTONE } from './tombstone.ts';

/** Nothing but the labels of a host name may stand for a `*`, since a resolver may stop reading at anything else. */
const LABELS = /^[a-z0-9-]+(\.[a-z0-9-]+)*$/;

/** Whether `HOST:PORT` is among these entries, each of which may begin with `*.`. */
export function isServerAllowed(server: string, allowed: readonly string[]): boolean {
  const wanted = server.toLowerCase();
  return allowed.some((given) => {
    const entry = given.toLowerCase();
    if (!entry.startsWith('*.')) return entry === wanted;
    const suffix = entry.slice(1);
    return wanted.endsWith(suffix) && LABELS.test(wanted.slice(0, -suffix.length));
  });
}

const recordOn = (object: string) => `${object}.metadata.?annotations[?"${ANNOTATION.external}"].orValue("")`;

/**
 * A resource's record says which thing is its own, so whoever could write one could take another tenant's database.
 * Those who may make Tombstones can hand things over anyway: Leafward, `leafward restore` and a backup tool.
 */
export function recordPolicy(apiGroup: string): Manifest[] {
  const { group, plural } = TOMBSTONE.options;
  return admissionPolicy(`leafward-records.${apiGroup}`, {
    matchConstraints: {
      resourceRules: [
        {
          apiGroups: [apiGroup],
          apiVersions: ['*'],
          resources: ['*'],
          operations: ['CREATE', 'UPDATE'],
          scope: 'Namespaced',
        },
      ],
    },
    matchConditions: [
      {
        name: 'record-changes',
        expression: `${recordOn('object')} != (oldObject == null ? "" : ${recordOn('oldObject')})`,
      },
    ],
    validations: [
      {
        expression: `authorizer.group("${group}").resource("${plural}").check("create").allowed()`,
        reason: 'Forbidden',
        message: `metadata.annotations[${ANNOTATION.external}] is Leafward's record of the external resource: leave it out of a new object, and as it is on an existing one`,
      },
    ],
  });
}
