import { spec } from '#generated/specs/setup.js';
import { matchesGlob } from '../sdk/files/glob.ts';
import { defineModule } from '../sdk/module.ts';
import { str } from '../values/text.ts';
import { gatherFacts } from './facts/gather.ts';

export default defineModule(spec, async (args, context) => {
  const facts = await gatherFacts(args, context);
  facts.set('gather_subset', args.gather_subset).set('module_setup', true);
  const globs = args.filter.filter(Boolean).flatMap((glob) => [glob, `ansible_${glob}`]);
  const isWanted = (name: string): boolean => globs.length === 0 || globs.some((glob) => matchesGlob(name, glob));
  return { ansible_facts: new Map([...facts].filter(([name]) => isWanted(str(name)))) };
});
