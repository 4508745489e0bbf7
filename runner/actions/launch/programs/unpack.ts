// Runs, perhaps under sudo, a module that arrives on standard input. Its first line is sudo's password, if sudo left it.
import { spawn } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { endGroup } from '../../../../modules/sdk/process/group.ts';

const input = readFileSync(0, 'utf8');
const parcel: { module: string; interpreter: string[]; args: string; env: Record<string, string> } = JSON.parse(
  input.slice(input.lastIndexOf('\n') + 1),
);
const folder = mkdtempSync(join(tmpdir(), 'playshift-'));
process.on('exit', () => rmSync(folder, { recursive: true, force: true }));
writeFileSync(join(folder, 'module'), parcel.module, { encoding: 'base64', mode: 0o700 });
writeFileSync(join(folder, 'args'), parcel.args);
const [file = '', ...args] = [...parcel.interpreter, join(folder, 'module'), join(folder, 'args')];
const env = { ...process.env, ...parcel.env };
const child = spawn(file, args, { stdio: ['ignore', 'inherit', 'inherit'], env, detached: true });
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => endGroup(child.pid));
child.on('error', (error) => process.stderr.write(`${error.message}\n`));
child.on('close', (code) => {
  process.exitCode = code ?? 1;
});
