import { createHash } from 'node:crypto';
import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { execa, type ResultPromise } from 'execa';
import { playbookPython } from '../../runner/actions/python/installed.ts';
import { writeOutput } from '../build/output.ts';
import { type Behaviour, behaviourOf, type Project } from './project.ts';

export async function underPlayshift(project: Project): Promise<Behaviour> {
  return inFolder(project, async (cwd) => {
    const command = [resolve('dist/playshift.cjs'), 'run', ...project.arguments];
    const { stdout, exitCode = -1 } = await execa(process.execPath, command, { cwd, reject: false, stdin: 'ignore' });
    return behaviourOf(stdout, exitCode);
  });
}

/** The Ansible on PATH, one run at a time. Its answers are kept in `cache`, by the project's hash. */
export class Reference {
  private server: { process: ResultPromise; answers: AsyncIterator<unknown> } | undefined;

  constructor(private readonly cache: string) {}

  async run(project: Project): Promise<Behaviour> {
    const file = join(this.cache, `${createHash('sha256').update(JSON.stringify(project)).digest('hex')}.json`);
    if (existsSync(file)) return JSON.parse(readFileSync(file, 'utf8'));
    const behaviour = await inFolder(project, async (folder) => {
      this.server ??= startServer();
      const output = join(folder, 'output.txt');
      this.server.process.stdin?.write(`${JSON.stringify([folder, output, ...project.arguments])}\n`);
      const { value: exit } = await this.server.answers.next();
      return behaviourOf(readFileSync(output, 'utf8'), Number(exit));
    });
    writeOutput(file, JSON.stringify(behaviour));
    return behaviour;
  }

  async close(): Promise<void> {
    this.server?.process.stdin?.end();
    await this.server?.process;
  }
}

function startServer(): { process: ResultPromise; answers: AsyncIterator<unknown> } {
  const env = { ANSIBLE_CONFIG: resolve('scripts/compare/ansible.cfg') };
  const server = execa(playbookPython(process.env), ['scripts/compare/reference.py'], { env });
  return { process: server, answers: server[Symbol.asyncIterator]() };
}

async function inFolder(project: Project, run: (folder: string) => Promise<Behaviour>): Promise<Behaviour> {
  const folder = mkdtempSync(join(tmpdir(), 'playshift-compare-'));
  try {
    for (const [path, data] of Object.entries(project.files)) writeOutput(join(folder, path), JSON.stringify(data));
    return await run(folder);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
