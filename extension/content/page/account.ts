/** FNV-1a with 64 bits. It runs at the click, where the browser's own digests, being asynchronous, cannot. */
function hashOf(text: string): string {
  let hash = 0xcbf29ce484222325n;
  for (const byte of new TextEncoder().encode(text)) hash = BigInt.asUintN(64, (hash ^ BigInt(byte)) * 0x100000001b3n);
  return hash.toString(16).padStart(16, '0');
}

let last = { ids: '', hash: '' };

/** Colleagues share a workspace and one person can have several, so it takes both ids. */
export function fingerprint(): string | undefined {
  const { themeUserId, themeAccountId } = document.documentElement?.dataset ?? {};
  if (!themeUserId || !themeAccountId) return undefined;
  const ids = `${themeUserId}\n${themeAccountId}`;
  if (ids !== last.ids) last = { ids, hash: hashOf(ids) };
  return last.hash;
}
