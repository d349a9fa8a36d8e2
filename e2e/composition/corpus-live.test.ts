import { inventoryOf, LABEL, NAMESPACE } from '@leafward/model';
import { beforeAll, describe, test } from 'vitest';
import { editsOf } from '../planning/corpus.ts';
import { expectAsPlanned } from '../planning/oracle.ts';
import { corpusCase, needsCorpus, OWN_CASE, statusPretender } from './corpus.ts';
import { rigOnOwnPlane } from './own-plane.ts';
import { providerKinds, standIn } from './stand-ins.ts';

const PUBLISHED = [
  'upbound-platform-ref-gcp/postgres',
  'awslabs-crossplane-on-eks/sns-sqs-nested',
  'crossplane-crossplane/aws-postgres-with-vpc',
  'crossplane-crossplane/environment-patches',
  'crossplane-crossplane/environment-multiple',
  'crossplane-crossplane/patch-and-transform',
  'upbound-platform-ref-aws/network-anonymous',
  'upbound-platform-ref-azure/cluster-nested-usage',
  'upbound-platform-ref-azure/mariadb-match-math',
  'upbound-configuration-aws-eks/eks-pipeline',
];
const NAMES = [OWN_CASE, ...(needsCorpus('running published Compositions') ? PUBLISHED : [])];

// The files are applied as they are, API groups included, so they get a control plane of their own.
describe('the corpus, live', () => {
  let rig;

  beforeAll(async () => {
    rig = await rigOnOwnPlane();
    const cases = NAMES.map(corpusCase);
    const [xrds, compositions] = ['xrds', 'compositions'].map((field) =>
      cases.flatMap((given) => given[field]),
    );
    await standIn(rig, providerKinds(compositions, xrds), statusPretender(compositions));
    await rig.controller();
    await rig.apply(
      ['crossplane-system', 'upbound-system'].map((name) => ({ ...NAMESPACE, metadata: { name } })),
    );
    await rig.apply([...cases.flatMap(({ required }) => required), ...compositions, ...xrds]);
    await rig.collectorKnows();
    return () => rig.close();
  });

  async function treeOf(composite) {
    const children = await Promise.all(inventoryOf(composite).map((ref) => rig.get(ref)));
    return [composite, ...(await Promise.all(children.map(treeOf))).flat()];
  }

  test.for(NAMES)(
    '%s becomes Ready, is edited as planned, and then goes without a trace',
    async (name, { expect }) => {
      const { example, composition, compositions } = corpusCase(name);
      const { claim, composite } = await rig.provision(example);
      const tree = await treeOf(composite);
      const templates = composition.spec.resources ?? composition.spec.pipeline[0].input.resources;
      expect(inventoryOf(composite)).toHaveLength(templates.length);
      expect(tree.length > templates.length + 1).toBe(compositions.length > 1);

      const kinds = [...new Map(tree.map(({ apiVersion, kind }) => [kind, { apiVersion, kind }])).values()];
      const labelSelector = `${LABEL.composite}=${composite.metadata.name}`;
      for (const edit of editsOf(composition))
        await expectAsPlanned(
          rig,
          kinds.map((kind) => ({ ...kind, labelSelector })),
          edit,
          { awaitsLater: false },
        );

      const edited = await treeOf(await rig.get(composite));
      await rig.delete(claim ?? composite);
      await rig.gone(claim ?? composite, ...tree, ...edited);
    },
  );
});
