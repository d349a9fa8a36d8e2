/**
 * The shortest part of a list that still fails, by delta debugging. Each round tries its candidates at the
 * same time, since a try is mostly waiting.
 */
export async function shrink(steps, fails, deadline) {
  let shortest = steps;
  for (let size = Math.ceil(steps.length / 2); size >= 1 && shortest.length > 1 && Date.now() < deadline; ) {
    const candidates = Array.from({ length: Math.ceil(shortest.length / size) }, (_, index) =>
      shortest.toSpliced(index * size, size),
    );
    const verdicts = await Promise.all(candidates.map(fails));
    const shorter = candidates.find((_, index) => verdicts[index]);
    if (shorter) shortest = shorter;
    else size = Math.floor(size / 2);
  }
  return shortest;
}
