import type { ModuleSchema } from '../../modules/sdk/schema.ts';
import { type ArgumentRow, describeModule } from './describe.ts';

const WIDTH = 100;

export function moduleText(schema: ModuleSchema): string {
  const { name, summary, otherNames, arguments: args, rules, results, examples } = describeModule(schema);
  const rows = (list: readonly ArgumentRow[]): string[] =>
    list.map((row) => `  ${row.name} (${row.type})\n${wrap(row.text, 6)}`);
  const section = (title: string, lines: readonly string[]): string[] =>
    lines.length > 0 ? ['', title, ...lines] : [];
  return [
    name,
    wrap(summary, 2),
    ...(otherNames.length > 0 ? [wrap(`Also called ${otherNames.join(', ')}.`, 2)] : []),
    ...section('ARGUMENTS', rows(args)),
    ...section(
      'RULES',
      rules.map((rule) => wrap(rule, 2)),
    ),
    ...section('RESULTS', rows(results)),
    ...section('EXAMPLES', [examples.trimEnd().replace(/^/gm, '  ')]),
  ].join('\n');
}

export function moduleList(schemas: readonly ModuleSchema[]): string {
  const width = Math.max(...schemas.map(({ title }) => title.length));
  return schemas.map((schema) => `${schema.title.padEnd(width)}  ${firstSentence(schema)}`).join('\n');
}

export function firstSentence({ description = '' }: ModuleSchema): string {
  return description.replace(/(?<=\.) .*/s, '');
}

function wrap(text: string, indent: number): string {
  const lines = text.match(new RegExp(`\\S.{0,${WIDTH - indent - 1}}(?=\\s|$)|\\S+`, 'g')) ?? [];
  return lines.map((line) => ' '.repeat(indent) + line).join('\n');
}
