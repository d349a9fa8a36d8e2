import { basename } from 'node:path';
import { dig, UserError } from '@leafward/model';
import { filesAt, manifestsOf } from '../files/manifests.ts';
import { parseTypedYaml } from '../files/pasted.ts';
import { readText } from '../files/read-text.ts';
import { isTest, type Test, testSpecOf } from './test-kind.ts';

/** A file or a test that cannot be read. It counts as a test that failed. */
export type Unreadable = Readonly<{ file: string; name: string; fault: string }>;

const MENTIONS_TEST = /\bkind\W+Test\b/i;

function testsIn(file: string, isInDirectory: boolean): (Test | Unreadable)[] {
  const attempt = <T>(name: string, work: () => T[]): (T | Unreadable)[] => {
    try {
      return work();
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      return [{ file, name, fault: error.message }];
    }
  };
  return attempt(basename(file), () => {
    const text = readText(file);
    // A directory holds other YAML too, and some of it, such as a chart's templates, does not parse.
    const isMeant =
      (/\bgiven\W*:/.test(text) && /\bexpect\W*:/.test(text)) ||
      (text.includes('leafward.dev/') && MENTIONS_TEST.test(text));
    if (isInDirectory && !isMeant) return [];
    const objects = parseTypedYaml(text, file).flatMap((document) => manifestsOf(document, file));
    // By its shape too, so that a test with a misspelt kind does not pass by not running.
    const tests = objects.filter(
      ({ object }) => isTest(object) || (dig(object, 'spec', 'given') && dig(object, 'spec', 'expect')),
    );
    if (tests.length === 0 && !isInDirectory) throw new UserError(`${file}: holds no Test`);
    return tests.flatMap((at) =>
      attempt(at.object.metadata.name || basename(file), () => [{ ...at, file, spec: testSpecOf(at) }]),
    );
  });
}

export function findTests(paths: readonly string[]): (Test | Unreadable)[] {
  const files = new Set(paths.flatMap(filesAt));
  return [...files].flatMap((file) => testsIn(file, !paths.includes(file)));
}
