const versionOf = (name: string): string => name.match(/\d+/g)?.join('.') ?? '';
const isSmall = (name: string): boolean => /mini|nano/i.test(name);

/** The picker's labels ("GPT-5.6 Sol") and the server's names ("gpt-5-6") share little but their numbers. */
export function isOtherModel(asked: string | undefined, wrote: string | undefined): boolean {
  if (!asked || !wrote) return false;
  const [wanted, got] = [versionOf(asked), versionOf(wrote)];
  return (wanted !== '' && got !== '' && wanted !== got) || (isSmall(wrote) && !isSmall(asked));
}
