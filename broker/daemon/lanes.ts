/** Work under one name runs in order; work under different names runs side by side. */
export class Lanes {
  private readonly tails = new Map<string, Promise<unknown>>();

  isBusy(name: string): boolean {
    return this.tails.has(name);
  }

  run<Value>(name: string, work: () => Promise<Value>): Promise<Value> {
    const result = (this.tails.get(name) ?? Promise.resolve()).then(work);
    const leave = (): void => {
      if (this.tails.get(name) === tail) this.tails.delete(name);
    };
    const tail = result.then(leave, leave);
    this.tails.set(name, tail);
    return result;
  }
}
