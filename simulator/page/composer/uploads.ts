import type { FileReference } from '../../wire.js';
import { api, invalidate, isGated, pass, settings, showDialog } from '../runtime.js';

export interface Upload {
  /** The name on the chip. */
  label: string;
  /** Whether the chip admits that the upload is running. */
  showsBusy: boolean;
  pastedText: string | undefined;
  /** Set once the server has the bytes. */
  stored?: FileReference;
}

function chipLabel(name: string, copies: number): string {
  const [, stem = name, extension = ''] = /^(.+)(\.[^.]+)$/.exec(name) ?? [];
  if (settings.chipNames === 'shortened' && stem.length > 10) return `${stem.slice(0, 10)}…${extension}`;
  const number = settings.chipNames === 'numbered' ? copies + 2 : copies;
  return number > 0 ? `${stem}(${number})${extension}` : name;
}

export class Uploads {
  list: Upload[] = [];
  readonly #names: string[] = [];

  constructor(readonly onFailure: () => void) {}

  get running(): boolean {
    return this.list.some(({ stored }) => !stored);
  }

  get showsBusy(): boolean {
    return this.list.some(({ stored, showsBusy }) => showsBusy && !stored);
  }

  async add(file: File, pastedText?: string): Promise<void> {
    const label = chipLabel(file.name, this.#names.filter((name) => name === file.name).length);
    const upload: Upload = { label, pastedText, showsBusy: !isGated('uploadBusySign') };
    this.#names.push(file.name);
    this.list.push(upload);
    invalidate();
    void pass('uploadBusySign').then(() => {
      upload.showsBusy = true;
      invalidate();
    });
    const created = await api('files', { file_name: file.name, file_size: file.size, mime_type: file.type });
    const { file_id: id } = (await created.json()) as { file_id: string };
    const response = created.ok ? await api(`files/${id}/raw`, undefined, { method: 'PUT', body: file }) : created;
    if (response.ok && ((await response.json()) as { is_duplicate: boolean }).is_duplicate) showDialog('duplicateFile');
    if (response.ok) upload.stored = { id, name: file.name, size: file.size, mime_type: file.type };
    else {
      this.remove(upload);
      this.onFailure();
    }
    invalidate();
  }

  remove(upload: Upload): void {
    this.list = this.list.filter((other) => other !== upload);
    invalidate();
  }

  take(): FileReference[] {
    this.#names.length = 0;
    return this.list.splice(0).flatMap(({ stored }) => stored ?? []);
  }
}
