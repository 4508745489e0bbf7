import { cpSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';

/** Runs a case in `folder`, a copy of it, and gives what must not differ from Ansible's output. */
export async function transcriptOf(source, folder, [program, ...words]) {
  cpSync(source, folder, { recursive: true });
  const args = existsSync(join(folder, 'args.json')) ? JSON.parse(readFileSync(join(folder, 'args.json'), 'utf8')) : [];
  const { stdout, exitCode } = await execa(program, [...words, 'main.yml', '-f', '1', ...args], {
    cwd: folder,
    stdin: 'ignore',
    reject: false,
  });
  const lines = stdout
    .replaceAll(folder, '.')
    // The wording of errors is playshift's own.
    .replace(/^\[ERROR\][\s\S]*?(?=^(fatal|failed):)/gm, '')
    .replace(/^((?:fatal|failed): .*?) => \{(?:\n[\s\S]*?^\}|.*)$/gm, '$1')
    .replace(/^(ASYNC .*|NO MORE HOSTS.*|FAILED - RETRYING: .*async_status.*)$/gm, '')
    .replace(/ \*+$| +$/gm, '')
    .split('\n');
  return `${lines
    .filter(Boolean)
    .join('\n')
    .replace(/(TASK \[meta\]\n)+/g, '$1')}\nexit ${exitCode}\n`;
}
