import { isConditionTrue } from '@leafward/model';
import pMap from 'p-map';
import { expect, test } from 'vitest';
import { inClaimNamespace } from '../lab/apis.ts';
import { refusal } from '../lab/proxy.ts';

const numbers = (length) => Array.from({ length }, (_, index) => String(index));

export function fairness(lab) {
  test('a failing, a flapping and a huge composite keep nobody waiting', async () => {
    const [failing, flapping, huge, ordinary] = await Promise.all(numbers(4).map(() => lab().newRun()));

    failing.intercept = (request, forward) =>
      request.resource === 'configmaps' ? refusal(500, 'out of order') : forward(request);
    await failing.apply(failing.claim('plain'));

    // No create of the huge one's is answered until the ordinary claim is Ready.
    const unanswered = [];
    huge.intercept = (request, forward) =>
      request.resource === 'configmaps'
        ? new Promise((resolve) => unanswered.push(resolve)).then(() => forward(request))
        : forward(request);
    const resources = Object.fromEntries(numbers(100).map((n) => [`n${n}`, inClaimNamespace('ConfigMap')]));
    await huge.apply(lab().rig.composition({ resources, metadata: { name: huge.id } }));
    const hugeClaim = await huge.apply(huge.claim(huge.id));
    await huge.until('its first create', () => unanswered.length > 0);

    await flapping.provision(flapping.claim('single'));
    const [thing] = flapping.all('network');
    let rounds = 0;
    flapping.intercept = async (request, forward) => {
      const reply = await forward(request);
      if (request.resource === 'things') await rival();
      return reply;
    };
    const rival = () => flapping.patch(thing, { spec: { forProvider: { size: 100 + rounds++ } } });
    await rival();
    await flapping.until('a fight', () => rounds > 5);

    await ordinary.provision(ordinary.claim('pair'));
    expect(huge.all('ConfigMap')).toEqual([]);

    for (const run of [failing, flapping, huge]) run.intercept = (request, forward) => forward(request);
    for (const answer of unanswered) answer();
    await Promise.all([huge.ready(hugeClaim), failing.ready(failing.claim('plain'))]);
    await flapping.until('the last word', () => flapping.live(thing).spec.forProvider.size === 1);
  });

  test('a burst of 1,000 claims does not starve a claim in another namespace', async () => {
    const [busy, quiet] = [await lab().newRun(), await lab().newRun()];
    // All are waiting when the controllers start, and the quiet one is listed last.
    await lab().crash(async () => {
      await pMap(numbers(1_000), (name) => busy.user.apply(busy.claim('plain', {}, { name })), {
        concurrency: 8,
      });
      await quiet.apply(quiet.claim('plain'));
    });
    await quiet.ready(quiet.claim('plain'));
    await lab().controller.kill();
    const { revision } = quiet.changes.find(
      ({ object }) => object.kind === 'App' && isConditionTrue(object, 'Ready'),
    );
    const ahead = busy.changes.filter(
      (it) => it.created && it.object.kind === 'XApp' && it.revision < revision,
    );
    expect(ahead.length).toBeLessThan(250);
  });
}
