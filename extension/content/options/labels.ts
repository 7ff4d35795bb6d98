/** The steps of the effort control, lowest first: each one's English label, then its ids. */
const EFFORTS = [
  ['instant', 'none'],
  ['medium', 'standard'],
  ['high', 'extended'],
  ['extra-high', 'max', 'xhigh'],
  ['pro'],
];
/** A translated control whose first step has one of these names starts at Instant. */
const INSTANT = /^(instant|istantane|sofort|мгновен|即时|即時|最速|즉시)/;
const VARIANT = /^(pro|mini|nano|thinking|instant|codex)$/;

/** `GPT-5.6 Sol` gives `5-6-sol`; `gpt-6-2` and `6.2` both give `6-2`. */
export function keyOf(label: string): string {
  const words = label
    .normalize('NFKC')
    .toLowerCase()
    .replace(/^\s*gpt[\s-]*(?=\d)/, '');
  return words.match(/[\p{L}\p{M}\p{N}+]+/gu)?.join('-') ?? '';
}

function onlyIndex(labels: string[], fits: (key: string, index: number) => boolean): number | undefined {
  const found = labels.flatMap((label, index) => (fits(keyOf(label), index) ? [index] : []));
  return found.length === 1 ? found[0] : undefined;
}

/** The whole label must match. An id such as `gpt-5-6` also fits a label that adds only a code name to it. */
export function findModel(labels: string[], wanted: string): number | undefined {
  const key = keyOf(wanted);
  const addsCodeName = (label: string): boolean => {
    const [, version, name = ''] = /^([\d-]+)-([a-z]+)$/.exec(label) ?? [];
    return /^gpt(-\d+)+$/.test(wanted) && version === key && !VARIANT.test(name);
  };
  return onlyIndex(labels, (label) => label === key) ?? onlyIndex(labels, addsCodeName);
}

const stepOf = (key: string): number => EFFORTS.findIndex((names) => names.includes(key));

export const isEffortName = (label: string): boolean => stepOf(keyOf(label)) >= 0;

/** False unless both names are known. */
export const isAbove = (label: string, other: string): boolean =>
  isEffortName(other) && stepOf(keyOf(label)) > stepOf(keyOf(other));

/** The highest of `labels` below `wanted`, or else the lowest. `labels` are in the picker's order. */
export function nearestEffort(labels: string[], wanted: string): string | undefined {
  return labels.findLast((label) => isAbove(wanted, label)) ?? labels[0];
}

export function namesEffort(label: string, wanted: string): boolean {
  const [shown, key] = [keyOf(label), keyOf(wanted)];
  return shown === key || (stepOf(key) >= 0 && stepOf(shown) === stepOf(key));
}

/** No other step can fit better. "Max" is an id of Extra High, but on one ladder also a step of its own. */
export function isSurelyEffort(label: string, wanted: string): boolean {
  const [shown, key] = [keyOf(label), keyOf(wanted)];
  return shown === key || (key !== 'max' && shown === EFFORTS[stepOf(key)]?.[0]);
}

/**
 * `labels` are all the steps. Where they are translated, an id or English name is found by its position, but only
 * if the control is known to start at the lowest step and no label is out of its place.
 */
export function findEffort(labels: string[], wanted: string): number | undefined {
  const named = [isSurelyEffort, namesEffort]
    .map((fits) => labels.findIndex((label) => fits(label, wanted)))
    .find((index) => index >= 0);
  if (named !== undefined) return named;
  const steps = labels.map((label) => stepOf(keyOf(label)));
  const isInOrder = steps.every((step, index) => step < 0 || step === index);
  const step = stepOf(keyOf(wanted));
  const isAnchored =
    labels.length === EFFORTS.length ||
    steps[0] === 0 ||
    (labels.length < EFFORTS.length && INSTANT.test(keyOf(labels[0] ?? '')));
  return isInOrder && isAnchored && labels[step] && steps[step] === -1 ? step : undefined;
}
