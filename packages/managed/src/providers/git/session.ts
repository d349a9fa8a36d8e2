import QuickLru from 'quick-lru';
import * as z from 'zod';
import { defineProvider } from '../../provider.ts';
import { HttpService, httpConfig, httpServerOf } from '../../support/http.ts';
import { KeyedLock } from '../../support/lock.ts';
import { gitea } from './gitea.ts';
import { gitlab } from './gitlab.ts';
import type { GitHost } from './host.ts';

export type Git = GitHost &
  Readonly<{
    /** Commits to one repository take turns, since all but one of those that race for a branch fail. */
    commits: KeyedLock;
    /** The mark of a file as of a commit, which never changes. */
    marks: QuickLru<string, { owner?: string }>;
    /** The updates that were made lately. */
    updates: QuickLru<string, true>;
  }>;

export const defineGitKind = defineProvider({
  group: 'git.leafward.dev',
  config: httpConfig.extend({ type: z.enum(['GitLab', 'Gitea']) }),
  serverOf: httpServerOf,
  connect(config, token): Git {
    const authorize = async () => ({ authorization: `Bearer ${await token()}` });
    const host =
      config.type === 'GitLab'
        ? gitlab(new HttpService('GitLab', config, '/api/v4', authorize))
        : gitea(new HttpService('Gitea', config, '/api/v1', authorize));
    return {
      ...host,
      commits: new KeyedLock(),
      marks: new QuickLru({ maxSize: 20_000 }),
      updates: new QuickLru({ maxSize: 1_000, maxAge: 24 * 60 * 60_000 }),
    };
  },
});
