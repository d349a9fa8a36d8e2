import { once } from 'node:events';
import type { ObjectName } from '@leafward/inspect/resolve';
import { hashOf } from '@leafward/ui/route';
import { startUi, type UiOptions } from '@leafward/ui/ui';

export async function ui(name: ObjectName | undefined, options: UiOptions): Promise<void> {
  const stopped = Promise.race([once(process, 'SIGINT'), once(process, 'SIGTERM')]);
  const { url, close } = await startUi(options);
  const { namespace } = options;
  console.log(name ? url + hashOf({ page: 'object', params: { ...name, namespace } }) : url);
  console.error('Open this address in a browser. It holds a token, so keep it to yourself. Ctrl-C stops it.');
  await stopped;
  await close();
}
