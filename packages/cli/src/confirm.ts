import ask from '@inquirer/confirm';
import { type Client, describeEndpoint } from '@leafward/core';
import { printableLines, UserError } from '@leafward/model';

/** Returns only on consent. With no terminal to ask on, that takes `--yes`. */
export async function confirm(
  question: string,
  { transport }: Client,
  { yes }: Readonly<{ yes?: boolean }>,
): Promise<void> {
  if (yes) return;
  if (!process.stdin.isTTY)
    throw new UserError('nothing was changed: there is no terminal to ask on; pass --yes');
  // Ctrl-C rejects, and means no.
  const agreed = await ask(
    { message: `In ${describeEndpoint(transport.endpoint)}: ${printableLines(question)}`, default: false },
    { output: process.stderr },
  ).catch(() => false);
  if (!agreed) throw new UserError('nothing was changed');
}
