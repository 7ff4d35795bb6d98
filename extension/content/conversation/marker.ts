import { couldRender, lettersAlwaysShown, lettersOf, type ShownPrompt } from '../../../shared/same-text.js';

const LEADING_MARKER = /^tt[a-z\d]{14}(?![a-z\d])/;

/** The prompt as we wrote it. */
export function startsWithMarked(prompt: ShownPrompt, marker: string, text: string): boolean {
  return prompt.text.trimStart().startsWith(marker) && couldRender(prompt, text);
}

/** Our draft, which a person has sent after adding words of their own before, inside or after it. */
export function containsMarked(prompt: ShownPrompt, marker: string, text: string): boolean {
  const start = prompt.text.indexOf(marker);
  // Another turn's prompt may quote this one.
  if (start < 0 || (LEADING_MARKER.exec(prompt.text.trimStart())?.[0] ?? marker) !== marker) return false;
  const seen = lettersOf(prompt.text.slice(start));
  let [position, matched] = [0, 0];
  for (const letter of lettersAlwaysShown(text)) {
    position = seen.indexOf(letter, position) + 1;
    if (position === 0) return prompt.isCut && matched >= seen.length / 2;
    matched++;
  }
  return true;
}
