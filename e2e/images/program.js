// The program of the packages that these tests run. It listens on every interface, so it is only for a sandbox.
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer, request } from 'node:https';
import { connect } from 'node:net';
import { hostname } from 'node:os';
import { json } from 'node:stream/consumers';
import { fromStruct, serveFunction, toStruct } from '../../packages/functions/test/function-server.js';

const { argv, env } = process;
const PORT = 9443;
const ACCOUNT = '/var/run/secrets/kubernetes.io/serviceaccount';

const text = (path) => readFileSync(path, 'utf8');
const serverTls = () => {
  const [ca, cert, key] = ['ca.crt', 'tls.crt', 'tls.key'].map((it) =>
    text(`${env.TLS_SERVER_CERTS_DIR}/${it}`),
  );
  return { ca, cert, key };
};

function canWrite(path) {
  try {
    writeFileSync(path, '');
    return true;
  } catch {
    return false;
  }
}

const canReach = (host, port) =>
  new Promise((resolve) => {
    const socket = connect(port, host, () => resolve(Boolean(socket.destroy())));
    socket.on('error', () => resolve(false));
  });

/** Composes a ConfigMap that says what the function can see of the file and the port that its input names. */
async function describeSurroundings({ input }) {
  const { file = '/', port, exit } = input ? fromStruct(input) : {};
  if (exit) {
    console.error(exit);
    process.exit(1);
  }
  const seen = {
    version: text('/version'),
    user: process.getuid(),
    processes: readdirSync('/proc').filter((name) => /^\d+$/.test(name)).length,
    greeting: env.GREETING,
    seesFile: existsSync(file),
    seesVariable: 'OF_THE_USER' in env,
    writesRoot: canWrite('/new'),
    writesTmp: canWrite('/tmp/new'),
    reachesMachine: !!port && ((await canReach('127.0.0.1', port)) || (await canReach('10.0.2.2', port))),
  };
  const data = { seen: JSON.stringify(seen) };
  const resource = toStruct({
    apiVersion: 'v1',
    kind: 'ConfigMap',
    metadata: { namespace: 'default' },
    data,
  });
  return { desired: { resources: { seen: { resource, ready: 1 } } } };
}

/** Converts by noting who did, and tells the API server, with its own token, how it was started. */
function provide() {
  createServer(serverTls(), async (incoming, outgoing) => {
    if (incoming.method === 'GET') return outgoing.end();
    const { request: asked, ...review } = await json(incoming);
    const convertedObjects = asked.objects.map((object) => ({
      ...object,
      apiVersion: asked.desiredAPIVersion,
      spec: { ...object.spec, convertedBy: text('/version') },
    }));
    const response = { uid: asked.uid, convertedObjects, result: { status: 'Success' } };
    outgoing.setHeader('content-type', 'application/json').end(JSON.stringify({ ...review, response }));
  }).listen(PORT);

  const data = { args: argv.slice(2).join(' '), certificates: env.WEBHOOK_TLS_CERT_DIR, token: env.TOKEN };
  const report = () =>
    request(
      {
        method: 'POST',
        host: env.KUBERNETES_SERVICE_HOST,
        port: env.KUBERNETES_SERVICE_PORT,
        path: `/api/v1/namespaces/${env.POD_NAMESPACE}/configmaps?fieldManager=provider`,
        ca: text(`${ACCOUNT}/ca.crt`),
        headers: { authorization: `Bearer ${text(`${ACCOUNT}/token`)}` },
      },
      (answer) => answer.resume().statusCode === 403 && setTimeout(report, 200),
    ).end(JSON.stringify({ metadata: { name: hostname(), labels: { started: env.PROVIDER_NAME } }, data }));
  report();
}

if (env.BROKEN) {
  console.error(env.BROKEN);
  process.exit(3);
}
process.on('SIGTERM', () => process.exit());
if (env.PROVIDER_NAME) provide();
else {
  const tls = argv.includes('--insecure') ? undefined : serverTls();
  void serveFunction(describeSurroundings, { host: '0.0.0.0', port: PORT, tls });
}
