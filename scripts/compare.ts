// Runs generated projects under playshift and under Ansible, and compares what every host did.
//   npm run compare -- [--from SEED] [--count N] [--shrink] [--cache FOLDER] [--out FOLDER]
// Each project that differs is written to --out with Ansible's answer, in the form of test/cases/generated.
import { join } from 'node:path';
import { isDeepStrictEqual, parseArgs } from 'node:util';
import { writeOutput } from './build/output.ts';
import { generate } from './compare/generate.ts';
import { knownBug } from './compare/known-bugs.ts';
import type { Project } from './compare/project.ts';
import { Reference, underPlayshift } from './compare/runners.ts';
import { shrink } from './compare/shrink.ts';

const { values } = parseArgs({
  options: {
    from: { type: 'string', default: '1' },
    count: { type: 'string', default: '100' },
    shrink: { type: 'boolean', default: false },
    cache: { type: 'string', default: '.generated/compare/answers' },
    out: { type: 'string', default: '.generated/compare/misses' },
  },
});
const reference = new Reference(values.cache);
const tally = new Map<string, number>();
for (let seed = Number(values.from); seed < Number(values.from) + Number(values.count); seed++) {
  let project = generate(seed);
  const verdict = await judge(project);
  tally.set(verdict, (tally.get(verdict) ?? 0) + 1);
  if (verdict === 'agree') continue;
  if (values.shrink) project = await shrink(project, async (candidate) => (await judge(candidate)) === verdict);
  const file = join(values.out, `${seed}.json`);
  writeOutput(file, `${JSON.stringify({ ...project, ...(await reference.run(project)) }, null, 1)}\n`);
  console.log(`${file}: ${verdict}`);
}
await reference.close();
for (const [verdict, count] of tally) console.log(`${count} ${verdict}`);
process.exitCode = [...tally.keys()].some((verdict) => verdict.startsWith('differ')) ? 1 : 0;

async function judge(project: Project): Promise<string> {
  const [theirs, ours] = [await reference.run(project), await underPlayshift(project)];
  if (isDeepStrictEqual(theirs, ours)) return 'agree';
  const bug = knownBug(project, theirs, ours);
  if (bug) return `meet a bug of Ansible's: ${bug}`;
  return [0, 2].includes(theirs.exit) ? 'differ' : `differ, and Ansible stops with ${theirs.exit}`;
}
