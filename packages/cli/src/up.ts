import { dirname, relative } from 'node:path';
import { type Ready, type UpSettings, up } from '@leafward/local/up';
import { quote } from 'shlex';
import which from 'which';

function nextSteps({ kubeconfig, kubectl, page }: Ready, hasQuickstart: boolean | undefined): string {
  const isOnPath = (name: string) => which.sync(name, { nothrow: true }) !== null;
  const leafward = isOnPath('leafward') ? 'leafward' : `node ${quote(relative('.', process.argv[1] ?? ''))}`;
  const tour = [
    'kubectl get app shop',
    `${leafward} tree app/shop`,
    `${leafward} plan delete app/shop`,
    `${leafward} delete app/shop    # or: kubectl delete app shop`,
  ];
  const commands = [
    `export KUBECONFIG=${quote(kubeconfig)}`,
    ...(isOnPath('kubectl') ? [] : [`export PATH=${quote(dirname(kubectl))}:"$PATH"`]),
    ...(hasQuickstart ? tour : ['kubectl get xrd,compositions']),
  ];
  return `
Leafward is up. Watch it at ${page}
In another terminal:

${commands.map((command) => `  ${command}`).join('\n')}

Ctrl-C stops it. Its state stays in ${dirname(kubeconfig)}.
`;
}

export const runUp = (settings: UpSettings): Promise<void> =>
  up(settings, {
    onInstall: console.error,
    onReady: (ready) => console.log(nextSteps(ready, settings.quickstart)),
  });
