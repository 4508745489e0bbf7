import { readBoolean } from '../../modules/values/boolean.ts';
import { InputError } from '../../modules/values/errors.ts';
import { str } from '../../modules/values/text.ts';
import { type Dict, dictOf, isDict, type Value } from '../../modules/values/value.ts';
import { PlaybookError } from '../playbook/errors.ts';
import { entriesOf } from '../playbook/keywords.ts';
import type { Play } from '../playbook/model.ts';
import { secretsOf } from '../vault/secrets.ts';
import type { Run } from './context.ts';

const KEYS = ['name', 'prompt', 'default', 'private', 'confirm', 'encrypt', 'salt_size', 'salt', 'unsafe'];

/** `vars_prompt`. An extra variable answers for the user, and without a terminal the default does. */
export async function askVariables(play: Play, run: Run): Promise<void> {
  for (const { value, place } of entriesOf(play.source, 'vars_prompt')) {
    const templar = await run.staticTemplar(play, play.scope);
    const entry = await templar.render(value);
    if (!isDict(entry) || !entry.has('name') || [...entry.keys()].some((key) => !KEYS.includes(str(key)))) {
      throw new PlaybookError(
        `Invalid vars_prompt data structure: an entry needs a name, and may have ${KEYS.slice(1).join(', ')}`,
        place,
      );
    }
    const name = str(entry.get('name') ?? '');
    if (run.extraVars.some((vars) => vars.has(name))) continue;
    let answer: Value = (await ask(entry, name, run)) || str(entry.get('default') ?? '');
    if (entry.get('encrypt')) {
      const given = {
        answer,
        scheme: entry.get('encrypt') ?? null,
        salt: entry.get('salt') ?? null,
        size: entry.get('salt_size') ?? null,
      };
      answer = await templar.with(dictOf(given)).evaluate('answer | password_hash(scheme, salt, size)', place);
    }
    play.vars.push(
      dictOf({ [name]: readBoolean(entry.get('unsafe') ?? false) ? answer : run.files.author(str(answer)) }),
    );
  }
}

async function ask(entry: Dict, name: string, { prompt, warn, session }: Run): Promise<string | undefined> {
  const fallback = entry.get('default') ?? null;
  const question = `${str(entry.get('prompt') ?? name)}${fallback === null ? '' : ` [${str(fallback)}]`}: `;
  const echo = readBoolean(entry.get('private') ?? true) === false;
  for (let tries = 0; tries < 3; tries++) {
    const answer = await prompt(question, { echo });
    if (!echo) secretsOf(session).add(answer);
    if (answer === undefined) warn('Not prompting, since there is no terminal');
    if (answer === undefined || !readBoolean(entry.get('confirm') ?? false)) return answer;
    if (answer === (await prompt(`confirm ${question}`, { echo }))) return answer;
    warn(`The two values entered for ${name} do not match`);
  }
  throw new InputError(`no matching values were entered for ${name}`);
}
