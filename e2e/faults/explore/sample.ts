import { sha256 } from '@leafward/model';

/** A position's rank depends only on its name, so a seed picks the same ones when others come and go. */
export const sampleOf = (positions, count, seed) =>
  positions
    .map((position) => ({ position, rank: sha256(`${seed} ${position.id}`) }))
    .sort((a, b) => a.rank.localeCompare(b.rank))
    .slice(0, count)
    .map(({ position }) => position);
