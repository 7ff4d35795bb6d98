import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { TabtetherError } from '../../../shared/errors.js';
import { parse } from '../../../shared/parse.js';
import { Name } from '../../../shared/wire/fields.js';
import { locateHome } from '../../home.js';
import { putFile } from '../../platform/files.js';

const MAX_FOLDER_NAME_LENGTH = 255;
const KEYCHAIN_MARK = 'tabtether-keychain';

/** Under these, a browser encrypts its cookies with a key that everyone knows. Playwright adds them unless told not to. */
export const WITHOUT_KEYCHAIN = ['--password-store=basic', '--use-mock-keychain'];

export interface Profile {
  profileDir: string;
  usesKeychain: boolean;
}

function profileName(account: string | undefined): string {
  if (account === undefined) return 'default';
  // Windows allows no star in a name, and drops a dot at its end.
  const encoded = encodeURIComponent(parse(Name, account, 'the account label'));
  const name = `account-${process.platform === 'win32' ? encoded.replaceAll('*', '%2A').replace(/\.$/, '%2E') : encoded}`;
  if (name.length <= MAX_FOLDER_NAME_LENGTH) return name;
  throw new TabtetherError('invalid_request', 'The account label is too long to name a profile.');
}

export const profileDirOf = (home: string | undefined, account: string | undefined): string =>
  join(locateHome(home).dir, 'profiles', profileName(account));

/** A profile keeps the store that it began with, since the other could not read its cookies. */
export function openProfile(profileDir: string): Profile {
  const mark = join(profileDir, KEYCHAIN_MARK);
  if (!existsSync(join(profileDir, 'Default')))
    putFile(mark, "This profile's cookies are under the system's keychain.\n");
  return { profileDir, usesKeychain: existsSync(mark) };
}

export function profileInUse(profileDir: string): TabtetherError {
  return new TabtetherError('invalid_request', `A browser is already running on the profile ${profileDir}.`, {
    fix: 'Use that one, end it first, or give another --account.',
  });
}
