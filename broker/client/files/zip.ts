import { zipSync } from 'fflate';
import { TabtetherError } from '../../../shared/errors.js';
import { MAX_FILE_BYTES } from '../../../shared/limits.js';
import type { Message } from './message.js';
import { screenFiles } from './screen-files.js';
import type { SelectedFile } from './select.js';
import { readWhole } from './sort-files.js';

/** A zip holds local times. With a fixed local one, the same files give the same bytes in any zone and at any time. */
const FIXED_TIME = new Date(2000, 0, 1);

/** No name may lead out of the folder in which the archive is opened. */
const nameOf = ({ label }: SelectedFile): string =>
  label.replace(/^([a-z]:)?\/+/i, '').replace(/^(\.\.\/)+/, (ups) => ups.replaceAll('..', '_'));

export async function attachAsZip(message: Message, selected: SelectedFile[], allowSecrets: boolean): Promise<Message> {
  if (selected.reduce((sum, { bytes }) => sum + bytes, 0) > MAX_FILE_BYTES) {
    throw new TabtetherError('file_too_large', 'The files for the archive are over the limit of 100 MB together.', {
      fix: 'Attach fewer; `!pattern` leaves some out.',
    });
  }
  const { kept, secrets } = await screenFiles(selected, allowSecrets);
  const content = Buffer.from(
    zipSync(Object.fromEntries(kept.map((file) => [nameOf(file), readWhole(file)])), { mtime: FIXED_TIME }),
  );
  return {
    ...message,
    uploads: [...message.uploads, { name: 'files.zip', mimeType: 'application/zip', content }],
    files: kept.map(({ label, bytes }) => ({ path: label, bytes, sentAs: 'zip' })),
    secrets: [...message.secrets, ...secrets],
  };
}
