import fc from 'fast-check';

const part = fc.stringMatching(/^[a-z0-9]([a0-]{0,8}[a-z0-9])?$/);

/** Valid object names of up to `max` characters. Most are long and full of dots, since cutting those goes wrong. */
export const objectNames = (max) =>
  fc
    .tuple(
      fc.array(part, { minLength: 1, maxLength: max, size: 'max' }),
      fc.oneof(fc.integer({ min: 1, max }), fc.constant(max)),
    )
    .map(([parts, length]) => parts.join('.').slice(0, length).replace(/[.-]$/, 'z'));

export const LABEL_VALUE = /^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$/;
