import { runDemo } from '../../demo/index.js';
import type { Output } from '../terminal/output.js';

export async function demo(output: Output): Promise<void> {
  const screen = output.json ? output.stderr : output.stdout;
  output.result(await runDemo({ say: (line) => screen.write(`${line}\n`) }), () => '');
}
