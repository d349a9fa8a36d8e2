import { execa } from 'execa';
import protobuf from 'protobufjs';
import { REQUEST } from '../../packages/functions/src/remote/messages.ts';
import { fromStruct, toStruct } from '../../packages/functions/src/remote/struct.ts';
import { peer } from './peers.ts';

const root = protobuf.Root.fromJSON(REQUEST.root.toJSON());
protobuf.parse(
  `syntax = "proto3";
  message RenderRequest {
    message Function { string name = 1; string address = 2; }
    message Input {
      Struct composite = 1; Struct composition = 2; repeated Function functions = 3;
      repeated Struct observed = 4; repeated Struct required = 5; Struct xrd = 8;
    }
    Input input = 2;
  }
  message RenderResponse {
    message Event { string severity = 1; string reason = 2; string message = 3; }
    message Output { Struct composite = 1; repeated Struct resources = 2; repeated Event events = 4; }
    Output output = 2;
  }`,
  root,
);

/** One pass of Crossplane's own composite reconciler. Rejects if the pipeline fails. */
export async function crossplaneRender({
  composite,
  composition,
  xrd,
  functions,
  observed = [],
  required = [],
}) {
  const input = {
    composite: toStruct(composite),
    composition: toStruct(composition),
    xrd: xrd && toStruct(xrd),
    functions: [...functions].map(([name, address]) => ({ name, address })),
    observed: observed.map(toStruct),
    required: required.map(toStruct),
  };
  const { stdout, stderr, failed } = await execa(peer('CROSSPLANE_BIN'), ['internal', 'render'], {
    input: root.lookupType('RenderRequest').encode({ input }).finish(),
    encoding: 'buffer',
    reject: false,
  });
  if (failed) throw new Error(`crossplane: ${Buffer.from(stderr)}`);
  const { output } = root.lookupType('RenderResponse').decode(stdout);
  return {
    composite: fromStruct(output.composite),
    resources: output.resources.map(fromStruct),
    events: output.events,
  };
}
