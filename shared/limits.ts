const MB = 1024 * 1024;

export const MAX_PROMPT_BYTES = 4 * MB;
export const MAX_FILE_BYTES = 100 * MB;
export const MAX_UPLOADS = 20;
export const MAX_KEY_LENGTH = 256;
/** ChatGPT has disabled Send without a word above about 139,000 characters. Longer prompts go as an attachment. */
export const MAX_TYPED_CHARACTERS = 120_000;
/** A thinking effort has been seen to take this many. If the page does not, the prompt goes as an attachment after all. */
export const MAX_FITTED_CHARACTERS = 490_000;
/** Room for the largest prompt with every character escaped. */
export const MAX_SOCKET_LINE_BYTES = 32 * MB;
/** A frame over 1 MiB closes the browser's native port. */
export const MAX_NATIVE_FRAME_BYTES = 512 * 1024;
/** Fits one native frame as base64, so a permit never waits behind more than one piece of a file. */
export const FILE_CHUNK_BYTES = 360 * 1024;
export const PERMIT_LIFETIME_MS = 5000;
/** The broker answers a claim at least this often, so that the worker can tell a quiet line from a dead one. */
export const CLAIM_HOLD_MS = 20_000;

/** Each page of the list of chats is a request of the site's, and a burst of those earns a rate limit. */
export const MOST_LISTED_CHATS = 1000;
/** Added to the deadline of a command that pages through that list. */
export const LIST_EXTRA_MS = 10_000;
