import { execa } from 'execa';
import type { Environment } from '../modules/sdk/module.ts';
import { MissingBinariesError, startSandbox } from '../runner/sandbox/sandbox.ts';

const STACK = ['playbooks/stack.yml', '--stack', 'shop/web'];
const NEXT = [...STACK, '--prune', '-e', '{greeting: Welcome, workers: [mail]}'];
const TOUR = [
  ['run', 'playbooks/demo.yml'],
  ['run', ...STACK],
  ['plan', ...NEXT],
  ['run', ...NEXT],
  ['stack', 'undo', 'shop/web'],
];

// Ctrl-C reaches the demo too, which must be left to clean up.
const interruption = new AbortController();
process.on('SIGINT', () => interruption.abort());

try {
  const sandbox = await startSandbox({ signal: interruption.signal });
  process.exitCode = await show(TOUR, sandbox.environment(process.env)).finally(sandbox.stop);
} catch (error) {
  if (interruption.signal.aborted) process.exit(130);
  if (!(error instanceof MissingBinariesError)) throw error;
  console.error(error.message);
  if (process.env.CI === 'true') process.exit(1);
  console.error('\nRunning the part of the demo that needs no cluster.');
  process.exitCode = await show([['run', 'playbooks/demo.yml', '--skip-tags', 'cluster']], process.env);
}

/** Runs each command until one fails, and gives the exit code. */
async function show(commands: readonly string[][], env: Environment): Promise<number> {
  for (const words of commands) {
    console.log(`\n$ playshift ${words.map((word) => (word.includes(' ') ? `'${word}'` : word)).join(' ')}`);
    const options = { stdio: 'inherit', reject: false, env, extendEnv: false } as const;
    const { exitCode = 1 } = await execa(process.execPath, ['dist/playshift.cjs', ...words], options);
    if (exitCode !== 0) return exitCode;
  }
  return 0;
}
