import { TOMBSTONE } from '@leafward/managed';
import { conditionOf, decodeSecret, LABEL, SECRET } from '@leafward/model';
import { Gate } from './services/gate.ts';

export const UNPROTECTED = { annotations: { 'leafward.dev/protected': 'false' } };

/** The labels that a composed resource of this claim has. */
export const ofClaim = (namespace, name) => ({
  labels: { [LABEL.claimNamespace]: namespace, [LABEL.claimName]: name },
});

/** Gives a test its own ProviderConfig for a service, behind a gate, and a way to write resources that use it. */
export async function use(rig, service, spec = {}, name = rig.id) {
  const gate = service.port && (await Gate.open(service.port));
  if (gate) rig.defer(() => gate.close());
  const apiVersion = `${service.group}/v1alpha1`;
  const secretRef = { namespace: rig.namespace, name: `${name}.${service.group}`, key: 'value' };
  const setCredential = (value) =>
    rig.apply({ ...SECRET, metadata: { name: secretRef.name }, data: { value: btoa(value) } });
  await setCredential(service.credential);
  const config = await rig.apply({
    apiVersion,
    kind: 'ProviderConfig',
    metadata: { name },
    spec: { ...service.config(gate?.port), credentials: { source: 'Secret', secretRef }, ...spec },
  });
  /** `secret` names a connection Secret. The policy Delete comes unprotected, unless `metadata` is given. */
  const resource = (kind, suffix, forProvider, { metadata, secret, ...rest } = {}) => ({
    apiVersion,
    kind,
    metadata: {
      name: `${rig.id}-${suffix}`,
      ...(metadata ?? (rest.deletionPolicy === 'Delete' && UNPROTECTED)),
    },
    spec: {
      providerConfigRef: { name },
      forProvider,
      writeConnectionSecretToRef: secret && { namespace: rig.namespace, name: secret },
      ...rest,
    },
  });
  const make = async (...args) => rig.ready(await rig.apply(resource(...args)));
  return { gate, config, setCredential, resource, make };
}

export async function remove(rig, ...objects) {
  for (const object of objects) await rig.delete(object);
  await rig.gone(...objects);
}

/** The message of the Synced condition, once it matches. */
export async function failure(rig, object, pattern) {
  const messageOf = (live) => conditionOf(live, 'Synced')?.message ?? '';
  const live = await rig.until(object, (live) => {
    if (!pattern.test(messageOf(live))) throw new Error(`wanted ${pattern}, found "${messageOf(live)}"`);
  });
  return messageOf(live);
}

export async function secretOf(rig, name) {
  const secret = await rig.until({ ...SECRET, name });
  return Object.fromEntries(Object.entries(decodeSecret(secret)).map(([key, bytes]) => [key, String(bytes)]));
}

export const tombstoneOf = async (rig, { kind, metadata }) =>
  (await rig.list(TOMBSTONE)).find(
    ({ spec }) => spec.resource.kind === kind && spec.resource.name === metadata.name,
  );

/** Has the controller look at the service now, and waits until it has. */
export async function poll(rig, object) {
  const request = crypto.randomUUID();
  await rig.patch(object, { metadata: { annotations: { 'leafward.dev/retry': request } } });
  return rig.until(object, ({ status }) => status.lastRetry === request);
}

/** Puts an object's record back as 0.1.0 wrote it, has `setMark` do the same in the service, and lets it sync. */
export async function asLegacy(rig, object, setMark) {
  const annotate = (annotations) => rig.patch(object, { metadata: { annotations } });
  await annotate({ 'crossplane.io/paused': 'true' });
  const { metadata } = await rig.condition(object, 'Synced', 'False', 'ReconcilePaused');
  const record = JSON.parse(metadata.annotations['leafward.dev/external']);
  const owner = record.owner.replace(/@.*/, '');
  await setMark(owner);
  await annotate({
    'leafward.dev/external': JSON.stringify({ ...record, owner }),
    'crossplane.io/paused': null,
  });
  await rig.condition(object, 'Synced', 'True');
}

/** Runs the command, which must succeed, and gives what it printed. */
export async function leafward(rig, args) {
  const { exitCode, stdout, stderr } = await rig.leafward(args);
  if (exitCode !== 0) throw new Error(`leafward ${args}: exit code ${exitCode}\n${stdout}\n${stderr}`);
  return stdout;
}

/** The controller's log lines about this test, and all that it wrote to anything but a Secret. */
export const everythingSaid = (rig) =>
  rig.logs() +
  JSON.stringify(rig.audit.writesBy().filter(({ objectRef }) => objectRef.resource !== 'secrets'));
