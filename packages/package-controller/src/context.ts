import type { Runtime } from '@leafward/core';

export type PackageOptions = Readonly<{
  /** Where packages run, and where their pull secrets are. */
  namespace: string;
  /** The registries, besides those on loopback, that are reached without TLS. */
  plainHttp?: readonly string[];
}>;

/** What the controllers of packages share. */
export type PackageContext = PackageOptions & Readonly<{ runtime: Runtime }>;
