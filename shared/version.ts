/** Raised only when an older extension or client could no longer be served. */
export const PROTOCOL_VERSION = 1;
export const BUILD_VERSION = '0.2.0';
export const NATIVE_HOST_NAME = 'tabtether.host';
