import { readdirSync, readFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { ModuleSchema } from '../../modules/sdk/schema.ts';

export interface ModuleSource {
  readonly name: string;
  /** Its folder under modules/, or `action` for one that the runner carries out itself. */
  readonly family: string;
  readonly file: string | undefined;
  /** With its fragments merged in. */
  readonly schema: ModuleSchema;
}

/** Pairs each schemas/NAME.json with modules/FAMILY/NAME.ts. */
export function readModules(): ModuleSource[] {
  const sources = readdirSync('modules')
    .filter((family) => family !== 'sdk' && family !== 'values')
    .flatMap((family) => readdirSync(join('modules', family)).map((file) => join('modules', family, file)));
  return readdirSync('schemas')
    .filter((file) => file.endsWith('.json'))
    .map((schemaFile) => {
      const name = basename(schemaFile, '.json');
      const file = sources.find((source) => basename(source) === `${name}.ts`);
      const schema = readSchema(join('schemas', schemaFile));
      if (schema.title !== name) throw new Error(`schemas/${schemaFile}: the title must be ${name}`);
      return { name, family: file ? basename(dirname(file)) : 'action', file, schema };
    });
}

const RULES = [
  'required',
  'x-mutually-exclusive',
  'x-required-one-of',
  'x-required-together',
  'x-required-if',
] as const;

function readSchema(path: string): ModuleSchema {
  const file: ModuleSchema & { unevaluatedProperties?: boolean } = JSON.parse(readFileSync(path, 'utf8'));
  const { allOf = [], unevaluatedProperties, ...own } = file;
  const parts = [own, ...allOf.map(({ $ref }) => readSchema(join(dirname(path), $ref)))];
  const rules = RULES.map((rule) => [rule, parts.flatMap((part): readonly unknown[] => part[rule] ?? [])] as const);
  return {
    ...own,
    ...Object.fromEntries(rules.filter(([, list]) => list.length > 0)),
    ...(unevaluatedProperties === false && { additionalProperties: false }),
    // The module's own arguments come first, and win over a fragment's.
    properties: Object.assign({}, ...parts.map((part) => part.properties), own.properties),
  };
}
