/** What the slider's row says of the step that it is on. */
export interface StepStatus {
  name: string;
  /** From 1. */
  step: number;
  count: number;
  /** The model's, where the status starts with one. */
  version?: string;
}

const VERSION = /^(?:GPT[\s-]?)?(\d+(?:\.\d+)*)\s+/i;

/**
 * Reads "Medium, 2 of 5." or "5.6 Pro，第 5 项，共 5 项。". Some languages give the count first.
 * `codeName` is a word that the model has after its version, such as "Sol".
 */
export function parseStatus(text: string, codeName = ''): StepStatus | undefined {
  const [, label = '', place = ''] =
    /^(.+?)\s*[,，、،:]\s*(\D*\d+\D+\d+\D*)$/.exec(text.normalize('NFKC').trim()) ?? [];
  const numbers = place.match(/\d+/g)?.map(Number);
  if (!numbers) return undefined;
  const version = VERSION.exec(label)?.[1];
  const bare = label.replace(VERSION, '');
  const name = version && codeName && bare.startsWith(`${codeName} `) ? bare.slice(codeName.length + 1) : bare;
  return { name, step: Math.min(...numbers), count: Math.max(...numbers), version };
}
