import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

/** The generated code is made from these two. */
const BEHIND_GENERATED = ['node_modules/ajv', 'node_modules/js-yaml'];

/** The licences of the libraries whose files went into some bundles. */
export function noticesFor(inputs: readonly string[]): string {
  const folders = inputs.flatMap((input) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(input)?.[0] ?? []);
  const notices = [...BEHIND_GENERATED, ...folders].map((folder) => {
    const notice = read.get(folder) ?? noticeOf(folder);
    read.set(folder, notice);
    return notice;
  });
  return [...new Set(notices)].sort().join(`\n${'-'.repeat(80)}\n`);
}

/** The same as a comment, which a bundler keeps, for a file that is copied about on its own. */
export function noticeComment(inputs: readonly string[]): string {
  return `/*! This file bundles these libraries.\n\n${noticesFor(inputs).replaceAll('*/', '* /')}\n*/\n`;
}

const read = new Map<string, string>();

function noticeOf(folder: string): string {
  const { name, license } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  const file = readdirSync(folder).find((entry) => /^licen[cs]e/i.test(entry));
  return `${name} (${license})\n\n${file ? readFileSync(join(folder, file), 'utf8') : ''}`;
}
