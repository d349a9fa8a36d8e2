// The certificate library needs this polyfill first. Code splitting may reorder static imports, but not these.
await import('reflect-metadata');
export const x509 = await import('@peculiar/x509');
