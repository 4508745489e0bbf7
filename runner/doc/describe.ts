import type { ArgumentSchema, ModuleSchema } from '../../modules/sdk/schema.ts';
import { toValue } from '../../modules/values/json.ts';
import { stringifyJson } from '../../modules/values/json-dump.ts';
import { dumpYaml } from '../../modules/values/yaml/dump.ts';

export interface ArgumentRow {
  readonly name: string;
  readonly type: string;
  readonly text: string;
}

/** A module's schema in words, with Markdown's backticks, for the terminal and for the reference pages. */
export interface ModuleDescription {
  readonly name: string;
  readonly summary: string;
  readonly otherNames: readonly string[];
  readonly arguments: readonly ArgumentRow[];
  readonly rules: readonly string[];
  readonly results: readonly ArgumentRow[];
  readonly examples: string;
}

export function describeModule(schema: ModuleSchema): ModuleDescription {
  const shortNames = [schema.title, ...(schema['x-names'] ?? [])];
  const rule = (groups: readonly (readonly string[])[] | undefined, lead: string): string[] =>
    (groups ?? []).map((group) => `${lead} ${code(group)}.`);
  return {
    name: schema.title,
    summary: schema.description ?? '',
    otherNames: [
      ...shortNames.slice(1),
      ...(schema['x-collections'] ?? []).flatMap((collection) => shortNames.map((name) => `${collection}.${name}`)),
    ],
    arguments: argumentRows(schema, ''),
    rules: [
      ...rule(schema['x-mutually-exclusive'], 'Give at most one of'),
      ...rule(schema['x-required-one-of'], 'Give at least one of'),
      ...rule(schema['x-required-together'], 'Give all or none of'),
      ...(schema['x-required-if'] ?? []).map(
        ([name, value, needed, any]) =>
          `When \`${name}\` is \`${String(value)}\`, give ${any ? 'one of ' : ''}${code(needed)}.`,
      ),
    ],
    results: Object.entries(schema['x-returns'] ?? {}).map(([name, { type, description }]) => ({
      name,
      type: String(type),
      text: description,
    })),
    examples: dumpYaml(toValue(schema['x-examples'] ?? []), { defaultFlowStyle: false, sortKeys: false, width: -1 }),
  };
}

function argumentRows(schema: ArgumentSchema, prefix: string): ArgumentRow[] {
  return Object.entries(schema.properties ?? {}).flatMap(([name, property]) => {
    // An action passes these to its module; a task does not.
    if (name.startsWith('_')) return [];
    const choices = property.enum ?? property.items?.enum;
    const aliases = property['x-aliases']?.filter((alias) => !alias.startsWith('_')) ?? [];
    const notes = [
      schema.required?.includes(name) && 'Required.',
      property.description,
      choices && `One of ${code(choices.map(String))}.`,
      property.default !== undefined && `Default: \`${stringifyJson(property.default)}\`.`,
      aliases.length > 0 && `Also called ${code(aliases)}.`,
      property['x-env'] && `From ${code(property['x-env'])} if not given.`,
      property['x-no-log'] && 'Never shown.',
    ];
    const row = {
      name: prefix + name,
      type: [property.type ?? 'any'].flat().join(' or '),
      text: notes.filter(Boolean).join(' '),
    };
    return [row, ...argumentRows(property.items ?? property, `${row.name}.`)];
  });
}

function code(words: readonly string[]): string {
  return words.map((word) => `\`${word}\``).join(', ');
}
