/** Editors give some spaces back as no-break ones, so the two count as the same. */
export function comparable(text: string): string {
  return text.replaceAll('\u00a0', ' ');
}

export function isSameDraft(inEditor: string, written: string): boolean {
  return comparable(inEditor) === comparable(written);
}

export interface ShownPrompt {
  text: string;
  /** Only its beginning is known, as in a collapsed bubble. */
  isCut: boolean;
}

/** A link to a tool or an app. The site draws it as a pill, which a witness may give whole, as its label or not at all. */
export const APP_LINK = /\[[^[\]\n]*\]\((?:chatgpt-system-hint|app|plugin):\/\/[^\s()]*\)/g;

const withoutMarkup = (text: string): string => text.replace(APP_LINK, '').replace(/[\s`*_#>~|\\-]+/g, '');
export const lettersOf = (text: string): string => text.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, '');
/** Without the app links, link targets, list numbers and fence lines that a bubble may leave out. */
export const lettersAlwaysShown = (sent: string): string =>
  lettersOf(sent.replace(APP_LINK, '').replace(/\]\([^)\n]*\)|^ *(\d+[.)]|```.*)/gm, ''));

/** Equal, but for the spacing and Markdown signs that a bubble does not show. */
export function showsSameText(shown: ShownPrompt, sent: string): boolean {
  const [seen, wanted] = [withoutMarkup(shown.text), withoutMarkup(sent)];
  if (!seen) return shown.text.trim() === sent.trim();
  return shown.isCut ? wanted.startsWith(seen) : seen === wanted;
}

/** A collapsed bubble shows at least this many characters, not counting spaces and Markdown signs. */
const SHORTEST_CUT = 60;

/** `showsSameText` could take a message with one text for the other. With `mayBeCut`, a shared beginning is enough. */
export function mayLookAlike(one: string, other: string, mayBeCut: boolean): boolean {
  const shown = (text: string): string => withoutMarkup(text).slice(0, mayBeCut ? SHORTEST_CUT : undefined);
  return shown(one) === shown(other);
}

/**
 * Could be a rendering of `sent`, which drops list numbers, link targets and fence languages but adds nothing.
 * Too loose to identify a message: it only backs up a marker or a witnessed press.
 */
export function couldRender(shown: ShownPrompt, sent: string): boolean {
  if (showsSameText(shown, sent)) return true;
  const [seen, wanted] = [lettersOf(shown.text), lettersOf(sent)];
  let position = 0;
  for (const letter of seen) {
    position = wanted.indexOf(letter, position) + 1;
    if (position === 0) return false;
  }
  return seen.length > 0 && (shown.isCut || seen.length >= lettersAlwaysShown(sent).length * 0.9);
}

/** What `doctor` types into an empty composer for a moment. */
export const DOCTOR_PROBE = 'tabtether_check';
