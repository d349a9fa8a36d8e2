import { Option } from '@commander-js/extra-typings';

export const kubeconfigOption = () =>
  new Option('--kubeconfig <file>', 'the kubeconfig to use (default: $KUBECONFIG, then ~/.kube/config)');

export const contextOption = () => new Option('--context <name>', 'the kubeconfig context to use');

export const namespaceOption = () =>
  new Option('-n, --namespace <name>', "the object's namespace (default: that of the context)");
