import { numericValue } from '../../../modules/values/equality.ts';
import { isDict, tuple, type Value } from '../../../modules/values/value.ts';
import { after, mapEach } from '../evaluate/pending.ts';
import { escaped, escapeHtml } from '../filters/jinja/markup.ts';
import { formatBraces, formatValue } from '../format/braces.ts';
import { formatPercent } from '../format/percent.ts';
import { bare, SafeText, unmarked, withMembers, withoutMarks } from '../marked-text.ts';
import { Callable } from '../objects/object.ts';
import { getItem } from '../operators/members.ts';
import { iterate } from '../operators/sequence.ts';
import { VaultText } from '../vault-text.ts';

/** By method, the position of the argument that is put into the text, and so is escaped. */
const INSERTED: Readonly<Record<string, number>> = { replace: 1, center: 1, ljust: 1, rjust: 1 };

/** A character or method of safe text. A method escapes what it puts in, and gives safe text. */
export function safeMember(self: SafeText, name: Value): Value {
  const plain = getItem(self.resolve(), name);
  if (!(plain instanceof Callable)) return keepSafe(plain);
  return new Callable(
    (given, named, context) =>
      after(
        mapEach([new Map(named), ...given], (value) => context.values.forceHeld(value)),
        (held) => {
          const [options, ...args] = held.map(withoutVaults);
          const mapping = name === 'format' ? options : name === 'format_map' ? args[0] : undefined;
          if (mapping && isDict(mapping))
            return new SafeText(formatBraces(self.resolve(), args, mapping, escapedField));
          const prepare = (arg: Value, index: number): Value =>
            name === 'join' ? iterate(bare(arg)).map(escaped) : INSERTED[String(name)] === index ? escaped(arg) : arg;
          return after(plain.call(args.map(prepare).map(withoutMarks), named, context), keepSafe);
        },
      ),
    false,
    true,
  );
}

/** `self % operand`, where the operand is rendered and has its marks. */
export function safePercent(self: SafeText, operand: Value): SafeText {
  const adapt = (given: Value, type: string): [Value, string] => {
    const value = withoutVaults(given);
    if (type === 'r' || type === 'a')
      return [escaped(formatPercent(`%${type}`, tuple([unmarked(value)]))).resolve(), 's'];
    return [numericValue(value) === undefined ? escaped(value).resolve() : value, type];
  };
  return new SafeText(formatPercent(self.resolve(), operand, adapt));
}

/** A part of safe text, or a list of such parts. */
export function keepSafe(value: Value): Value {
  return typeof value === 'string' ? new SafeText(value) : withMembers(value, keepSafe);
}

function escapedField(value: Value, spec: string): string {
  return value instanceof SafeText ? value.resolve() : escapeHtml(formatValue(withoutMarks(value), spec));
}

function withoutVaults(value: Value): Value {
  return value instanceof VaultText ? value.resolve() : withMembers(value, withoutVaults);
}
