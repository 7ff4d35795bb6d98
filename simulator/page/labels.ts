export type Label = string;

export const t = (label: Label): string => label;
