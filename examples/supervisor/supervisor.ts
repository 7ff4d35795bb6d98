// Keeps several ChatGPT conversations working until each says DONE. Kill it at any moment and run it again:
// every key follows from the plan, and an event is acknowledged only after it has been acted on.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { connect, type Turn } from 'tabtether';
import { type Job, parsePlan } from './plan.js';

const RULE = 'Work one step at a time. When the goal is met, end your answer with a line that says only DONE.';
const GO_ON = `Go on with the next step. ${RULE}`;
/** A step's turn, also as it is asked again in a new chat, or resent. */
const STEP_KEY = /^(.+\/(\d+))(?:\/again)?(?:~\w+)?$/;
const SAYS_DONE = /(^|\n)\W*DONE\W*$/;

const [planFile, outFolder] = process.argv.slice(2);
if (!planFile || !outFolder) {
  console.error('Usage: tsx supervisor.ts PLAN.json OUT_FOLDER');
  process.exit(2);
}
const plan = parsePlan(readFileSync(planFile));
const fileOf = (job: Job, name: string): string => join(outFolder, job.name, name);
const keyOf = (job: Job, step: number): string => `${plan.name}/${job.name}/${step}`;
const isFinished = (job: Job): boolean => existsSync(fileOf(job, 'result.txt'));
const client = await connect();

async function advance(job: Job, step: number, { key, answer, conversationUrl }: Turn): Promise<void> {
  const markdown = answer?.markdown ?? '';
  writeFileSync(fileOf(job, `${step}.md`), markdown);
  console.log(`${key}: answered${answer?.lossy ? `, perhaps not in full (${answer.lossy})` : ''}`);
  const isDone = SAYS_DONE.test(markdown);
  if (isDone || step >= job.maxTurns) {
    writeFileSync(fileOf(job, 'result.txt'), `${isDone ? 'done' : 'out of turns'}: ${conversationUrl}\n`);
  } else {
    await client.ask({ key: keyOf(job, step + 1), prompt: GO_ON, after: key, resendRefused: true });
  }
}

/** A full chat has answered nothing, so the step is asked again in the chat that takes its place. */
async function moveToNewChat(stepKey: string, { key }: Turn): Promise<void> {
  const first = await client.compact(key, { key: `${stepKey}/compact` });
  await client.ask({ key: `${stepKey}/again`, prompt: GO_ON, after: first.key, resendRefused: true });
}

for (const job of plan.jobs) {
  mkdirSync(join(outFolder, job.name), { recursive: true });
  const { goal, project, model, effort } = job;
  // A turn for a model that is used up waits for the reset by itself, and one that is refused goes again.
  await client.ask({ key: keyOf(job, 1), prompt: `${goal}\n\n${RULE}`, project, model, effort, resendRefused: true });
}

if (!plan.jobs.every(isFinished)) {
  for await (const { key, type, cursor } of client.follow({ consumer: plan.name })) {
    const [, stepKey = '', number] = STEP_KEY.exec(key ?? '') ?? [];
    const step = Number(number);
    const job = plan.jobs.find((each) => keyOf(each, step) === stepKey);
    if (!key || !job) continue;
    const { turn } = await client.show(key);
    if (type === 'done') await advance(job, step, turn);
    else if (type === turn.state && turn.error?.code === 'conversation_full') await moveToNewChat(stepKey, turn);
    // A new key could send the prompt twice, so a person settles it. Its `done` event then lets the job go on.
    else if (turn.error && (type === turn.state || type === 'waiting'))
      console.error(`${key}: ${turn.error.message} ${turn.error.fix}`);
    await client.acknowledge(plan.name, cursor);
    if (plan.jobs.every(isFinished)) break;
  }
}
await client.close();
