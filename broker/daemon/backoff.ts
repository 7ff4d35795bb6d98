/** A pause that starts at `first` and is multiplied by `factor` at each of `steps` tries in vain, up to `longest`. */
export function backoff(first: number, steps: number, longest: number, factor = 2): number {
  return Math.min(first * factor ** steps, longest);
}
