import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeOutput } from './output.ts';

/** The generated code is made from these two. */
const BEHIND_GENERATED = ['node_modules/ajv', 'node_modules/js-yaml'];

/** Collects the licences of the libraries whose files went into the bundles. */
export function writeLicences(inputs: readonly string[]): void {
  const folders = inputs.flatMap((input) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(input)?.[0] ?? []);
  const notices = [...new Set([...BEHIND_GENERATED, ...folders])].sort().map((folder) => {
    const { name, license } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
    const file = readdirSync(folder).find((entry) => /^licen[cs]e/i.test(entry));
    return `${name} (${license})\n\n${file ? readFileSync(join(folder, file), 'utf8') : ''}`;
  });
  writeOutput('dist/THIRD-PARTY-LICENCES', notices.join(`\n${'-'.repeat(80)}\n`));
}
