/** Nothing that the site sends is trusted to have its usual shape: these readers give an empty value instead. */
export type Fields = Record<string, unknown>;

export const isFields = (value: unknown): value is Fields => typeof value === 'object' && value !== null;
export const fields = (value: unknown): Fields => (isFields(value) ? value : {});
export const list = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);
export const records = (value: unknown): Fields[] => list(value).filter(isFields);
export const text = (value: unknown): string => (typeof value === 'string' ? value : '');

/** Undefined for what is not JSON, such as an error page. */
export function parseJson(source: string): unknown {
  try {
    return JSON.parse(source);
  } catch {
    return undefined;
  }
}
