import envPaths from 'env-paths';

/** Where programs, packages and images are kept for the user. */
export const userCacheDir = (env: NodeJS.ProcessEnv = process.env): string =>
  env.LEAFWARD_CACHE_DIR || envPaths('leafward', { suffix: '' }).cache;
