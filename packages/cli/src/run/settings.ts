import type { ClusterOptions, LogOptions } from '@leafward/core/runtime';

export type Settings = ClusterOptions &
  Readonly<{
    shard?: string;
    function: ReadonlyMap<string, string>;
    tlsDir?: string;
    prune: 'safe' | 'always';
    logLevel: LogOptions['level'];
    logFormat?: LogOptions['format'];
  }>;
