import { CHATGPT_HOME } from '../../../shared/place.js';
import { isUnderWay, type Turn } from '../../../shared/wire/turn.js';
import { checkDelivery, type DeliveredTurn, type Delivery } from '../../client/answers/delivery.js';
import { checkOutputFile, checkOutputFolder, writeOutputFile } from '../../client/answers/output-file.js';
import type { Client } from '../../client/client.js';
import type { AskedTurn } from '../../client/submit.js';
import { EXIT, exitCodeOf } from './exit-codes.js';
import { withSuggestions } from './mistyped-key.js';
import type { Output } from './terminal/output.js';
import { type Screen, styled } from './terminal/screen.js';
import { remarksOn, sourcesOf } from './views/remarks.js';
import { activityOf, describeWait, note, waitCommand } from './views/turn.js';

export interface WaitFlags extends Delivery {
  timeout?: number;
  stream?: boolean;
  output?: string;
  detach?: boolean;
}

/** Called when the wait was ended early. It gives the turn as it stands afterwards, if it has changed it. */
type AtInterruption = () => Promise<Turn | undefined>;

/** A wrong path is found before anything is sent. */
export function checkWaitFlags(flags: WaitFlags): void {
  checkDelivery(flags);
  if (flags.output !== undefined) checkOutputFile(flags.output);
  if (flags.save !== undefined) checkOutputFolder(flags.save);
}

/** Tells a person of one turn: what it needs while it runs, and its result. */
export class TurnFollower {
  private readonly told = new Set<string>();
  private toldWait = '';
  private streamed = '';
  /** With --json, standard output is kept for the one object. */
  private readonly streamScreen: Screen;

  constructor(
    private readonly output: Output,
    private readonly flags: WaitFlags,
    private readonly newChatUrl?: string,
  ) {
    this.streamScreen = output.json ? output.stderr : output.stdout;
  }

  /** For a turn that this command has asked for: prints its key, then follows it unless told to detach. */
  async begin(client: Client, turn: AskedTurn, atInterruption?: AtInterruption): Promise<void> {
    const { output } = this;
    output.key = turn.key;
    output.say(styled('dim', `key: ${turn.key}`));
    if (turn.replayed) output.say(styled('dim', 'This request is already known, so it is not sent again.'));
    this.announce(turn);
    if (!this.flags.detach) return this.follow(client, turn, atInterruption);
    process.exitCode = isUnderWay(turn.state) ? EXIT.ok : exitCodeOf(turn);
    output.result(turn, () => `${turn.key}\n`);
    if (!output.json) for (const remark of remarksOn(turn)) output.say(remark);
  }

  /** Says what the turn needs from a person, once. */
  announce(turn: Turn): void {
    if (turn.textToPaste && !this.told.has(turn.textToPaste)) {
      this.told.add(turn.textToPaste);
      const place = turn.conversationUrl ?? `a new chat at ${this.newChatUrl ?? CHATGPT_HOME}`;
      const rule = styled('dim', '-'.repeat(40));
      this.output.say([`Paste the text between the lines, and send it, in ${place}\n`, rule]);
      this.output.say([turn.textToPaste, '\n', rule]);
    }
    const cause = describeWait(turn);
    const summary = cause ? `${turn.waitingFor} ${turn.error?.code}` : '';
    if (cause && summary !== this.toldWait) this.output.say(cause);
    if (cause || turn.mutation === 'attempted') this.toldWait = summary;
  }

  /** Waits for the turn's end, the timeout or Ctrl-C, and prints the turn as it then stands. */
  async follow(client: Client, start: AskedTurn, atInterruption?: AtInterruption): Promise<void> {
    const { output, flags } = this;
    const signal = output.interruption();
    let turn: DeliveredTurn = start;
    let characters = 0;
    try {
      const options = { timeoutMs: flags.timeout, save: flags.save, extract: flags.extract, signal };
      for await (const event of client.stream(start.key, options)) {
        if (event.type === 'progress' || event.type === 'end') {
          if (event.turn.key !== turn.key)
            output.say(note(`ChatGPT refused the prompt. It goes again as ${event.turn.key}`));
          turn = event.turn;
          this.announce(turn);
        } else if (event.type !== 'thought') {
          characters = event.text.length + (event.type === 'reset' ? 0 : characters);
          if (flags.stream) this.stream(event.text, event.type === 'reset');
        }
        if (!this.streamed) output.progress.show(activityOf(turn) + (characters ? `, ${characters} characters` : ''));
      }
    } catch (error) {
      if (!signal.aborted) throw error;
      turn = (await atInterruption?.()) ?? turn;
      if (output.stderr.isTerminal && !this.streamed) output.say('');
      // The answer is there, but what was asked for with it is not.
      if (turn.answer && (flags.save || flags.extract)) {
        process.exitCode = EXIT.underWay;
        output.result(turn, () => '');
        return output.say(
          `The answer is stored, but not yet saved. Repeat: ${waitCommand(turn.key)}, with its options.`,
        );
      }
    }
    const whole = { ...turn, replayed: start.replayed, secrets: start.secrets };
    this.finish(await withSuggestions(output, client, whole));
  }

  private stream(text: string, replaces: boolean): void {
    this.output.progress.stop();
    if (replaces && this.streamed) {
      this.streamScreen.write('\n');
      this.output.say(note('ChatGPT rewrote its answer. It follows again from the start.'));
    }
    this.streamed = replaces ? text : this.streamed + text;
    this.streamScreen.write(text);
  }

  private finish(turn: DeliveredTurn): void {
    const { output, flags, streamed } = this;
    const endsLine = this.streamScreen.isTerminal || output.json;
    if (streamed && !streamed.endsWith('\n') && endsLine) this.streamScreen.write('\n');
    const answer = turn.extracted ?? turn.answer?.markdown ?? '';
    // Without the tool, the reply may be a question back. It is shown, and must not pass for the report or the code.
    const isResult = answer.trim() !== '' && !turn.answer?.toolIgnored;
    const file = isResult ? flags.output : undefined;
    if (file !== undefined) writeOutputFile(file, answer);
    const isFileOwed = turn.answer !== undefined && file !== flags.output;
    const isPartOwed = turn.answer !== undefined && flags.extract !== undefined && turn.extracted === undefined;

    process.exitCode = isFileOwed ? EXIT.lossy : exitCodeOf(turn);
    const partial = isUnderWay(turn.state) || flags.extract ? undefined : turn.partial;
    const isPrinted = !streamed && file === undefined && !isPartOwed;
    output.result(turn, () => output.exact(isPrinted ? answer || (partial ?? '') : ''));

    if (isUnderWay(turn.state))
      output.say(`The turn goes on (${activityOf(turn)}). To wait for it: ${waitCommand(turn.key)}`);
    if (output.json) return;
    if (isPartOwed) output.say(answer);
    for (const remark of remarksOn(turn)) output.say(remark);
    if (isFileOwed)
      output.say(
        note(`${answer.trim() ? 'The tool was not used' : 'There is no text'}, so ${flags.output} is left as it was.`),
      );
    if (partial) output.say('The text is only a part of the answer.');
    if (!output.stdout.isTerminal) return;
    for (const source of sourcesOf(turn)) output.say(styled('dim', `source: ${source}`));
    if (file !== undefined) output.say(styled('dim', `saved: ${file}`));
    if (turn.conversationUrl) output.say(styled('dim', `conversation: ${turn.conversationUrl}`));
  }
}
