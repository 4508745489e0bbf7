import { execa } from 'execa';
import { MissingBinariesError, obtainBinaries } from '../runner/sandbox/binaries.ts';

const say = (text: string): unknown => process.stderr.write(`${text}\n`);

let flags = ['--sandbox'];
try {
  await obtainBinaries(process.env, (text) => say(`sandbox: ${text}`), new AbortController().signal);
} catch (error) {
  if (!(error instanceof MissingBinariesError)) throw error;
  say(error.message);
  if (process.env.CI === 'true') process.exit(1);
  say('\nRunning the part of the demo that needs no cluster.');
  flags = ['--skip-tags', 'cluster'];
}
// Ctrl-C reaches the demo too, which must be left to clean up.
process.on('SIGINT', () => undefined);
const demo = ['dist/playshift.cjs', 'run', 'playbooks/demo.yml', ...flags];
process.exitCode = (await execa(process.execPath, demo, { stdio: 'inherit', reject: false })).exitCode ?? 1;
