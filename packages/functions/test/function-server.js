import { Server, ServerCredentials } from '@grpc/grpc-js';
import { REQUEST, RESPONSE } from '../src/remote/messages.ts';

export { fromStruct, toStruct } from '../src/remote/struct.ts';

/** A function over gRPC on loopback. `answer` gets and gives the protocol's messages. */
export async function serveFunction(answer, { version = 'v1', host = '127.0.0.1', port = 0, tls } = {}) {
  const server = new Server();
  const run = {
    path: `/apiextensions.fn.proto.${version}.FunctionRunnerService/RunFunction`,
    requestDeserialize: (bytes) => REQUEST.decode(bytes),
    responseSerialize: (message) => Buffer.from(RESPONSE.encode(message).finish()),
  };
  server.addService({ run }, { run: async ({ request }, done) => done(null, await answer(request)) });
  const credentials = tls
    ? ServerCredentials.createSsl(
        Buffer.from(tls.ca),
        [{ private_key: Buffer.from(tls.key), cert_chain: Buffer.from(tls.cert) }],
        true,
      )
    : ServerCredentials.createInsecure();
  const bound = await new Promise((resolve, reject) => {
    server.bindAsync(`${host}:${port}`, credentials, (error, found) =>
      error ? reject(error) : resolve(found),
    );
  });
  return { port: bound, address: `127.0.0.1:${bound}`, stop: () => server.forceShutdown() };
}
