import { Ajv2020 } from 'ajv/dist/2020.js';
import standalone from 'ajv/dist/standalone/index.js';
import type { ArgumentSchema } from '../../modules/sdk/schema.ts';
import { writeGenerated } from './output.ts';
import type { ModuleSource } from './schemas.ts';

/** For each schema: its validator, compiled now so that no run pays for it, and the type of its arguments. */
export function generateSpecs(modules: readonly ModuleSource[]): void {
  const ajv = new Ajv2020({ strict: false, code: { source: true, esm: true }, unicode: false, logger: false });
  for (const { name, schema } of modules) {
    const { 'x-returns': _returns, 'x-examples': _examples, ...rest } = schema;
    const lean = JSON.stringify(rest, (key, value) =>
      key === 'description' && typeof value === 'string' ? undefined : value,
    );
    const code = standalone.default(ajv, ajv.compile(checkedByAjv(JSON.parse(lean))));
    writeGenerated(
      `specs/${name}`,
      `${code}\nexport const spec = { schema: ${lean}, validate };\n`,
      `import type { ModuleSpec } from '../../modules/sdk/schema.ts';
import type { Json, JsonObject } from '../../modules/values/json.ts';
import type { Dict, Value } from '../../modules/values/value.ts';
export type Arguments = ${typeOf(schema)};
export declare const spec: ModuleSpec<Arguments>;\n`,
    );
  }
}

/** The table of modules, each loaded on first use, and every schema in full for `doc` and `check`. */
export function generateCatalog(modules: readonly ModuleSource[]): void {
  const entries = modules.flatMap(({ name, family, file, schema }) => {
    const collections = [...(schema['x-collections'] ?? []), ...(family === 'builtin' ? [] : ['playshift.core'])];
    const names = [name, ...(schema['x-names'] ?? [])].flatMap((short) => [
      short,
      ...collections.map((collection) => `${collection}.${short}`),
    ]);
    const load = `async () => (await import('../${file}')).default`;
    return file ? [`{ ...${JSON.stringify({ name, family, names })}, load: ${load} }`] : [];
  });
  writeGenerated(
    'catalog',
    `export const catalog = [\n${entries.join(',\n')}\n];\n`,
    `import type { CatalogEntry } from '../modules/sdk/catalog.ts';
export declare const catalog: readonly CatalogEntry[];\n`,
  );
  writeGenerated(
    'schemas',
    `export const schemas = JSON.parse(${JSON.stringify(JSON.stringify(modules.map(({ schema }) => schema)))});\n`,
    `import type { ModuleSchema } from '../modules/sdk/schema.ts';
export declare const schemas: readonly ModuleSchema[];\n`,
  );
}

/** An exact argument holds Python's values, which ajv cannot read; coercion has settled its type. */
function checkedByAjv(schema: ArgumentSchema): ArgumentSchema {
  if (schema['x-exact']) return {};
  const properties = Object.entries(schema.properties ?? {}).map(([name, inner]) => [name, checkedByAjv(inner)]);
  return {
    ...schema,
    ...(schema.items && { items: checkedByAjv(schema.items) }),
    ...(schema.properties && { properties: Object.fromEntries(properties) }),
  };
}

function typeOf(schema: ArgumentSchema): string {
  const { type } = schema;
  if (schema['x-exact']) return type === 'object' ? 'Dict' : type === 'array' ? 'Value[]' : 'Value';
  if (schema.enum) return schema.enum.map((choice) => JSON.stringify(choice)).join(' | ');
  if (type === undefined) return 'Json';
  if (typeof type !== 'string') return type.map((one) => typeOf({ ...schema, type: one })).join(' | ');
  if (type === 'array') return `(${typeOf(schema.items ?? {})})[]`;
  if (type !== 'object') return type === 'integer' ? 'number' : type;
  if (!schema.properties) return 'JsonObject';
  const fields = Object.entries(schema.properties).map(([name, property]) => {
    const present = property.default !== undefined || schema.required?.includes(name);
    return `${JSON.stringify(name)}${present ? '' : '?'}: ${typeOf(property)};`;
  });
  return `{\n${fields.join('\n')}\n}`;
}
