import { readFile } from 'node:fs/promises';
import { request } from 'node:https';
import { json } from 'node:stream/consumers';

const base64 = (text) => Buffer.from(text).toString('base64');
const text = (encoded) => Buffer.from(encoded, 'base64').toString();

async function call(state, method, body) {
  const files = ['etcd-ca.crt', 'etcd.crt', 'etcd.key'].map((name) => readFile(state.path('pki', name)));
  const [ca, cert, key] = await Promise.all(files);
  const url = `https://127.0.0.1:${state.ports.etcd}/v3/kv/${method}`;
  const reply = await new Promise((resolve, reject) =>
    request(url, { method: 'POST', ca, cert, key }, resolve).on('error', reject).end(JSON.stringify(body)),
  );
  if (reply.statusCode !== 200) throw new Error(`etcd answered ${reply.statusCode} to ${method}`);
  return json(reply);
}

/** Each stored object whose key or value matches, by its key. */
export async function dump(state, pattern) {
  const { kvs } = await call(state, 'range', { key: base64('/registry/'), range_end: base64('/registry0') });
  const entries = kvs.map(({ key, value }) => [text(key), text(value)]);
  return Object.fromEntries(
    entries.filter((entry) => pattern.test(entry.join())).map(([key, value]) => [key, JSON.parse(value)]),
  );
}

/** Straight into storage, since the API server would give each a new UID. */
export async function load(state, objects) {
  for (const [key, object] of Object.entries(objects)) {
    await call(state, 'put', { key: base64(key), value: base64(JSON.stringify(object)) });
  }
}
