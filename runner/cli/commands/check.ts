import { FORMATS } from '../../check/formats.ts';
import { reportOf } from '../../check/report.ts';
import { checkWithWatches } from '../../operator/authoring/check.ts';
import type { Command } from '../command.ts';
import { PROJECT_FLAGS, runOptionsOf } from '../run-flags.ts';

const command: Command = {
  flags: {
    ...PROJECT_FLAGS,
    format: { type: 'string', choices: Object.keys(FORMATS), describe: 'Print the findings in this format' },
    json: { type: 'boolean', describe: 'The same as --format json' },
    'kubernetes-version': { type: 'string', describe: "The cluster's Kubernetes, such as 1.24, if it is an older one" },
  },
  words: [1, Number.POSITIVE_INFINITY],
  async run(line): Promise<number> {
    const cwd = process.cwd();
    const prompt = async (question: string): Promise<string | undefined> =>
      (await import('../prompt.ts')).askTerminal(question, false, new AbortController().signal);
    const kubernetesVersion = line.text('kubernetes-version');
    if (kubernetesVersion !== undefined && !/^v?1\.\d+(?:\.\d+)?$/.test(kubernetesVersion)) {
      throw new Error(`--kubernetes-version takes a version such as 1.24, got '${kubernetesVersion}'`);
    }
    const found = await checkWithWatches(line.words, { cwd, env: process.env }, (settings) => ({
      ...runOptionsOf(line, settings),
      prompt,
      kubernetesVersion,
    }));
    const report = reportOf(found, cwd);
    process.stdout.write(`${FORMATS[line.text('format') ?? (line.flag('json') ? 'json' : 'text')]?.(report)}\n`);
    return report.errors > 0 ? 1 : 0;
  },
};

export default command;
