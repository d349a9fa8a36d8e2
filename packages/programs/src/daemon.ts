import { type ChildProcess, spawn } from 'node:child_process';
import { closeSync, fstatSync, openSync, readFileSync } from 'node:fs';
import { basename } from 'node:path';
import type { Duplex } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { UserError } from '@leafward/model';
import getPort from 'get-port';

export type DaemonOptions = Readonly<{
  command: string;
  args: readonly string[];
  /** Both output streams are appended here. */
  logFile: string;
  env?: NodeJS.ProcessEnv;
  name?: string;
  cwd?: string;
  user?: Readonly<{ uid: number; gid: number }>;
  /** How many pipes it gets, as descriptors from 3 on. */
  pipes?: number;
}>;

const STOP_GRACE_MS = 10_000;
const READY_TIMEOUT_MS = 120_000;

/** A free loopback port. It lies below the range that outgoing connections take, so it stays free. */
export function freePort(preferred?: number): Promise<number> {
  const random = Array.from({ length: 50 }, () => 15_000 + Math.floor(Math.random() * 17_000));
  return getPort({ host: '127.0.0.1', port: preferred ? [preferred, ...random] : random });
}

/** A server that never outlives this process, even if this one is killed. */
export class Daemon {
  readonly name: string;
  /** How it ended: `exit code 1`, `SIGKILL`. */
  readonly ended: Promise<string>;
  readonly #child: ChildProcess;
  readonly #logStart: number;
  #outcome?: string;
  #stopping = false;

  constructor(private readonly options: DaemonOptions) {
    const { command, args, logFile, env, cwd, user, pipes = 0 } = options;
    this.name = options.name ?? basename(command);
    const log = openSync(logFile, 'a', 0o600);
    this.#logStart = fstatSync(log).size;
    // In its own process group, so that Ctrl-C reaches only us, and we stop the servers in order.
    const stdio = ['ignore' as const, log, log, ...Array.from({ length: pipes }, () => 'pipe' as const)];
    const child = spawn(command, args, { stdio, detached: true, env, cwd, ...user });
    for (const pipe of child.stdio ?? []) pipe?.on('error', () => {});
    closeSync(log);
    // The pipe closes when this process ends, however it ends. A line on it calls the kill off.
    const watchdog = spawn('/bin/sh', ['-c', 'read -r _ || kill -s KILL -- "-$0"', String(child.pid)], {
      stdio: ['pipe', 'ignore', 'ignore'],
      detached: true,
    });
    watchdog.stdin.on('error', () => {});
    this.#child = child;
    this.ended = new Promise<string>((resolve) => {
      child.on('error', (error) => resolve(error.message));
      child.on('exit', (code, signal) => resolve(signal ?? `exit code ${code}`));
    }).then((outcome) => {
      watchdog.stdin.end('\n');
      this.#outcome = outcome;
      return outcome;
    });
  }

  get pid(): number | undefined {
    return this.#child.pid;
  }

  get isRunning(): boolean {
    return this.#outcome === undefined;
  }

  pipe(descriptor: number): Duplex {
    return this.#child.stdio[descriptor] as Duplex;
  }

  /** What this run has printed. */
  log(): string {
    return readFileSync(this.options.logFile).subarray(this.#logStart).toString();
  }

  /** The last thing that it has printed, for an error. */
  lastLine(): string {
    return this.log().trim().split('\n').at(-1)?.slice(0, 300) || 'no output';
  }

  /** Calls back if it ends without having been told to. */
  onCrash(callback: (error: UserError) => void): void {
    void this.ended.then((outcome) => this.#stopping || callback(this.#failure(`stopped (${outcome})`)));
  }

  /** Waits until the check passes. A check that rejects is tried again. */
  async ready(check: () => Promise<unknown> | unknown): Promise<this> {
    const deadline = Date.now() + READY_TIMEOUT_MS;
    const passes = async () => check();
    while (!(await passes().catch(() => false))) {
      if (!this.isRunning) throw this.#failure(`stopped while starting (${this.#outcome})`);
      if (Date.now() > deadline) throw this.#failure(`was not ready after ${READY_TIMEOUT_MS / 1000} s`);
      await sleep(100);
    }
    return this;
  }

  signal(signal: NodeJS.Signals): void {
    this.#child.kill(signal);
  }

  async stop(signal: NodeJS.Signals = 'SIGTERM'): Promise<string> {
    this.#stopping = true;
    this.signal(signal);
    const timer = setTimeout(() => this.signal('SIGKILL'), STOP_GRACE_MS);
    return this.ended.finally(() => clearTimeout(timer));
  }

  #failure(what: string): UserError {
    return new UserError(`${this.name} ${what}: ${this.lastLine()}; see ${this.options.logFile}`);
  }
}
