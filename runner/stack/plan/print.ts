import type { Colour, Screen } from '../../report/screen.ts';
import type { Entry, Outline } from './outline.ts';

const SIGNS = { create: '+', update: '~', delete: '-', prune: '-' };
const COLOURS: Readonly<Record<string, Colour>> = { '+': 'green', '~': 'yellow', '-': 'red' };
/** GitHub takes 65,536 characters in a comment. */
const MOST_DIFF_CHARACTERS = 45_000;

export function printText({ clusters, notes, summary }: Outline, screen: Screen): void {
  for (const { title, entries } of clusters) {
    screen.print(`${title}\n`);
    for (const { action, subject, detail, diff } of entries) {
      screen.print(`${SIGNS[action]} ${action} ${subject}`, COLOURS[SIGNS[action]]);
      if (detail) screen.print(`  ${oneLine(detail)}`, 'grey');
      for (const line of diff) screen.print(`    ${line}`, COLOURS[line.charAt(0)]);
      screen.print('');
    }
  }
  for (const { title, lines } of notes)
    screen.print([`${title}:`, ...lines.map((line) => `  ${oneLine(line)}`), ''].join('\n'));
  screen.print(summary);
}

/** For a pull request. Whatever came from a playbook or a cluster is set as code, so none of it is markup. */
export function markdownOf({ clusters, notes, summary }: Outline): string {
  const blocks = [`### ${summary}`];
  let room = MOST_DIFF_CHARACTERS;
  for (const { title, entries } of clusters) {
    const rows = entries.map(({ action, subject, detail }) => `| ${action} | ${cell(subject)} | ${cell(detail)} |`);
    blocks.push(`#### ${code(title)}`, ['| Action | Object | Task |', '| --- | --- | --- |', ...rows].join('\n'));
    for (const entry of entries.filter(({ diff }) => diff.length > 0)) {
      const block = details(entry);
      room -= block.length;
      if (room >= 0) blocks.push(block);
    }
  }
  if (room < 0) blocks.push('The other diffs are left out, so that this fits a comment. `--output text` shows all.');
  for (const { title, lines } of notes) blocks.push(`#### ${title}`, lines.map((line) => `- ${code(line)}`).join('\n'));
  return blocks.join('\n\n');
}

function details({ action, subject, diff }: Entry): string {
  const text = diff.join('\n');
  const fence = fenceFor(text, 3);
  const title = oneLine(subject).replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);
  return `<details><summary>${action} <code>${title}</code></summary>\n\n${fence}diff\n${text}\n${fence}\n\n</details>`;
}

function cell(text: string): string {
  return text && code(text).replaceAll('|', '\\|');
}

function code(text: string): string {
  const fence = fenceFor(text, 1);
  const padding = fence.length > 1 ? ' ' : '';
  return fence + padding + oneLine(text) + padding + fence;
}

function fenceFor(text: string, least: number): string {
  return '`'.repeat((text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length + 1), least));
}

function oneLine(text: string): string {
  return text
    .split(/[\r\n]+/)
    .map((line) => line.trim())
    .join(' ');
}
