import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { LuaFactory } from 'wasmoon';
import { parse } from 'yaml';
import { ROOT } from '../rig/paths.ts';

export const ARGOCD_CM = parse(readFileSync(join(ROOT, 'deploy/argocd/argocd-cm.yaml'), 'utf8'));

const checks = parse(ARGOCD_CM.data['resource.customizations']);
const factory = new LuaFactory();

/** What the shipped script says of an object, with only the libraries that Argo CD opens. */
export async function healthOf(object: object): Promise<{ status: string; message?: string }> {
  const script = (checks[`apiextensions.crossplane.io/${object.kind}`] ?? checks['*.example.org/*'])[
    'health.lua'
  ];
  const lua = await factory.createEngine({ enableProxy: false });
  try {
    lua.global.set('obj', JSON.parse(JSON.stringify(object, (_, value) => value ?? undefined)));
    await lua.doString('getmetatable("").__index = nil; string, math, io, utf8, coroutine, debug = nil');
    return await lua.doString(script);
  } finally {
    lua.global.close();
  }
}
