import { ownersOf } from '@leafward/model';
import { Tail } from '../../rig/audit.ts';
import { HISTORY_FILE } from '../../rig/referee/recorder.ts';

const RUN_ID = /run\d{5}/;
const UID = /[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}/;

/** Reads the stored changes and the audit log once, and hands each line to the run that it is about. */
export class Journal {
  readonly #runs = new Map();
  readonly #runsByUid = new Map();
  readonly #history;
  readonly #audit;
  readonly #timer;
  #count = 0;

  constructor(state) {
    this.#history = new Tail(state.path(HISTORY_FILE), new Set(['{"revision":']));
    this.#audit = new Tail(state.path('audit.log'), new Set(['{"kind":"Event"']));
    this.#timer = setInterval(() => this.read(), 40);
  }

  newId() {
    return `run${String(++this.#count).padStart(5, '0')}`;
  }

  follow(run) {
    this.#runs.set(run.id, run);
  }

  forget(run) {
    this.#runs.delete(run.id);
    for (const { object } of run.changes) this.#runsByUid.delete(object.metadata.uid);
  }

  /** A composite's connection Secret is named by nothing but the composite's UID. */
  runNamedIn(text) {
    return this.#runs.get(RUN_ID.exec(text)?.[0]) ?? this.#runsByUid.get(UID.exec(text)?.[0]);
  }

  read() {
    for (const line of this.#history.read()) {
      if (!RUN_ID.test(line)) continue;
      const change = JSON.parse(line);
      const { name, namespace, uid } = change.object.metadata;
      const run = this.runNamedIn([name, namespace, ...ownersOf(change.object).map((it) => it.name)].join());
      if (!run) continue;
      this.#runsByUid.set(uid, run);
      run.record(change);
    }
    for (const line of this.#audit.read()) {
      this.runNamedIn(line.slice(line.indexOf('"requestURI"')))?.audit.push(line);
    }
  }

  close() {
    clearInterval(this.#timer);
  }
}
