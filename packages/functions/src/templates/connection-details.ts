import { dig } from '@leafward/model';
import type { ObservedResource } from '../built-ins/api.ts';
import { Fault, need } from '../fault.ts';
import { readPath } from '../field-path.ts';
import { goJson } from '../go/types.ts';
import { type Compiler, compilePath } from './compiler.ts';
import type { ConnectionDetailSpec } from './schema.ts';

export type ConnectionDetail = Readonly<{
  name: string;
  /** Undefined while the source is missing. */
  read(observed: ObservedResource): Uint8Array | undefined;
}>;

function typeOf(spec: ConnectionDetailSpec): NonNullable<ConnectionDetailSpec['type']> {
  if (spec.type) return spec.type;
  if (typeof spec.value === 'string') return 'FromValue';
  return spec.fromFieldPath && !spec.fromConnectionSecretKey ? 'FromFieldPath' : 'FromConnectionSecretKey';
}

export function compileConnectionDetail(spec: ConnectionDetailSpec, compiler: Compiler): ConnectionDetail {
  switch (typeOf(spec)) {
    case 'FromValue': {
      const bytes = Buffer.from(need(spec, 'value'));
      return { name: need(spec, 'name'), read: () => bytes };
    }
    case 'FromConnectionSecretKey': {
      const key = need(spec, 'fromConnectionSecretKey');
      return {
        name: spec.name || key,
        read: ({ connectionDetails }) => dig(connectionDetails, key) as Uint8Array | undefined,
      };
    }
    case 'FromFieldPath': {
      const path = compilePath(need(spec, 'fromFieldPath'), 'fromFieldPath', compiler);
      return {
        name: need(spec, 'name'),
        read({ resource }) {
          try {
            const value = readPath(resource, path());
            return value === undefined
              ? value
              : Buffer.from(typeof value === 'string' ? value : goJson(value));
          } catch (error) {
            if (error instanceof Fault) return undefined;
            throw error;
          }
        },
      };
    }
  }
}
