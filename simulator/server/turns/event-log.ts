import type { Operation } from '../../wire.js';

export interface Reader {
  write(event: string): void;
  /** The stream is over, properly. */
  end(): void;
  /** The connection breaks. */
  cut(): void;
  /** The connection stays open and carries nothing more. */
  stall(): void;
}

/** One stream's events, kept so that a reader can join at any offset. */
export class EventLog {
  readonly events = ['event: delta_encoding\ndata: "v1"\n\n'];
  readonly #readers = new Set<Reader>();
  #previous: Partial<Operation & { c: number }> = {};
  #ending: 'end' | 'cut' | undefined;

  /** Leaves out the channel, path and operation wherever they repeat the previous delta's. */
  delta(c: number, { p, o, v }: Operation): void {
    const last = this.#previous;
    const fields = { ...(p !== last.p && { p }), ...(o !== last.o && { o }), v, ...(c !== last.c && { c }) };
    this.#previous = { c, p, o };
    this.#push(`event: delta\ndata: ${JSON.stringify(fields)}${' '.repeat(this.events.length % 5)}\n\n`);
  }

  data(value: object): void {
    this.#push(`data: ${JSON.stringify(value)}\n\n`);
  }

  #push(event: string): void {
    this.events.push(event);
    for (const reader of this.#readers) reader.write(event);
  }

  attach(reader: Reader, offset: number): void {
    if (offset < this.events.length) reader.write(this.events.slice(offset).join(''));
    if (this.#ending) reader[this.#ending]();
    else this.#readers.add(reader);
  }

  /** Lets go of the present readers; later ones are served as usual. */
  drop(how: 'end' | 'cut' | 'stall'): void {
    for (const reader of this.#readers) reader[how]();
    this.#readers.clear();
  }

  close(how: 'end' | 'cut'): void {
    this.#ending = how;
    this.drop(how);
  }
}
