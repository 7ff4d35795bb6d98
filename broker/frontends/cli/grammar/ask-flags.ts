// The flags that the table of ask's options gives.
import { type Command, Option } from 'commander';
import { OPTION_ROWS, type OptionName } from '../../../../shared/wire/ask-options.js';
import type { HelpGroup, OptionRow } from '../../../../shared/wire/option-row.js';
import { collect, parseDuration, parseInteger } from './values.js';

/** Its value is stored under the option's name, so that a command can hand its flags to the library as they are. */
class AskFlag extends Option {
  constructor(
    private readonly optionName: OptionName,
    value: OptionRow['value'],
    flag: string,
    help: string,
  ) {
    super(flag, help);
    if (typeof value !== 'string') this.choices(value);
    if (value === 'integer') this.argParser(parseInteger);
    if (value === 'duration') this.argParser(parseDuration);
    if (value === 'patterns') this.argParser(collect);
  }

  override attributeName(): string {
    return this.optionName;
  }
}

export function withAskFlags(command: Command, group: HelpGroup): Command {
  for (const [name, { value, cli }] of OPTION_ROWS) {
    if (cli?.group === group) command.addOption(new AskFlag(name, value, cli.flag, cli.help));
  }
  return command;
}

export function withBatchFlags(command: Command): Command {
  for (const [name, { value, cli }] of OPTION_ROWS) {
    if (cli && cli.batch !== false) command.addOption(new AskFlag(name, value, cli.flag, cli.batch ?? cli.help));
  }
  return command;
}
