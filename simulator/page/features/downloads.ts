import type { LinkedFile } from '../../wire.js';
import { tWith } from '../labels.js';
import { invalidate, logPress, settings } from '../runtime.js';
import { fetchAddress, fetchBlob } from './addresses.js';
import { showToast } from './toast.js';

/** A linked file. It keeps its address and its bytes, so a second click sends nothing. */
export class Download {
  static previewed: Download | undefined;
  static readonly #known = new Map<string, Download>();
  previewText = '';
  #address: string | undefined;
  #blob: Blob | undefined;
  #pending = false;

  static of(messageId: string, { conversationId, path, name }: LinkedFile): Download {
    const query = new URLSearchParams({ message_id: messageId, sandbox_path: path });
    const request = `conversation/${conversationId}/interpreter/download?${query}`;
    const download = Download.#known.get(request) ?? new Download(name, request);
    Download.#known.set(request, download);
    return download;
  }

  constructor(
    readonly name: string,
    readonly request: string,
  ) {}

  async #withAddress(use: (address: string) => Promise<void>): Promise<void> {
    if (this.#pending) return;
    this.#pending = true;
    try {
      this.#address ??= await fetchAddress(this.request);
      await use(this.#address);
    } catch (error) {
      console.warn(error);
      showToast(tWith('Failed to download {}', this.name));
    }
    this.#pending = false;
  }

  async #bytes(address: string): Promise<Blob> {
    this.#blob ??= await fetchBlob(address);
    return this.#blob;
  }

  readonly save = (): Promise<void> => {
    logPress('download');
    return this.#withAddress(async (address) => {
      if (settings.savesBy === 'window') return void window.open(address, '_blank');
      const href = settings.savesBy === 'blob' ? URL.createObjectURL(await this.#bytes(address)) : address;
      Object.assign(document.createElement('a'), { href, download: this.name }).click();
      if (href !== address) URL.revokeObjectURL(href);
    });
  };

  readonly preview = (): Promise<void> => {
    logPress('file');
    return this.#withAddress(async (address) => {
      Download.previewed = this;
      this.previewText = '';
      invalidate();
      this.previewText = await (await this.#bytes(address)).slice(0, 2000).text();
      invalidate();
    });
  };
}
