import { spec } from '#generated/specs/ping.js';
import { defineModule, ModuleFailure } from '../sdk/module.ts';

export default defineModule(spec, ({ data }) => {
  if (data === 'crash') throw new ModuleFailure('boom');
  return { ping: data };
});
