import { access, constants } from 'node:fs/promises';
import { messageOf, UserError } from '@leafward/model';
import { type FindOptions, findProgram, type Program } from '@leafward/programs';
import { execa } from 'execa';

export const BUBBLEWRAP: Program = { name: 'bwrap', conda: 'bubblewrap' };
export const SLIRP: Program = { name: 'slirp4netns', conda: 'slirp4netns' };

export type Tools = Readonly<{ bubblewrap: string; slirp: string }>;

/** The programs that make a sandbox. Rejects with the reason if this machine cannot make one. */
export async function findTools(options: FindOptions = {}): Promise<Tools> {
  if (process.platform !== 'linux') throw new UserError('a sandbox needs Linux');
  const bubblewrap = await findProgram(BUBBLEWRAP, options);
  const slirp = await findProgram(SLIRP, options);
  const trial = [
    '--unshare-all',
    '--unshare-user',
    '--ro-bind',
    '/',
    '/',
    '--proc',
    '/proc',
    '/bin/sh',
    '-c',
    ':',
  ];
  const { failed, stderr, shortMessage } = await execa(bubblewrap, trial, { reject: false });
  if (failed)
    throw new UserError(`this machine does not let bubblewrap make a sandbox: ${stderr || shortMessage}`);
  await access('/dev/net/tun', constants.W_OK).catch((cause) => {
    throw new UserError(`a sandbox's network needs /dev/net/tun: ${messageOf(cause)}`, { cause });
  });
  return { bubblewrap, slirp };
}
