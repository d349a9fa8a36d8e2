/** Whether Leafward serves Crossplane's XRDs in its place, or only its own twins of them. */
export const MODES = ['standalone', 'beside'] as const;
export type Mode = (typeof MODES)[number];
