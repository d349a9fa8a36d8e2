import { createComposer } from '@leafward/functions';
import { isComposite, keyOf } from '@leafward/model';
import { orderIn, Snapshot, shortNameOf } from '@leafward/teardown';
import { expect, test } from 'vitest';
import { inferEdges } from '../../packages/teardown/src/infer/infer.ts';
import { corpusCases, needsCorpus, OWN_CASE } from '../composition/corpus.ts';
import { provisionOffline } from './provision-offline.ts';

test('the edges inferred over a small platform', async () => {
  const { objects, faults } = await provisionOffline(await createComposer(), OWN_CASE);
  const nameAt = (key) => shortNameOf(objects.find((object) => keyOf(object) === key));
  expect(faults).toEqual([]);
  expect(
    inferEdges(objects)
      .map(({ from, to }) => `${nameAt(from)} -> ${nameAt(to)}`)
      .sort(),
  ).toEqual(['database -> subnet-group', 'subnet -> vpc', 'subnet-group -> subnet']);
});

test.runIf(needsCorpus('inferring the order of published Compositions'))(
  'the edges inferred over the corpus',
  async ({ expect }) => {
    const composer = await createComposer();
    const totals = { cases: 0, objects: 0, edges: 0, 'from selectors': 0, 'dropped for a cycle': 0 };
    const report = [];
    for (const { name } of corpusCases()) {
      const { objects, uses, faults } = await provisionOffline(composer, name);
      const snapshot = new Snapshot({ objects, hidden: new Set(), unlisted: [], hasLeafward: true });
      const edges = inferEdges(objects);
      const pairOf = ({ from, to }) => `${from} ${to}`;
      expect(edges.map(pairOf), `${name}: every resolved selector is an edge`).toEqual(
        expect.arrayContaining([...uses]),
      );
      const dropped = objects
        .filter(isComposite)
        .flatMap((composite) => orderIn(snapshot, composite).dropped);
      const lost = dropped.filter(({ edge }) => edge.source !== 'attachment');
      expect(lost, `${name}: a cycle costs no edge that an object itself shows`).toEqual([]);
      totals['dropped for a cycle'] += dropped.length;

      const label = (key) => `${shortNameOf(snapshot.at(key))} (${snapshot.at(key).kind})`;
      const others = edges.filter((edge) => !uses.has(pairOf(edge)));
      report.push(
        `${name}: ${edges.length} edges, ${uses.size} from selectors${faults.length > 0 ? '; does not render in full' : ''}`,
        ...others
          .map(({ from, to, source, via }) => `  ${label(from)} -> ${label(to)}: ${source}, ${via}`)
          .sort(),
      );
      totals.cases += 1;
      totals.objects += new Set(objects.map(keyOf)).size;
      totals.edges += edges.length;
      totals['from selectors'] += uses.size;
    }
    composer.close();
    const summary = Object.entries(totals).map(([what, count]) => `${count} ${what}`);
    await expect(`${[summary.join(', '), '', ...report].join('\n')}\n`).toMatchFileSnapshot(
      'corpus-edges.txt',
    );
  },
);
