import type { Readable } from 'node:stream';

const NEWLINE = 0x0a;

export interface LineLimit {
  maxBytes: number;
  /** Called as soon as a line passes the limit. The rest of that line is dropped unread. */
  onTooLong(): void;
}

export function readLines(stream: Readable, onLine: (line: Buffer) => void, limit?: LineLimit): void {
  let parts: Buffer[] = [];
  let size = 0;
  const fits = (): boolean => !limit || size <= limit.maxBytes;
  const take = (part: Buffer): void => {
    if (!fits()) return;
    size += part.length;
    parts.push(part);
    if (fits()) return;
    parts = [];
    limit?.onTooLong();
  };
  stream.on('data', (chunk: Buffer) => {
    let start = 0;
    for (let end = chunk.indexOf(NEWLINE); end !== -1; end = chunk.indexOf(NEWLINE, start)) {
      take(chunk.subarray(start, end));
      const line = fits() ? Buffer.concat(parts) : undefined;
      parts = [];
      size = 0;
      start = end + 1;
      if (line) onLine(line);
    }
    if (start < chunk.length) take(chunk.subarray(start));
  });
}
