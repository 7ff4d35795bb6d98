// The picker, the server and a person each have their own name for a model.

/** Lowest first. A name with none of these words is an instant model's. */
const TIERS = [/nano/i, /mini/i, /instant/i, /thinking|-t$|^o\d/i, /\bpro\b/i];
const USUAL_TIER = 2;

export function tierOf(name: string): number {
  const tier = TIERS.findIndex((words) => words.test(name));
  return tier < 0 ? USUAL_TIER : tier;
}

/** The picker's labels ("GPT-5.6 Sol") and the server's names ("gpt-5-6") share little but this. NaN if it has none. */
export function versionOf(name: string): number {
  const [, major, minor = 0] = /(\d+)(?:[.-](\d{1,2})(?!\d))?/.exec(name) ?? [];
  return Number(major) + Number(minor) / 100;
}

export interface Choice {
  model?: string;
  effort?: string;
}

/** How hard a turn makes ChatGPT think. Every effort but Instant and Pro is one of thinking. */
export function levelOf({ model = '', effort = '' }: Choice): 'pro' | 'thinking' | 'instant' | undefined {
  const both = `${model} ${effort}`;
  if (/\bpro\b/i.test(both)) return 'pro';
  if (/instant/i.test(both) || /^(none|off)$/i.test(effort)) return 'instant';
  return /^(|auto|default)$/i.test(effort) && !/thinking|-t$|^o\d/i.test(model) ? undefined : 'thinking';
}

/** Whether a choice is one of the model that `name` stands for. What the name leaves open, such as the level, fits any. */
export function isOfModel(name: string, choice: Choice): boolean {
  const { model = '' } = choice;
  const [level, version] = [levelOf({ model: name }), versionOf(name)];
  if (level === undefined && Number.isNaN(version)) return model.toLowerCase().includes(name.trim().toLowerCase());
  const isSmall = (one: string): boolean => tierOf(one) < USUAL_TIER;
  const isOfLevel = level === undefined || level === levelOf(choice);
  return isOfLevel && isSmall(name) === isSmall(model) && (Number.isNaN(version) || version === versionOf(model));
}
