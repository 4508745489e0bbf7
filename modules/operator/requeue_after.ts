import { spec } from '#generated/specs/requeue_after.js';
import { defineModule, ModuleFailure } from '../sdk/module.ts';
import { parseDuration } from './duration.ts';
import { hostSlot } from './host.ts';

export default defineModule(spec, ({ time }, { session }) => {
  const milliseconds = /^[\dhms]+$/.test(time) ? parseDuration(time) : undefined;
  if (milliseconds === undefined) {
    throw new ModuleFailure(`invalid time input: expected a time such as 90s or 1h30m, got '${time}'`);
  }
  hostSlot(session).host?.requeueAfter(milliseconds);
  return { period: time };
});
