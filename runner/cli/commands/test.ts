import { join } from 'node:path';
import { InputError } from '../../../modules/values/errors.ts';
import { describePlace } from '../../../modules/values/place.ts';
import { loadFixtures } from '../../fixture/load.ts';
import { runSuite, type Verdict } from '../../fixture/suite.ts';
import { junitXml, writeReport } from '../../report/junit-xml.ts';
import type { Command } from '../command.ts';
import { interruptibly } from '../interruption.ts';
import { SANDBOX_FLAGS, sandboxOptionsOf } from '../sandbox-flags.ts';

const command: Command = {
  flags: {
    record: { type: 'boolean', describe: "Write each fixture's result into its expect.result" },
    junit: { type: 'string', describe: 'Write a JUnit report to this file' },
    standalone: { type: 'boolean', describe: 'Run each module as the standalone file that Ansible would run' },
    ...SANDBOX_FLAGS,
  },
  words: [1, Number.POSITIVE_INFINITY],
  run: (line) =>
    interruptibly(async (signal) => {
      const { words, flag, text } = line;
      const fixtures = loadFixtures(words);
      if (fixtures.length === 0) throw new InputError(`found no fixtures in ${words.join(', ')}`);
      const standalone = flag('standalone') ? join(import.meta.dirname, 'modules') : undefined;
      const verdicts = await runSuite(fixtures, {
        record: flag('record'),
        standalone,
        sandbox: sandboxOptionsOf(line),
        signal,
        onVerdict: print,
      });
      const failed = verdicts.filter(({ misses }) => misses.length > 0).length;
      process.stdout.write(`\n${verdicts.length - failed} passed, ${failed} failed\n`);
      const report = text('junit');
      if (report) writeReport(report, asJunit(verdicts));
      return failed > 0 ? 1 : 0;
    }),
};

export default command;

function print({ fixture, misses, recorded }: Verdict): void {
  const heading = `${misses.length > 0 ? 'FAIL' : 'ok  '} ${describePlace(fixture.place)} ${fixture.name}`;
  const details = misses.map((miss) => `${miss.replace(/^/gm, '     ')}\n`);
  process.stdout.write(`${heading}${recorded ? ' (recorded)' : ''}\n${details.join('')}`);
}

function asJunit(verdicts: readonly Verdict[]): string {
  const suites = [...new Set(verdicts.map(({ fixture }) => fixture.file))].map((file) => ({
    name: file,
    cases: verdicts
      .filter(({ fixture }) => fixture.file === file)
      .map(({ fixture, seconds, misses }) => ({
        name: fixture.name,
        classname: file,
        seconds,
        failure: misses.join('\n') || undefined,
      })),
  }));
  return junitXml(suites);
}
