export type Pairs = ReadonlyMap<string, string>;

export type RenderOptions = Readonly<{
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
  timeout?: number;
  includeFullXr?: boolean;
  includeFunctionResults?: boolean;
  includeContext?: boolean;
}>;
