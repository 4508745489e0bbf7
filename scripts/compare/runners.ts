import { createHash } from 'node:crypto';
import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { execa, type ResultPromise } from 'execa';
import { playbookPython } from '../../runner/actions/python/installed.ts';
import { parseLine } from '../../runner/cli/dispatch.ts';
import { RUN_FLAGS, runOptionsOf } from '../../runner/cli/run-flags.ts';
import type { RunEvent } from '../../runner/execute/events.ts';
import { runPlaybook } from '../../runner/execute/run.ts';
import { COUNTS } from '../../runner/execute/stats.ts';
import { readSettings } from '../../runner/settings/settings.ts';
import { writeOutput } from '../build/output.ts';
import { type Behaviour, behaviourOf, type Project } from './project.ts';

/** Runs in this process, which is many times faster than starting one. */
export async function underPlayshift(project: Project): Promise<Behaviour> {
  return inFolder(project, async (cwd) => {
    const options = runOptionsOf(parseLine(project.arguments, RUN_FLAGS, 'arguments'), readSettings({ cwd, env: {} }));
    const lines: string[] = [];
    const onEvent = (event: RunEvent): void => {
      if (event.type === 'result' || event.type === 'item') lines.push(`"msg": "${event.result.get('msg')}"`);
    };
    const { exitCode, stats } = await runPlaybook({ ...options, cwd, onEvent });
    for (const [host, counts] of stats)
      lines.push(`${host} : ${COUNTS.map((name) => `${name}=${counts[name]}`).join(' ')}`);
    return behaviourOf(lines.join('\n'), exitCode);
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
