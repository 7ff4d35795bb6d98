/** scripts/build.mjs defines this as a hash of the sources. It is absent when they run unbundled, as in tests. */
declare const SOURCE_HASH: string | undefined;

/** Raised only when a client of the documented socket could no longer be served. */
export const PROTOCOL_VERSION = 1;
export const BUILD_VERSION = '0.3.0';
/** Tells apart two builds of one version. The broker and the extension work together only if theirs is the same. */
export const BUILD: string = `${BUILD_VERSION}+${typeof SOURCE_HASH === 'string' ? SOURCE_HASH : 'source'}`;
/** Holds the `BUILD` of the package, or of the extension's folder, that it is in. */
export const BUILD_FILE = 'dist/extension/build.txt';
export const NATIVE_HOST_NAME = 'tabtether.host';

/** A key in the extension's storage: `tabtether browser` loads each new build, so the extension must not reload itself. */
export const IS_MANAGED = 'isManaged';
