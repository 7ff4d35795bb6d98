// Which of a reply's images and controls stands for an artifact.

import type { Answer, Artifact } from '../../../shared/wire/answer.js';
import { all, isShown, only, outermost } from '../page/dom/find.js';
import { inReply } from '../page/reply.js';
import type { View } from '../page/view.js';
import { isDownloadButton } from './preview.js';
import { FILE_SELECTORS } from './selectors.js';

export const fileIdOf = (ref: string): string | undefined => /^(?:sediment|file-service):\/\/([\w-]+)$/.exec(ref)?.[1];
const idInAddress = (address: string): string | null => new URLSearchParams(address.split('?')[1]).get('id');

/** A blob's address says nothing of its image, so there the place among the answer's images must tell. */
export function imageAddress(view: View, turns: Element[], { ref }: Artifact, answer?: Answer): string | undefined {
  const images = turns.flatMap((turn) => inReply(view, turn, view.css.image));
  const addresses = [...new Set(images.map((image) => (image as HTMLImageElement).src))].filter(Boolean);
  const id = fileIdOf(ref);
  const named = addresses.find((address) => address.split('?')[0] === ref || (id && idInAddress(address) === id));
  if (named || (id && addresses.some(idInAddress))) return named;
  const refs = answer?.artifacts?.filter(({ kind }) => kind === 'image').map((image) => image.ref) ?? [];
  if (refs.length !== addresses.length) return undefined;
  return refs.includes(ref) ? addresses[refs.indexOf(ref)] : only(addresses);
}

const lettersOf = (text?: string | null): string => (text ?? '').replace(/[\s*_`\\]+/g, '');

/** The words that the answer links to the file, which are all that Classic's button shows. */
function labelsOf(ref: string, markdown = ''): string[] {
  const before = markdown.split(ref).slice(0, -1);
  return before.flatMap((text) => /\[([^[\]]+)\]\(<?$/.exec(text.slice(-500))?.[1] ?? []);
}

export interface FileControl {
  element: HTMLElement;
  /** It cannot be another file's. For any other control, only the path that the page asks for can tell. */
  isSure: boolean;
}

/** `twins` are the files that the controls could stand for. With one control each, the page's order is the answer's. */
function ranked(elements: HTMLElement[], twins: Artifact[], ref: string): FileControl[] {
  const place = elements.length === twins.length ? twins.findIndex((twin) => twin.ref === ref) : -1;
  return elements.map((element, index) => ({ element, isSure: twins.length < 2 || index === place }));
}

/** The controls that may be the file's, the surest first. */
export function fileControls(view: View, turns: Element[], { ref, name }: Artifact, answer?: Answer): FileControl[] {
  const find = (css: string) =>
    outermost(turns.flatMap((turn) => inReply(view, turn, css)).filter(isShown)) as HTMLElement[];
  const isOneOf = (names: (string | undefined)[], text?: string | null): boolean =>
    !!lettersOf(text) && names.some((one) => lettersOf(one) === lettersOf(text));
  const names = [name, ref, ref.split('/').pop()];
  const cards = find(FILE_SELECTORS.card)
    .filter((card) => all(card, FILE_SELECTORS.cardName).some(({ title }) => isOneOf(names, title)))
    .flatMap((card) => all(card, 'button').findLast(isDownloadButton) ?? all(card, 'button').slice(0, 1));
  const mentions = find(FILE_SELECTORS.mention);
  const named = mentions.filter(
    (one) =>
      [FILE_SELECTORS.nameAttribute, 'download', 'href'].some((key) => isOneOf(names, one.getAttribute(key))) ||
      (!!name && ` ${one.ariaLabel} `.includes(` ${name} `)),
  );
  const labels = [...names, ...labelsOf(ref, answer?.markdown)];
  const labelled = mentions.filter((one) => isOneOf(labels, one.textContent));
  const files = answer?.artifacts?.filter(({ kind }) => kind === 'file') ?? [];
  const sameName = files.filter((other) => other.name === name);
  const sameLabel = files.filter(
    (other) => other.name === name || labelsOf(other.ref, answer?.markdown).some((label) => isOneOf(labels, label)),
  );
  return [...ranked(cards, sameName, ref), ...ranked(named, sameName, ref), ...ranked(labelled, sameLabel, ref)]
    .sort((one, other) => Number(other.isSure) - Number(one.isSure))
    .filter(({ element }, index, controls) => controls.findIndex((first) => first.element === element) === index);
}
