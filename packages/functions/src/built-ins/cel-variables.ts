import type { FunctionRequest, State, WantedResource } from './api.ts';

/** A CEL expression sees the protocol's messages, with its field names and its numbers for readiness. */
export function celVariablesOf({ observed, desired, context }: FunctionRequest) {
  const message = ({ resource, connectionDetails = {}, ready }: WantedResource) => ({
    resource,
    connection_details: connectionDetails,
    ready: ready === undefined ? 0n : ready ? 1n : 2n,
  });
  const state = ({ composite, resources }: State<WantedResource>) => ({
    composite: message(composite),
    resources: Object.fromEntries([...resources].map(([name, resource]) => [name, message(resource)])),
  });
  return { observed: state(observed), desired: state(desired), context };
}
