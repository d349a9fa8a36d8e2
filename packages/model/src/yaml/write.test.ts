import { load } from 'js-yaml';
import { expect, test } from 'vitest';
import { toPrintableYaml } from './write.ts';

test.each(['a\u202eb', 'two\nlines\u2066\n', '\\\u061c"', 'a\u001b[2J\r\u009b\u0085'])(
  'YAML for a terminal has no control character, and reads back the same: %j',
  (text) => {
    const value = { [text]: [text], plain: 'word' };
    const yaml = toPrintableYaml(value);
    expect(yaml).not.toMatch(/(?!\n)[\p{Cc}\p{Bidi_Control}]/u);
    expect(yaml).toContain('plain: word');
    expect(load(yaml)).toEqual(value);
  },
);
