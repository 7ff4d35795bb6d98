import { join } from 'node:path';
import type { Home } from '../../home.js';
import type { NodePaths } from '../platform.js';

const SYSTEM_FOLDERS = ['/opt/homebrew/bin', '/opt/homebrew/opt/node*/bin', '/usr/local/bin', '/usr/bin', '/snap/bin'];
const VERSION_MANAGERS = [
  '.nvm/versions/node/*/bin',
  '.volta/tools/image/node/*/bin',
  '.local/share/fnm/node-versions/*/installation/bin',
  '.local/share/mise/installs/node/*/bin',
  '.asdf/installs/nodejs/*/bin',
];

export const quoteForShell = (word: string): string => `'${word.replaceAll("'", `'\\''`)}'`;

/** A pattern for the same path with any version in it, as Homebrew and the version managers lay them out. */
function otherVersions(node: string): string[] {
  const [, before, after] = /^(.*\/)[^/]*\d+\.\d+\.\d+[^/]*(\/.*)$/s.exec(node) ?? [];
  return before && after ? [`${quoteForShell(before)}*${quoteForShell(after)}`] : [];
}

/** A browser or a service manager starts it without the PATH or the variables of the person's shell. */
export function shellLauncher(userHome: string, home: Home, entry: string, { node, aliases = [] }: NodePaths): string {
  const script = quoteForShell(join(home.runtime, entry));
  const candidates = [
    ...aliases.map(quoteForShell),
    ...otherVersions(node),
    '"$(command -v node)"',
    ...SYSTEM_FOLDERS.map((folder) => `${folder}/node`),
    ...VERSION_MANAGERS.map((folder) => `${quoteForShell(userHome)}/${folder}/node`),
  ];
  return `#!/bin/sh
export TABTETHER_HOME=${quoteForShell(home.dir)}
node=${quoteForShell(node)}
[ -x "$node" ] && exec "$node" ${script} "$@"
# That Node is gone, as after an upgrade. Any other from version 20 on will do.
for node in \\
  ${candidates.join(' \\\n  ')}
do
  case $("$node" --version 2>/dev/null </dev/null) in
    v[2-9][0-9].* | v[1-9][0-9][0-9].*) exec "$node" ${script} "$@" ;;
  esac
done
echo 'No Node 20 or newer was found.' >&2
exit 127
`;
}
