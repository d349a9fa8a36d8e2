import type { Observed } from '@leafward/composition';

/** Shorter values, such as ports, would blank out ordinary words and numbers. */
const MIN_SECRET_LENGTH = 6;

/** A function may copy a connection detail into a field, and a refusal or a result may then quote it. */
export const redactor =
  (observed: readonly Observed[]) =>
  (message: string): string =>
    observed
      .flatMap(({ connectionDetails }) => Object.values(connectionDetails))
      .filter((bytes) => bytes.length >= MIN_SECRET_LENGTH)
      .flatMap((bytes) => [Buffer.from(bytes).toString(), Buffer.from(bytes).toString('base64')])
      .reduce((text, secret) => text.replaceAll(secret, '[redacted]'), message);
