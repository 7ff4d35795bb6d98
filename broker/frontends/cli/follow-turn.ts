import { CHATGPT_HOME } from '../../../shared/place.js';
import { isUnderWay, type Turn } from '../../../shared/wire/turn.js';
import type { Client } from '../../client/client.js';
import { exitCodeOf } from './exit-codes.js';
import { writeOutputFile } from './output-file.js';
import type { Output } from './terminal/output.js';
import { type Screen, styled } from './terminal/screen.js';
import { activityOf, describeWait, remarksOn, waitCommand } from './views/turn.js';

export interface WaitFlags {
  timeout?: number;
  stream?: boolean;
  output?: string;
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

  /** Waits for the turn's end, the timeout or the signal, and prints the turn as it then stands. */
  async follow(client: Client, start: Turn, signal: AbortSignal): Promise<void> {
    let turn = start;
    let characters = 0;
    try {
      for await (const event of client.stream(turn.key, { timeoutMs: this.flags.timeout, signal })) {
        if (event.type === 'progress' || event.type === 'end') {
          turn = event.turn;
          this.announce(turn);
        } else if (event.type !== 'thought') {
          characters = event.text.length + (event.type === 'reset' ? 0 : characters);
          if (this.flags.stream) this.stream(event.text, event.type === 'reset');
        }
        if (!this.streamed)
          this.output.progress.show(activityOf(turn) + (characters ? `, ${characters} characters` : ''));
      }
    } catch (error) {
      if (!signal.aborted) throw error;
      if (this.output.stderr.isTerminal && !this.streamed) this.output.say('');
    }
    this.finish({ ...turn, replayed: start.replayed });
  }

  private stream(text: string, replaces: boolean): void {
    this.output.progress.stop();
    if (replaces && this.streamed) {
      this.streamScreen.write('\n');
      this.output.say([styled('yellow', 'note'), ': ChatGPT rewrote its answer. It follows again from the start.']);
    }
    this.streamed = replaces ? text : this.streamed + text;
    this.streamScreen.write(text);
  }

  private finish(turn: Turn): void {
    const { output, flags, streamed } = this;
    const endsLine = this.streamScreen.isTerminal || output.json;
    if (streamed && !streamed.endsWith('\n') && endsLine) this.streamScreen.write('\n');
    const isSaved = flags.output !== undefined && turn.answer !== undefined;
    if (flags.output !== undefined && turn.answer) writeOutputFile(flags.output, turn.answer.markdown);

    process.exitCode = exitCodeOf(turn);
    const partial = isUnderWay(turn.state) ? undefined : turn.partial;
    const text = streamed || isSaved ? '' : (turn.answer?.markdown ?? partial ?? '');
    output.result(turn, () => output.exact(text));

    if (isUnderWay(turn.state))
      output.say(`The turn goes on (${activityOf(turn)}). To wait for it: ${waitCommand(turn.key)}`);
    if (output.json) return;
    for (const remark of remarksOn(turn)) output.say(remark);
    if (partial) output.say('The text is only a part of the answer.');
    if (!output.stdout.isTerminal) return;
    if (isSaved) output.say(styled('dim', `saved: ${flags.output}`));
    if (turn.conversationUrl) output.say(styled('dim', `conversation: ${turn.conversationUrl}`));
  }
}
