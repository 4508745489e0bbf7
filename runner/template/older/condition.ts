import type { Place } from '../../../modules/values/place.ts';
import { isTruthy, PythonObject, type Value } from '../../../modules/values/value.ts';
import { TemplateText } from '../authored.ts';
import { isWholeTemplate, untrusted } from '../condition.ts';
import { isContainer } from '../evaluate/settled.ts';
import { LOOKUP_FUNCTIONS } from '../syntax/expressions.ts';
import type { Templar } from '../templar.ts';
import { type Trust, trustOf } from '../trust.ts';
import { VaultText } from '../vault-text.ts';

/** What means the same whoever wrote it. */
const INERT_PART = /-?\d+(?:\.\d+)?|[Tt]rue|[Ff]alse/g;
const INERT = new RegExp(`^\\s*(?:${INERT_PART.source})?\\s*$`);

/** A conditional with templates in it, as Ansible 2.18 takes it: rendered first, and then read as an expression. */
export async function decideOlder(
  condition: TemplateText,
  templar: Templar,
  place: Place | undefined,
): Promise<boolean> {
  const { variables, session } = templar.surroundings;
  const trust = trustOf(session);
  let readsData = false;
  const get = (name: string): Value | undefined => {
    const value = variables.get(name);
    readsData ||= value === undefined ? LOOKUP_FUNCTIONS.has(name) || name === 'vars' : holdsData(value, trust);
    return value;
  };
  const rendered = await templar.amid({ variables: { get, names: () => variables.names() } }).render(condition);
  if (typeof rendered !== 'string' || rendered === '') return isTruthy(rendered ?? null);
  if (!readsData || INERT.test(rendered) || addsNoText(condition.text, rendered) || trust.has(rendered))
    return isTruthy(await templar.evaluate(rendered, place));
  // Between quotes, data is safe: such a template is rendered to a string, which is never read as an expression.
  if (!isWholeTemplate(condition.text) && !/\{[{%]/.test(condition.text.replace(/'[^']*'|"[^"]*"/g, '')))
    return templar.condition(condition.text, place);
  throw untrusted(place);
}

/** Whether each `{{ }}` gave a number or a boolean, so that every other word is the author's. */
function addsNoText(written: string, rendered: string): boolean {
  return written.replace(/\{\{.*?\}\}/gs, '0').replace(INERT_PART, '0') === rendered.replace(INERT_PART, '0');
}

/** Whether a variable holds text that the author did not write. Its templates are judged by what they read. */
function holdsData(value: Value, trust: Trust): boolean {
  if (typeof value === 'string') return !trust.has(value) && !INERT.test(value);
  if (!isContainer(value))
    return value instanceof PythonObject && !(value instanceof TemplateText || value instanceof VaultText);
  return [...value.entries()].some(([key, member]) => !/^[\w-]*$/.test(String(key)) || holdsData(member, trust));
}
