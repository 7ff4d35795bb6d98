import { api, settings } from '../runtime.js';

/** Whether images and the controls of files are drawn now. */
export const drawsMedia = () => settings.mediaWhenHidden || !document.hidden;

/** Asks, with the page's token, for a signed address. */
export async function fetchAddress(path: string): Promise<string> {
  const { download_url } = (await (await api(path)).json()) as { download_url?: string };
  if (!download_url) throw new Error('The server gave no address.');
  return download_url;
}

export async function fetchBlob(address: string): Promise<Blob> {
  const response = await window.fetch(address);
  if (!response.ok) throw new Error(`The address gave ${response.status}.`);
  return response.blob();
}
