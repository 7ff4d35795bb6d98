import type { PickerChoices } from '../../../shared/wire/page-reports.js';
import type { ResultOf } from '../../../shared/wire/provider/commands.js';
import { effortChoices, putEffortBack } from '../options/effort.js';
import { modelChoices } from '../options/model.js';
import { hasPicker, inPicker } from '../options/picker.js';
import { readPlusMenu } from '../options/plus-menu.js';
import type { View } from '../page/view.js';
import { Refused, refuse } from '../refuse.js';
import type { Context } from './context.js';

async function readChoices(view: View): Promise<PickerChoices> {
  // The efforts first: the list of models can cover them.
  const steps = await effortChoices(view);
  const { efforts: outOfReach, ...rest } = await modelChoices(view);
  const named = outOfReach.filter(({ name }) => !steps.some((step) => step?.name === name));
  const efforts = steps.map(
    (step, index) => step ?? named.shift() ?? { name: `${index + 1}`, chosen: false, disabled: true },
  );
  return { ...rest, efforts: [...efforts, ...named] };
}

export async function readPicker(view: View): Promise<PickerChoices> {
  const choices = (await hasPicker(view)) && (await inPicker(view, () => readChoices(view)));
  if (!choices) refuse('model_unavailable', 'The page has no model picker that opens.');
  const chosen = choices.efforts.find((effort) => effort.chosen && !effort.disabled);
  // A slider was walked to learn its steps.
  if (chosen) await putEffortBack(view, chosen.name);
  return choices;
}

export async function listModels({ witnesses }: Context): Promise<ResultOf<'list_models'>> {
  const blocker = witnesses.blocker();
  // The picker is where a person sees what a cap has left them.
  if (blocker && blocker.code !== 'usage_cap') throw new Refused(blocker);
  const view = witnesses.page.view() ?? refuse('layout_unknown', "The page's layout is not one that tabtether knows.");
  return { kind: 'models', choices: { ...(await readPicker(view)), ...(await readPlusMenu(view)) } };
}
