import { CUT_OFF } from '../lab/lab.ts';
import { refusal } from '../lab/proxy.ts';

const TIMED_OUT = refusal(504, 'Timeout: request did not complete within the allotted timeout');
const LATE_MS = 400;

const isWrite = ({ method }) => method !== 'GET';
const always = () => true;

function cutOff(run) {
  run.isCutOff = true;
  return CUT_OFF;
}

const onWatch = (fault) => ({
  suits: isWrite,
  begin: (resource, { run, lagMs }) => run.lab.proxy.watches[fault](resource, lagMs),
  strike(request, forward, trial) {
    this.begin(request.resource, trial);
    return forward(request);
  },
});

/**
 * `strike` answers the request at the fault's position. A fault with `begin` may also set in before the user's
 * first step. One that `kills` lets no further request of the run through, so that to the cluster the process
 * is dead from there on. The real SIGKILL follows, once for a whole batch of runs.
 */
export const FAULTS = {
  'kill-before': { suits: isWrite, kills: true, strike: (_request, _forward, { run }) => cutOff(run) },
  'kill-after': {
    suits: isWrite,
    kills: true,
    async strike(request, forward, { run }) {
      const reply = cutOff(run);
      await forward(request);
      return reply;
    },
  },
  409: {
    suits: isWrite,
    strike: () => refusal(409, 'Operation cannot be fulfilled: the object has been modified'),
  },
  429: { suits: always, strike: () => refusal(429, 'Too many requests', { 'retry-after': '1' }) },
  500: { suits: always, strike: () => refusal(500, 'etcdserver: leader changed') },
  /** The API server gives up, and the write lands afterwards all the same. */
  timeout: {
    suits: always,
    strike(request, forward) {
      setTimeout(() => forward(request).catch(() => {}), LATE_MS);
      return TIMED_OUT;
    },
  },
  /** The write is stored, and neither the reply nor, for a while, the watch says so. */
  'reply-lost': {
    suits: isWrite,
    async strike(request, forward, { run, lagMs }) {
      run.lab.proxy.watches.delay(request.resource, lagMs);
      await forward(request);
      return TIMED_OUT;
    },
  },
  'watch-delayed': onWatch('delay'),
  'watch-410': onWatch('lose'),
};
