import type { ClusterOptions, LogOptions } from '@leafward/core';
import type { DeletionPolicy, ProtectMode } from '@leafward/managed';
import type { Mode } from '@leafward/model';

export type Settings = ClusterOptions &
  Readonly<{
    mode?: Mode;
    shard?: string;
    leaderElect?: boolean;
    leaseNamespace?: string;
    leaseSeconds: number;
    port?: number;
    bindAddress: string;
    function?: ReadonlyMap<string, string>;
    breakGlassGroup?: string;
    tlsDir?: string;
    packageNamespace?: string;
    plainHttpRegistry?: readonly string[];
    /** Not a flag. Where no cluster network leads to a Service: the gRPC target to dial for `SERVICE.NAMESPACE`. */
    serviceAddress?(host: string, port: number): string | undefined;
    prune: 'safe' | 'always';
    defaultDeletionPolicy: DeletionPolicy;
    protect: ProtectMode;
    pollInterval: number;
    tenantServers?: readonly string[];
    historyDays: number;
    historyLimit: number;
    logLevel: LogOptions['level'];
    logFormat?: LogOptions['format'];
  }>;
