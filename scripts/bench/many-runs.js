// Runs a playbook COUNT times in this process, each time with other variables, and prints the heap that is left.
import { writeFileSync } from 'node:fs';
import { runPlaybook } from '../../dist/api.js';

const [playbook, count] = process.argv.slice(2);
for (let run = 0; run < Number(count); run++) {
  const notes = Array.from({ length: 50 }, (_, note) => `note ${note} of run ${run}, ${'which is long '.repeat(5)}`);
  writeFileSync('changing.json', JSON.stringify({ run, notes }));
  const { exitCode } = await runPlaybook(playbook, { extraVars: { name_of_run: `run-${run}` } });
  if (exitCode !== 0) throw new Error(`run ${run} ended with ${exitCode}`);
}
globalThis.gc();
console.log(`figures: ${JSON.stringify({ 'heap MB': process.memoryUsage().heapUsed / 2 ** 20 })}`);
