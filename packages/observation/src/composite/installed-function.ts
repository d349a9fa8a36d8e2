import { byLabel, named } from '@leafward/core';
import { type InstalledFunction, installedFunctionOf } from '@leafward/functions';
import { decodeSecret, digString, groupKindOf, type KubeObject, SECRET } from '@leafward/model';
import { CALLER_SECRET, FUNCTION, FUNCTION_REVISION, PACKAGE_LABEL, serviceAt } from '@leafward/model/api';
import type { Context } from './context.ts';

type Sources = Pick<Context, 'lookup' | 'functions' | 'functionRevisions'>;

const byPackage = byLabel(PACKAGE_LABEL.package);

/** From the Secrets that the package manager keeps beside the function, so that a renewal composes again. */
async function tlsFor({ lookup }: Sources, revision: KubeObject, namespace: string) {
  async function read(name: string | undefined) {
    if (!name) return undefined;
    const cache = await lookup.cacheOf(SECRET, named(name, namespace));
    const secret = lookup.cached(cache, { ...SECRET, namespace, name });
    return secret && decodeSecret(secret);
  }
  const server = await read(digString(revision, 'spec', 'tlsServerSecretName'));
  return { client: await read(CALLER_SECRET), serverCertificate: server?.['tls.crt'] };
}

export function installedFunction(sources: Sources, name: string): InstalledFunction {
  const { lookup, functions, functionRevisions } = sources;
  lookup.note(groupKindOf(FUNCTION_REVISION));
  const active = functionRevisions
    .find(byPackage, name)
    .find((it) => digString(it, 'spec', 'desiredState') === 'Active');
  const endpoint = digString(active, 'status', 'endpoint');
  const service = serviceAt(endpoint);
  return {
    ...installedFunctionOf(lookup.cached(functions, { ...FUNCTION, name })),
    endpoint,
    tls: active && service && (() => tlsFor(sources, active, service.namespace)),
  };
}
