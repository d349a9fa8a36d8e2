import type { PackageRunner } from '@leafward/functions';
import type { SchemaOptions } from '../schemas/sources.ts';

export type Pairs = ReadonlyMap<string, string>;

export type RenderOptions = SchemaOptions &
  Readonly<{
    resource: string;
    composition: string;
    functions?: string;
    xrd?: string;
    observedResources?: string;
    requiredResources?: string;
    extraResources?: string;
    requiredSchemas?: string;
    functionCredentials?: string;
    contextFiles?: Pairs;
    contextValues?: Pairs;
    functionAnnotations?: Pairs;
    function?: Pairs;
    packages?: PackageRunner;
    timeout?: number;
    includeFullXr?: boolean;
    includeFunctionResults?: boolean;
    includeContext?: boolean;
  }>;
