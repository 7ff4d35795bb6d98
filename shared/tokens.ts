/** The usual rule for English and code. Counting bytes makes it hold roughly for other scripts too. */
const BYTES_PER_TOKEN = 4;

export const tokensInBytes = (bytes: number): number => Math.ceil(bytes / BYTES_PER_TOKEN);
