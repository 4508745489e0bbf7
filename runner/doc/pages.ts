import { catalog } from '#generated/catalog.js';
import { schemas } from '#generated/schemas.js';
import type { ModuleSchema } from '../../modules/sdk/schema.ts';
import { type ArgumentRow, describeModule } from './describe.ts';
import { editorSchema } from './editor-schema.ts';
import { firstSentence } from './terminal-page.ts';

const NOTICE = '<!-- Generated from schemas/ by `npm run docs`. -->';

const FAMILIES = {
  kubernetes: 'Kubernetes',
  helm: 'Helm',
  openshift: 'OpenShift',
  operator: 'Operators',
  yedit: 'YAML and JSON files',
  heat: 'Heat templates',
  builtin: "Ansible's builtins, in the runner only",
};

/** Every generated file that is kept in the repository, by its path. */
export function generatedPages(): Map<string, string> {
  return new Map([
    ['docs/modules.md', indexPage()],
    ...schemas.map((schema): [string, string] => [`docs/reference/${schema.title}.md`, modulePage(schema)]),
    ['schemas/editor/tasks.json', `${JSON.stringify(editorSchema())}\n`],
  ]);
}

function indexPage(): string {
  const familyOf = ({ title }: ModuleSchema): string => catalog.find(({ name }) => name === title)?.family ?? 'builtin';
  const sections = Object.entries(FAMILIES).flatMap(([family, heading]) => [
    `\n## ${heading}\n\n| Module | Does |\n|---|---|`,
    ...schemas
      .filter((schema) => familyOf(schema) === family)
      .map((schema) => `| [${schema.title}](reference/${schema.title}.md) | ${cell(firstSentence(schema))} |`),
  ]);
  return `${NOTICE}\n# Modules\n\n\`playshift doc NAME\` shows the same at the terminal.\n${sections.join('\n')}\n`;
}

function modulePage(schema: ModuleSchema): string {
  const { name, summary, otherNames, arguments: args, rules, results, examples } = describeModule(schema);
  const table = (heading: string, rows: readonly ArgumentRow[]): string | false =>
    rows.length > 0 &&
    `## ${heading}\n\n| Name | Type | Meaning |\n|---|---|---|\n${rows.map((row) => `| \`${row.name}\` | ${row.type} | ${cell(row.text)} |`).join('\n')}`;
  const parts = [
    `${NOTICE}\n# ${name}`,
    summary,
    otherNames.length > 0 && `Also called ${otherNames.map((other) => `\`${other}\``).join(', ')}.`,
    table('Arguments', args),
    rules.map((rule) => `- ${rule}`).join('\n'),
    table('Results', results),
    `## Examples\n\n\`\`\`yaml\n${examples}\`\`\``,
  ];
  return `${parts.filter(Boolean).join('\n\n')}\n`;
}

function cell(text: string): string {
  return text.replaceAll('|', '\\|').replaceAll('\n', ' ');
}
