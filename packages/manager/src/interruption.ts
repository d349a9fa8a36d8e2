/** Resolves on Ctrl-C or SIGTERM. Repeats are ignored: a package manager passes on a Ctrl-C that we also got. */
export const interruption = (): Promise<unknown> =>
  new Promise((resolve) => {
    for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, resolve);
  });
