import type { ClusterOptions, LogOptions } from '@leafward/core/runtime';
import type { DeletionPolicy, ProtectMode } from '@leafward/managed';

export type Settings = ClusterOptions &
  Readonly<{
    shard?: string;
    function: ReadonlyMap<string, string>;
    tlsDir?: string;
    prune: 'safe' | 'always';
    defaultDeletionPolicy: DeletionPolicy;
    protect: ProtectMode;
    pollInterval: number;
    logLevel: LogOptions['level'];
    logFormat?: LogOptions['format'];
  }>;
