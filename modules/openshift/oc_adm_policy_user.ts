import { spec } from '#generated/specs/oc_adm_policy_user.js';
import { defineOcModule } from './client/oc.ts';
import { applyPolicy } from './policy/policy.ts';

export default defineOcModule(spec, (args, oc) => applyPolicy(oc, args, 'User', args.user));
