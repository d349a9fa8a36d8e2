import { FINALIZER, hasFinalizer, isDeleting, LABEL } from '@leafward/model';
import { refusal } from '../lab/proxy.ts';
import { explore } from './explorer.ts';

/** Rewrites the body of each write. `edit` changes it in place. */
const editing = (edit) => (request, forward) => {
  if (!request.body) return forward(request);
  const body = JSON.parse(request.body);
  edit(body, request);
  return forward({ ...request, body: JSON.stringify(body) });
};

/**
 * Each safeguard, how the proxy switches it off for one run, a position at which that should show, and the
 * promise that then breaks. The product itself has no such switches. Where the bug needs the collector to act while
 * the controllers are down, `restartsAfter` tells that it has.
 */
const SAFEGUARDS = {
  preconditions: {
    where: 'recreate:timeout:delete-xapps.1',
    breaks: 'P6',
    sabotage: () => editing((body) => delete body.preconditions),
  },
  'inventory first': {
    where: 'create:kill-after:patch-things.1',
    breaks: 'P5',
    sabotage() {
      let hasCreated = false;
      return editing((body, { resource }) => {
        hasCreated ||= resource === 'things';
        if (!hasCreated) delete body.spec?.resourceRefs;
      });
    },
  },
  'the live read before a finalizer goes': {
    where: 'delete-while-creating:reply-lost:patch-things.1',
    breaks: 'P1',
    lagMs: 600_000,
    // The controller reads a resource only if its cache lacks it, so this is what the cache would have said.
    sabotage: () => (request, forward) =>
      request.method === 'GET' && request.resource === 'things'
        ? refusal(404, `things "${request.name}" not found`)
        : forward(request),
  },
  'the anchor': {
    where: 'delete-foreground-request:kill-before:patch-apps.1',
    breaks: 'P1',
    restartsAfter: (run) =>
      run.all('App').every((it) => isDeleting(it) && !hasFinalizer(it, FINALIZER.foreground)),
    sabotage: () =>
      editing((body) => {
        if (body.kind !== 'ClaimAnchor') return;
        const [owner] = body.metadata.ownerReferences;
        owner.blockOwnerDeletion = false;
        // The collector's delete of the anchor would show the foreground request too, so it is refused.
        body.metadata.labels = { [LABEL.owned]: owner.uid };
      }),
  },
  'the owned hold': {
    where: 'delete-foreground-policy:kill-after:delete-xapps.1',
    breaks: 'P3',
    restartsAfter: (run) => run.all('Thing').every(isDeleting),
    sabotage: () =>
      editing(({ metadata }) => {
        if (metadata?.labels?.[LABEL.owned]) metadata.labels[LABEL.owned] = 'nobody';
      }),
  },
};

/** Switches each safeguard off in turn. An outcome fails if the explorer does not find the bug. */
export async function sabotageEach(lab, positions) {
  const mutants = Object.entries(SAFEGUARDS).map(([name, safeguard]) => ({
    ...positions.find(({ id }) => id === safeguard.where),
    ...safeguard,
    name,
  }));
  // A watch that is stalled for good would stop the others, and takes a restart to mend.
  const outcomes = [
    ...(await explore(
      lab,
      mutants.filter(({ lagMs }) => !lagMs),
    )),
    ...(await explore(
      lab,
      mutants.filter(({ lagMs }) => lagMs),
    )),
  ];
  await lab.crash(() => lab.proxy.watches.reset());
  return mutants.map(({ name, where, breaks }) => {
    const report = outcomes.find(({ id }) => id === where).failure ?? 'nothing';
    const found = report.split('\n').find((line) => line.startsWith(`${breaks}: `));
    return { name, found, report, failure: found ? undefined : `${report}\nwithout ${name}, ${breaks} held` };
  });
}
