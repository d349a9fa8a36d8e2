import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { compositionProblems } from '@leafward/functions';
import { describe, test } from 'vitest';
import { corpusCase, corpusCases, needsCorpus, OWN_CASE } from './corpus.ts';

const published = needsCorpus('rendering published Compositions') ? corpusCases() : [];
const cases = [corpusCase(OWN_CASE), ...published];

describe('the corpus', () => {
  test.for(cases)('$name renders', async (given, { expect, onTestFinished }) => {
    const dir = await mkdtemp(join(tmpdir(), 'leafward-corpus-'));
    onTestFinished(() => rm(dir, { recursive: true }));
    const { documents, warnings } = await given.render(dir);
    // One of them composes nothing, and only fills in its status.
    expect(documents.length > 1 || Object.keys(documents[0].status).length > 1).toBe(true);
    // A resource may wait for a field that a sibling has yet to give, but nothing else may be amiss.
    expect(
      warnings.filter((warning) => !/which is required|the XRD has no such field/.test(warning)),
    ).toEqual([]);
    const problems = given.compositions.flatMap(({ spec }) => compositionProblems(spec));
    expect(problems.filter((problem) => !problem.includes('has no effect'))).toEqual([]);
  });
});
