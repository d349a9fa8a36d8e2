import { expect, test } from 'vitest';
import { commandLineOf, optionsOf } from './arguments.ts';
import { functionImageOf } from './function-image.ts';

const image = {
  root: '/image',
  entrypoint: ['/run'],
  cmd: ['serve'],
  env: ['A=1=2', 'B=1'],
  workingDir: '/',
  writable: [],
};
const hostname = 'pod';

test.each([
  [{}, ['/run', 'serve']],
  [{ args: ['--debug'] }, ['/run', '--debug']],
  [{ command: ['/other'] }, ['/other']],
])('the command line is as in Kubernetes: %j', (process, want) => {
  expect(commandLineOf(image, { hostname, ...process })).toEqual(want);
});

test('flags alone are no program', () => {
  expect(() => commandLineOf({ ...image, entrypoint: [] }, { hostname, args: ['--insecure'] })).toThrow(
    'no entrypoint',
  );
});

test("the container's variables win over the image's, and stay text", () => {
  const options = (env: Record<string, string>) =>
    optionsOf(image, { hostname, env }, []).replaceAll('\0', '|');
  expect(options({ B: 'x --bind' })).toContain('|--setenv|A|1=2|--setenv|B|x --bind|');
  expect(() => options({ B: 'x\0y' })).toThrow('zero byte');
});

const annotated = (key: string, value: string) => ({
  annotations: { [`render.crossplane.io/runtime-docker-${key}`]: value },
});

test.each([
  [{}, { image: 'a.test/f:v1', policy: 'IfNotPresent', env: {} }],
  [{ pullPolicy: 'Always' }, { policy: 'Always' }],
  [{ pullPolicy: 'Always', ...annotated('pull-policy', 'Never') }, { policy: 'Never' }],
  [annotated('image', 'b.test/f:v2'), { image: 'b.test/f:v2' }],
  [annotated('env', 'A=1,B='), { env: { A: '1', B: '' } }],
])('a Function says what to run: %j', (given, want) => {
  expect(functionImageOf({ package: 'a.test/f:v1', ...given })).toMatchObject(want);
});

test.each([
  [{ package: '--privileged' }, 'is not of the form HOST/REPOSITORY:TAG'],
  [annotated('pull-policy', 'Sometimes'), 'must be one of Always'],
  [annotated('env', 'A'), 'must be of the form NAME=value'],
])('a bad Function is refused: %j', (given, message) => {
  expect(() => functionImageOf({ package: 'a.test/f:v1', ...given })).toThrow(message);
});
