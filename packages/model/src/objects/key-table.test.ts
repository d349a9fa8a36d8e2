import { expect, test } from 'vitest';
import { LABELS, RECORDS, SETTINGS } from './key-table.ts';

const table = (head, rows) =>
  [head, head.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');

function valueCell(value) {
  if (value === 'duration') return 'A duration, such as `24h`';
  return value.example ? `\`${value.example}\`` : value.map((choice) => `\`"${choice}"\``).join(', ');
}

const settings = table(
  ['Key', 'On', 'Value', 'Effect'],
  Object.values(SETTINGS).map(({ name, page, on, value, meaning }) => [
    `[\`${name}\`](${page})`,
    on.join(', '),
    valueCell(value),
    meaning,
  ]),
);
const recorded = (rows) =>
  table(
    ['Key', 'On', 'Meaning'],
    Object.values(rows).map(({ name, on, meaning }) => [`\`${name}\``, on, meaning]),
  );

const PAGE = `<!-- Generated from packages/model/src/objects/key-table.ts by: npx pnpm keys -->

# Annotations and labels

Every key on this page begins with \`leafward.dev/\`. For example, this gives the claims of an API a day of grace:

\`\`\`sh
kubectl annotate xrd xdatabases.example.org leafward.dev/delete-grace=24h
\`\`\`

## Annotations that you set

An unknown key or a bad value is reported on the object. A bad value reads as the careful choice, never as "off", and
a misspelling of \`protected\` refuses deletes too.

A setting takes effect only on the objects that the column "On" names. Anywhere else, or as a label, it is an error in
\`leafward validate\`. In a cluster, an XRD, claim, composite, Usage, DeletionGuard or managed resource of Leafward's then
has \`Synced: False\`, and keeps working. A Composition gets an event, and a setting that is rendered onto a resource is
reported on its composite. On any other object, only \`validate\` sees the mistake.

${settings}

## Annotations that Leafward records

Keep these in backups, and out of Git.

${recorded(RECORDS)}

## Labels

${recorded(LABELS)}
`;

test('docs/keys.md is up to date (if not, run: npx pnpm keys)', async () => {
  await expect(PAGE).toMatchFileSnapshot('../../../../docs/keys.md');
});
