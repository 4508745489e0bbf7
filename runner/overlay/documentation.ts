import type { ArgumentSchema, ModuleSchema } from '../../modules/sdk/schema.ts';
import { toValue } from '../../modules/values/json.ts';
import { dumpYaml } from '../../modules/values/yaml/dump.ts';

const TYPES: Readonly<Record<string, string>> = {
  string: 'str',
  boolean: 'bool',
  integer: 'int',
  number: 'float',
  array: 'list',
  object: 'dict',
};

/** The file beside a module from which `ansible-doc` reads. */
export function moduleDocumentation(schema: ModuleSchema): string {
  const { title, description = '', 'x-returns': returns = {}, 'x-examples': examples = [] } = schema;
  return toYaml({
    DOCUMENTATION: {
      module: title,
      short_description: description.split(/\.(?: |$)/)[0],
      description: [description],
      author: ['playshift'],
      requirements: ['Node.js 20.19 or later'],
      options: optionsOf(schema),
    },
    EXAMPLES: toYaml(examples),
    RETURN: mapValues(returns, (key) => ({ description: key.description, type: TYPES[key.type] ?? 'raw' })),
  });
}

export function toYaml(data: unknown): string {
  return dumpYaml(toValue(data), { sortKeys: false, defaultFlowStyle: false });
}

function optionsOf({ properties, required }: ArgumentSchema): object | undefined {
  return (
    properties &&
    mapValues(properties, (option, name) => ({
      description: [option.description ?? '', ...(option['x-env'] ?? []).map((name) => `Falls back on C(${name}).`)],
      type: typeOf(option),
      elements: option.items && typeOf(option.items),
      required: required?.includes(name) || undefined,
      default: option.default,
      choices: option.enum ?? option.items?.enum,
      aliases: option['x-aliases'],
      suboptions: optionsOf(option.items ?? option),
    }))
  );
}

function typeOf({ type, 'x-path': isPath }: ArgumentSchema): string {
  return isPath ? 'path' : (TYPES[String(type)] ?? 'raw');
}

function mapValues<Item>(table: Readonly<Record<string, Item>>, change: (item: Item, key: string) => object): object {
  return Object.fromEntries(Object.entries(table).map(([key, item]) => [key, change(item, key)]));
}
