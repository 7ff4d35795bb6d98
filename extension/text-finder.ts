/** Text without all that Markdown and a page write differently. */
export const lettersIn = (text: string): string => text.replace(/[^\p{L}\p{N}]+/gu, '');

/** Gives the test of whether the Markdown has a text, whatever its escapes. It is quickest when asked in the text's order. */
export function finderIn(markdown: string): (part: string) => boolean {
  const letters = lettersIn(markdown);
  let from = 0;
  return (part) => {
    const wanted = lettersIn(part);
    const next = letters.indexOf(wanted, from);
    from = Math.max(from, next);
    return next >= 0 || letters.includes(wanted);
  };
}
