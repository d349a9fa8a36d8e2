import protobuf from 'protobufjs';

// Each level of JSON takes two, so the default of 100 would refuse a composed CRD with a deep schema.
protobuf.util.recursionLimit = protobuf.Reader.recursionLimit = 256;

// The parts of apiextensions.fn.proto.v1 that a Composition uses. v1beta1 is the same on the wire.
// The generated code in Crossplane's SDK stops at 32 levels of JSON, and drops a field named __proto__.
// Enumerations are declared as the integers that they are sent as.
const { root } = protobuf.parse(`
  syntax = "proto3";

  message Struct { map<string, Value> fields = 1; }
  message List { repeated Value values = 1; }
  message Value {
    oneof kind { int32 nothing = 1; double number = 2; string text = 3; bool flag = 4; Struct struct = 5; List list = 6; }
  }

  message Resource { Struct resource = 1; map<string, bytes> connectionDetails = 2; int32 ready = 3; }
  message State { Resource composite = 1; map<string, Resource> resources = 2; }

  message Request {
    message Meta { string tag = 1; repeated int32 capabilities = 2; }
    message Resources { repeated Resource items = 1; }
    message Credentials { message Data { map<string, bytes> data = 1; } Data credentialData = 1; }
    message Schema { Struct openapiV3 = 1; }
    Meta meta = 1;
    State observed = 2;
    State desired = 3;
    Struct input = 4;
    Struct context = 5;
    map<string, Resources> extraResources = 6;
    map<string, Credentials> credentials = 7;
    map<string, Resources> requiredResources = 8;
    map<string, Schema> requiredSchemas = 9;
  }

  message Response {
    message Meta { message Duration { int64 seconds = 1; int32 nanos = 2; } Duration ttl = 2; }
    message Result { int32 severity = 1; string message = 2; string reason = 3; int32 target = 4; }
    message Condition { string type = 1; int32 status = 2; string reason = 3; string message = 4; int32 target = 5; }
    message Selector {
      message Labels { map<string, string> labels = 1; }
      string apiVersion = 1;
      string kind = 2;
      oneof match { string matchName = 3; Labels matchLabels = 4; }
      string namespace = 5;
    }
    message Requirements {
      map<string, Selector> extraResources = 1;
      map<string, Selector> resources = 2;
      map<string, Selector> schemas = 3;
    }
    Meta meta = 1;
    State desired = 2;
    repeated Result results = 3;
    Struct context = 4;
    Requirements requirements = 5;
    repeated Condition conditions = 6;
  }
`);

export const REQUEST = root.lookupType('Request');
export const RESPONSE = root.lookupType('Response');

type Map<Item> = Record<string, Item>;

export type Struct = { fields: Map<Value> };
export type Value = {
  kind?: 'nothing' | 'number' | 'text' | 'flag' | 'struct' | 'list';
  nothing?: 0;
  number?: number;
  text?: string;
  flag?: boolean;
  struct?: Struct;
  list?: { values: Value[] };
};
export type Resource = { resource?: Struct | null; connectionDetails?: Map<Uint8Array>; ready?: number };
export type Selector = {
  apiVersion: string;
  kind: string;
  match?: 'matchName' | 'matchLabels';
  matchName: string;
  matchLabels: { labels: Map<string> } | null;
  namespace: string;
};

export type Response = {
  meta: { ttl: { seconds: unknown; nanos: number } | null } | null;
  desired: { composite: Resource | null; resources: Map<Resource> } | null;
  context: Struct | null;
  results: { severity: number; message: string; reason: string; target: number }[];
  conditions: { type: string; status: number; reason: string; message: string; target: number }[];
  requirements: Record<'extraResources' | 'resources' | 'schemas', Map<Selector>> | null;
};
