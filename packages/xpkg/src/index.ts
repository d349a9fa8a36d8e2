export * from './errors.ts';
export { assemble, fileEntry, layerOf } from './image/assemble.ts';
export { blobOf } from './image/blob.ts';
export { type Image, MEDIA_TYPES } from './image/image.ts';
export { openStored, writeStored } from './image/stored.ts';
export { readPackage } from './read-package.ts';
export { dockerLogins, type Logins, pullSecretLogins } from './registry/logins.ts';
export { Registries, type RegistriesOptions } from './registry/registries.ts';
