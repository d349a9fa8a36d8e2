import { type Endpoint, type Request, Transport } from '@leafward/core';
import { UserError } from '@leafward/model';

/** Sends a write only while this process may lead. */
export class FencedTransport extends Transport {
  constructor(
    endpoint: Endpoint,
    private readonly mayWrite: () => boolean,
  ) {
    super(endpoint);
  }

  override async send(request: Request): ReturnType<Transport['send']> {
    if (request.method !== 'GET' && !this.mayWrite()) throw new UserError('this process no longer leads');
    return super.send(request);
  }
}
