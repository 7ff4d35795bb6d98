// `npm run bench`: prints the table of docs/performance.md. A missed target is a finding; only a wrong result fails.
import { execFileSync } from 'node:child_process';
import { cpus, loadavg } from 'node:os';
import { Command, Option } from 'commander';
import { findChromium } from '../../simulator/index.js';
import { latency, newChat, peer } from './latency.js';
import { limits } from './limits.js';
import { crowd, idle, memory } from './load.js';
import { answer, observe, prompt } from './sizes.js';
import { batch, command, journal, recovery, status } from './starts.js';
import { tabs } from './tabs.js';
import { tags } from './tags.js';

const MEASURES = {
  latency,
  peer,
  newChat,
  command,
  tabs,
  prompt,
  recovery,
  status,
  crowd,
  answer,
  tags,
  observe,
  journal,
  memory,
  idle,
  batch,
  limits,
};

const options = new Command('npm run bench --')
  .addOption(new Option('--only <names...>', 'run only these measures').choices(Object.keys(MEASURES)))
  .option('--peer', 'also measure @steipete/oracle; needs Node 24, or micromamba to fetch it')
  .option('--peer-dir <dir>', 'install the peer here and keep it for the next run')
  .option('--turns <count>', 'how many turns the memory measure takes', Number, 2000)
  .parse()
  .opts();

const isChosen = (name) => (name === 'peer' && options.peer) || (options.only?.includes(name) ?? name !== 'peer');
const browser = execFileSync(findChromium(), ['--version'], { encoding: 'utf8' }).split(' built')[0].trim();
console.log(`${cpus().length} × ${cpus()[0].model}, load ${loadavg()[0]}, Node ${process.versions.node}, ${browser}\n`);
console.log('| Measure | Result | Target | |\n|---|---|---|---|');
for (const name of Object.keys(MEASURES).filter(isChosen)) {
  try {
    await MEASURES[name](options);
  } catch (error) {
    console.error(`The measure ${name} failed:`, error);
    process.exitCode = 1;
  }
}
