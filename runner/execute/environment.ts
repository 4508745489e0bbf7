import { str } from '../../modules/values/text.ts';
import { isDict, typeName, type Value } from '../../modules/values/value.ts';
import type { Warn } from '../playbook/files.ts';
import { asList } from '../playbook/keywords.ts';
import type { Keyword } from '../playbook/model.ts';
import type { Templar } from '../template/templar.ts';
import { UndefinedError } from '../template/undefined.ts';

/** A task's `environment`. An entry that needs facts is left out of the task that gathers them, or until one has. */
export async function renderEnvironment(
  levels: readonly Keyword[],
  templar: Templar,
  isGathering: boolean,
  warn: Warn,
): Promise<Record<string, string> | undefined> {
  if (levels.length === 0) return undefined;
  const render = (value: Value): Promise<Value | undefined> =>
    templar.render(value).catch((error: unknown) => {
      if (error instanceof UndefinedError && (isGathering || error.message.includes('ansible_env'))) return undefined;
      throw error;
    });
  const variables = new Map<string, string>();
  for (const { value, place } of levels) {
    for (const part of asList(isDict(value) ? value : await render(value))) {
      if (!isDict(part)) warn(`environment must be a dictionary, so this ${typeName(part)} is ignored`, place);
      for (const [name, written] of isDict(part) ? part : []) {
        const text = await render(written);
        if (text !== undefined) variables.set(str(name), str(text));
      }
    }
  }
  return Object.fromEntries(variables);
}
