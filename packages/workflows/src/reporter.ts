/** How a workflow speaks to whoever started it. */
export type Reporter = Readonly<{
  say(line: string): void;
  warn(line: string): void;
  /** Resolves only on consent. */
  confirm(question: string): Promise<void>;
}>;
