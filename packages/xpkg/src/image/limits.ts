import { MIB } from '../errors.ts';

/** Crossplane's limit. */
export const MAX_PACKAGE_FILE_BYTES = 200 * MIB;
/** For a manifest, an image's configuration, a page of tags or a token. Registries take no larger manifest. */
export const MAX_DOCUMENT_BYTES = 4 * MIB;
/** For the layers of an image together, both as they are sent and when they are unpacked. */
export const MAX_IMAGE_BYTES = 4096 * MIB;
export const MAX_FILES = 500_000;
export const MAX_TAGS = 100_000;
