const COPY_NUMBER = / ?\(\d[\d-]*\)(?=(\.[^.]*)*$)/;

/** ChatGPT shows `a.txt` as `a(2).txt` when it has had that name before, and cuts long names with an ellipsis. */
function couldName(chip: string, file: string): boolean {
  return [chip, chip.replace(COPY_NUMBER, '')].some((label) => {
    const [start = '', end] = label.split(/…|\.{3}/);
    return label === file || (end !== undefined && file.startsWith(start) && file.endsWith(end));
  });
}

/** Each file has a chip of its own, and no chip is left over. */
export function namesAgree(chips: string[], files: string[]): boolean {
  const owners = new Map<number, string>();
  // Shortened names can fit several files, so a file may have to give way to another.
  const place = (file: string, tried: Set<number>): boolean =>
    chips.some((chip, index) => {
      if (tried.has(index) || !couldName(chip.normalize(), file.normalize())) return false;
      tried.add(index);
      const owner = owners.get(index);
      if (owner !== undefined && !place(owner, tried)) return false;
      owners.set(index, file);
      return true;
    });
  return chips.length === files.length && files.every((file) => place(file, new Set()));
}
