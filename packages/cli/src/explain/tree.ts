import { readSubjectOrRemains } from '@leafward/inspect/read/subject';
import { surveyLive } from '@leafward/inspect/read/survey';
import type { ObjectName } from '@leafward/inspect/resolve';
import { type ObjectOptions, withCluster } from '@leafward/inspect/resolve';
import { printable } from '@leafward/inspect/show/text';
import { describe, printableLines, refOf, sameJson } from '@leafward/model';
import { type Outline, outlineOf } from '@leafward/teardown';
import { showDot, showMermaid, showOutline } from './show/outline.ts';
import { asData, keepFrame, print, redraw } from './show/screen.ts';

const FORMATS = {
  text: showOutline,
  dot: showDot,
  mermaid: showMermaid,
  json: (outline: Outline) => asData(outline, 'json'),
  yaml: (outline: Outline) => asData(outline, 'yaml'),
};

type Options = ObjectOptions & Readonly<{ output: keyof typeof FORMATS; watch?: boolean }>;

const opens = () => false;

export const tree = (name: ObjectName, options: Options): Promise<void> =>
  withCluster(options, async (cluster) => {
    const { output, watch, namespace } = options;
    const show = FORMATS[output];
    const { object, snapshot, note } = await readSubjectOrRemains(cluster, name, namespace, opens);
    if (note) console.error(printableLines(note));
    if (!watch) return print(show(outlineOf(snapshot, object)));

    // The composite outlives a claim that is deleted in the background.
    const composites = snapshot
      .childrenOf(object)
      .filter((child) => snapshot.rootOf(child) === object && !snapshot.ownerOf(child));
    const roots = [object, ...composites].map(refOf);
    let last: Outline | undefined;
    for await (const now of surveyLive(cluster, { roots, opens })) {
      const [root] = roots.flatMap((ref) => now.get(ref) ?? []);
      if (!root && roots.some((ref) => now.faultOf(ref))) continue;
      if (!root) break;
      const outline = outlineOf(now, root);
      if (process.stdout.isTTY && output === 'text') redraw(show(outline));
      else if (!sameJson(outline, last))
        print([...(last ? [output === 'yaml' ? '---' : ''] : []), ...show(outline)]);
      last = outline;
    }
    if (process.stdout.isTTY) keepFrame();
    console.error(printable(`${describe(object)} is gone.`));
  });
