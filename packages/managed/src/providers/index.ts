import { type ManagedKind, withTwins } from '../provider.ts';
import { FILE } from './git/file.ts';
import { REPOSITORY } from './git/repository.ts';
import { DATABASE } from './postgresql/database.ts';
import { ROLE } from './postgresql/role.ts';
import { KV_SECRET } from './vault/kv-secret.ts';

/** A kind that is listed here gets its CRD, its twin, its ProviderConfig, its holds and its controller. */
export const managedKinds: readonly ManagedKind[] = withTwins([REPOSITORY, FILE, KV_SECRET, DATABASE, ROLE]);
