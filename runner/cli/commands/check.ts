import { check } from '../../check/check.ts';
import { reportOf, reportText } from '../../check/report.ts';
import { readSettings } from '../../settings/settings.ts';
import type { Command } from '../command.ts';
import { PROJECT_FLAGS, runOptionsOf } from '../run-flags.ts';

const command: Command = {
  flags: { ...PROJECT_FLAGS, json: { type: 'boolean', describe: 'Print the findings and the summary as JSON' } },
  words: [1, Number.POSITIVE_INFINITY],
  async run(line): Promise<number> {
    const cwd = process.cwd();
    const prompt = async (question: string): Promise<string | undefined> =>
      (await import('../prompt.ts')).askTerminal(question, false, new AbortController().signal);
    const report = reportOf(
      await check({ ...runOptionsOf(line, readSettings({ cwd, env: process.env })), prompt }),
      cwd,
    );
    process.stdout.write(`${line.flag('json') ? JSON.stringify(report, null, 2) : reportText(report)}\n`);
    return report.errors > 0 ? 1 : 0;
  },
};

export default command;
