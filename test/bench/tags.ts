import { readComponents } from '../fuzz/components.js';
import { KB, median, ms, row, sample, times } from './figures.js';

const CARD =
  '<box gap={2}>\n  <title>Plan</title>\n  <text color="secondary">Costs `5` <badge>now</badge></text>\n</box>\n\nSo <MemoryCite/> it is.\n\n';

/** Reading an answer that is full of tags takes time in step with its length. */
export async function tags() {
  const timeOf = async (size) => {
    const text = CARD.repeat(size / CARD.length);
    const read = () => {
      const startedAt = performance.now();
      readComponents(text);
      return performance.now() - startedAt;
    };
    return median(await sample({ count: 15, warmUp: 5 }, read));
  };
  const [long, short] = [await timeOf(1000 * KB), await timeOf(100 * KB)];
  row(
    'An answer of tags, 1 MB against 100 KB',
    `${ms(long)} against ${ms(short)}: ${times(long / short)}`,
    '12×',
    long <= short * 12,
  );
}
