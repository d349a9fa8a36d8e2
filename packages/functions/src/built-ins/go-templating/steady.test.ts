import { randomUUID } from 'node:crypto';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { compose, composite, live, pipeline, step } from '../../../test/compose.js';
import { inline } from '../../../test/go-templating/run.js';
import { timeMatters } from './steady.ts';

const bucket = (name, spec) => `---
apiVersion: cloud.example.org/v1
kind: Bucket
metadata: { annotations: { {{ setResourceNameAnnotation ${name} }} } }
spec:
${spec}
`;

/** Renders one composite again and again. Each call gives the specs of its resources. */
function compositeWith(template, rest) {
  const [steps, uid] = [pipeline(step('go-templating', inline(template, rest))), randomUUID()];
  return async (spec = {}, observed = []) => {
    const { resources, message, ttlMs } = await compose(steps, { xr: composite(spec, { uid }), observed });
    const specs = [...(resources ?? [])].map(([name, { object }]) => [name, object.spec]);
    return { ...Object.fromEntries(specs), ...(message && { message }), ...(ttlMs && { ttlMs }) };
  };
}

function liveWith(name, spec) {
  const object = live(name, { spec });
  return { ...object, metadata: { ...object.metadata, uid: randomUUID() } };
}

describe('random values', () => {
  test('stay the same for a composite, and differ between composites and places', async () => {
    const calls = [
      'randAlphaNum 20',
      'randAlphaNum 20',
      'uuidv4',
      'randBytes 20',
      'shuffle "abcdefghijklmnopq"',
      'bcrypt "a"',
      'encryptAES "k" "a"',
      'genPrivateKey "ed25519"',
    ];
    const template = bucket('"a"', calls.map((call) => `- {{ ${call} | quote }}`).join('\n'));
    const [one, other] = [compositeWith(template), compositeWith(template)];
    const first = await one();
    expect(await one({ edited: true })).toEqual(first);
    expect(new Set([...first.a, ...(await other()).a]).size).toBe(calls.length * 2);
  });

  const perUser = `{{ range .observed.composite.resource.spec.users }}${bucket(
    '.name',
    '  password: {{ with getComposedResource $ .name }}{{ .spec.password }}{{ else }}{{ randAlpha 20 }}{{ end }}',
  )}{{ end }}`;

  test('that one resource has kept are never drawn for another', async () => {
    const render = compositeWith(perUser);
    const { ann } = await render({ users: [{ name: 'ann' }] });
    const both = await render({ users: [{ name: 'bob' }, { name: 'ann' }] }, [liveWith('ann', ann)]);
    expect(both.ann).toEqual(ann);
    expect(both.bob).not.toEqual(ann);
  });

  test('are drawn afresh, once, for a resource that was deleted', async () => {
    const [render, spec] = [compositeWith(perUser), { users: [{ name: 'ann' }] }];
    const first = await render(spec);
    await render(spec, [liveWith('ann', first.ann)]);
    const second = await render(spec);
    expect(second).not.toEqual(first);
    expect(await render(spec)).toEqual(second);
  });
});

describe('the clock', () => {
  function clockAt(time) {
    vi.useFakeTimers({ toFake: ['Date'], now: new Date(`2030-01-01T${time}Z`) });
    onTestFinished(() => vi.useRealTimers());
    return (later) => vi.setSystemTime(new Date(`2030-01-01T${later}Z`));
  }
  const STAMP = '  stamp: {{ now | date "15:04:05" | quote }}';

  test('a timestamp stands until something else changes, also where it is read back', async () => {
    const moveTo = clockAt('10:00:00');
    const render = compositeWith(
      bucket(
        '"a"',
        `${STAMP}\n  size: {{ .observed.composite.resource.spec.size }}\n  last: {{ (getComposedResource . "a").spec.stamp | quote }}`,
      ),
    );
    const stamps = [];
    let observed = [];
    for (const [time, size] of [
      ['10:00:00', 1],
      ['10:00:01', 1],
      ['10:05:00', 1],
      ['11:00:00', 2],
      ['11:00:01', 2],
      ['12:00:00', 2],
    ]) {
      moveTo(time);
      const { a } = await render({ size }, observed);
      observed = [live('a', { spec: a })];
      stamps.push(a.stamp);
    }
    expect(stamps).toEqual(['10:00:00', '10:00:00', '10:00:00', '11:00:00', '11:00:00', '11:00:00']);
  });

  test('a decision follows the time, and is looked at again after the TTL', async () => {
    const moveTo = clockAt('17:00:00');
    const render = compositeWith(bucket('"a"', `${STAMP}\n  replicas: {{ ternary 3 0 (lt now.Hour 18) }}`), {
      ttl: '5m',
    });
    expect(await render()).toEqual({ a: { stamp: '17:00:00', replicas: 3 }, ttlMs: 300_000 });
    moveTo('18:02:00');
    expect((await render()).a).toEqual({ stamp: '18:02:00', replicas: 0 });
  });

  test('a failure that time mends does not last', async () => {
    const moveTo = clockAt('08:00:00');
    const render = compositeWith(
      `{{ if lt now.Hour 9 }}{{ fail "too early" }}{{ end }}${bucket('"a"', STAMP)}`,
    );
    expect((await render()).message).toContain('too early');
    moveTo('09:00:00');
    expect((await render()).a).toEqual({ stamp: '09:00:00' });
  });

  test.each([
    ['nothing has changed', 'a', 'a', 'a', false],
    ['only a timestamp has', 'a\n1', 'a\n2', 'a\n3', false],
    ['another line has', 'a\n1', 'b\n2', 'b\n3', true],
    ['a line has come', 'a', 'a\nb', 'a\nb', true],
    ['it fails now', 'a', undefined, undefined, true],
  ])('time matters or not if %s', (_, held, present, soon, matters) => {
    expect(timeMatters(held, present, soon)).toBe(matters);
  });
});
