import { Option } from '@commander-js/extra-typings';
import { durationArgument } from './duration.ts';

export const schemasOption = () =>
  new Option(
    '--schemas <source>',
    "more schemas to check against: CRDs in a file or directory, or a provider's package as an .xpkg file, an OCI layout or HOST/NAME:TAG (repeatable)",
  ).argParser((source, earlier: string[] | undefined) => [...(earlier ?? []), source]);

export const clusterSchemasOption = () =>
  new Option('--cluster', "check against the cluster's schemas; --kubeconfig and --context imply it");

export const timeoutOption = () =>
  new Option('--timeout <duration>', 'how long a function may take (default: 1m)').argParser(
    durationArgument,
  );
