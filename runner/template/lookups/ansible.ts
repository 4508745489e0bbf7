import { inCollection } from '../filters/arguments.ts';
import { commandLookups } from './commands.ts';
import { csvfile } from './csvfile.ts';
import { fileLookups } from './files.ts';
import { firstFound } from './first-found.ts';
import { ini } from './ini.ts';
import { communityLoopLookups, loopLookups } from './loops.ts';
import type { Lookups } from './options.ts';
import { sequence } from './sequence.ts';
import { template } from './template.ts';
import { variableLookups } from './variables.ts';

for (const lookup of Object.values({ ...loopLookups, ...communityLoopLookups })) lookup.rearranges = true;

export const lookups: Lookups = {
  ...commandLookups,
  ...fileLookups,
  ...loopLookups,
  ...variableLookups,
  ...communityLoopLookups,
  ...inCollection('community.general', communityLoopLookups),
  config: async (...call) => (await import('./config.ts')).config(...call),
  csvfile,
  password: async (...call) => (await import('./password.ts')).password(...call),
  sequence,
  first_found: firstFound,
  ini,
  template,
  url: async (...call) => (await import('./url.ts')).url(...call),
};
