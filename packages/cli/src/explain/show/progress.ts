import { nameOf, paint, printable, table } from '@leafward/inspect/show/text';
import type { Spell } from '@leafward/inspect/spell';
import { listSome } from '@leafward/model';
import type { Expected, Finding, Stage } from '@leafward/teardown';
import { showCauses } from './findings.ts';
import { keepFrame, print, redraw } from './screen.ts';

export type Frame = Readonly<{
  stages: readonly Stage[];
  /** The IDs of the entries that are over. */
  done: ReadonlySet<string>;
  /** Root causes that need a person. */
  causes: readonly Finding[];
}>;

export type Display = Readonly<{ show(frame: Frame): void; end(): void }>;

export const causeId = ({ object, reason }: Finding): string => `${nameOf(object)} ${reason}`;

const labelOf = ({ resource, object }: Expected) => printable(resource ?? nameOf(object));

/** One line a wave, redrawn in place. */
export const liveDisplay = (spell: Spell): Display => ({
  show({ stages, done, causes }) {
    const current = stages.find(({ entries }) => entries.some(({ id }) => !done.has(id)));
    const rows = stages.map((stage) => {
      const left = stage.entries.filter(({ id }) => !done.has(id));
      const [mark, colour] =
        left.length === 0 ? ['✓', paint.green] : stage === current ? ['▸', paint.yellow] : ['·', paint.dim];
      const count = `${stage.entries.length - left.length}/${stage.entries.length}`;
      const names = listSome((left.length > 0 ? left : stage.entries).map(labelOf));
      return [
        [`${mark} ${stage.title}`, colour],
        count,
        [names, stage === current ? String : paint.dim],
      ] as const;
    });
    const waiting = causes.length > 0 ? ['', 'Waiting for:', ...showCauses(causes, spell)] : [];
    redraw([...table(rows).map((line) => `  ${line}`), ...waiting]);
  },
  end: keepFrame,
});

/** One line for each thing that happens, for a pipe or a log. */
export function logDisplay(spell: Spell): Display {
  const told = new Set<string>();
  const isNews = (id: string) => !told.has(id) && told.add(id);
  return {
    show({ stages, done, causes }) {
      for (const { title, entries } of stages) {
        for (const { object, ending } of entries.filter(({ id }) => done.has(id) && isNews(id))) {
          print([`${title}: ${nameOf(object)} ${ending}`]);
        }
      }
      const news = causes.filter((cause) => isNews(causeId(cause)));
      if (news.length > 0) print(['Waiting for:', ...showCauses(news, spell)]);
    },
    end() {},
  };
}
