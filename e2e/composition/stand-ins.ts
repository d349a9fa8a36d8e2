import { listWatch } from '@leafward/core';
import { available, groupKindOf, groupOf, refOf, synced, timestamp, withConditions } from '@leafward/model';
import { from, mergeMap } from 'rxjs';

/** The kinds in these Compositions that neither Kubernetes, Leafward nor one of the XRDs serves. */
export function providerKinds(compositions, xrds) {
  const defined = new Set(xrds.map(({ spec }) => `${spec.names.kind}.${spec.group}`));
  const templates = compositions.flatMap(
    ({ spec }) => spec.resources ?? spec.pipeline.flatMap(({ input }) => input?.resources ?? []),
  );
  const kinds = templates
    .map(({ base: { apiVersion, kind } }) => ({ apiVersion, kind }))
    .filter((kind) => !defined.has(groupKindOf(kind)))
    .filter(
      (kind) => groupOf(kind).includes('.') && !/(^apiextensions\.crossplane|\.k8s)\.io$/.test(groupOf(kind)),
    );
  return [...new Map(kinds.map((kind) => [`${kind.apiVersion} ${kind.kind}`, kind])).values()];
}

/** Installs a CRD for each kind, and makes every new object of it Ready with the status that `statusOf` gives. */
export async function standIn(rig, kinds, statusOf) {
  const added = (kind) =>
    listWatch(rig.client, kind).pipe(
      mergeMap((event) =>
        event.type === 'LISTED' ? event.objects : event.type === 'ADDED' ? [event.object] : [],
      ),
    );
  const conditions = withConditions({}, [available(), synced()], timestamp());
  const makeReady = async (object) => {
    const path = `${await rig.client.pathOf(refOf(object))}/status`;
    const body = { status: { ...statusOf(object), conditions } };
    await rig.client.transport.json({
      method: 'PATCH',
      path,
      body,
      contentType: 'application/merge-patch+json',
    });
  };
  const installed = await Promise.all(kinds.map((kind) => rig.crd(kind)));
  const subscription = from(installed).pipe(mergeMap(added), mergeMap(makeReady)).subscribe();
  rig.defer(() => subscription.unsubscribe());
}
