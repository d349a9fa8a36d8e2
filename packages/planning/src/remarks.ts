import { listSome, once } from '@leafward/model';

/** Messages about a fleet. One cause is said once, with those to whom it applies. */
export class Remarks {
  readonly #subjectsByCause = new Map<string, Set<string>>();

  add(cause: string, subject?: string): void {
    const subjects = once(this.#subjectsByCause, cause, () => new Set());
    if (subject) subjects.add(subject);
  }

  list(): string[] {
    return [...this.#subjectsByCause].map(([cause, subjects]) =>
      subjects.size > 0 ? `${listSome([...subjects])}: ${cause}` : cause,
    );
  }
}
