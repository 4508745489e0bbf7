import { spec } from '#generated/specs/k8s_json_patch.js';
import { defineModule, ModuleFailure } from '../sdk/module.ts';
import { connect } from './client/cluster.ts';
import { ApiError } from './client/errors.ts';
import { applyJsonPatch } from './objects/json-patch.ts';
import { reportChange } from './objects/report.ts';
import { readWait } from './objects/wait-arguments.ts';

export default defineModule(spec, async (args, context) => {
  const wait = await readWait(args);
  const api = await connect(args, context).api(args.kind, args.api_version);
  const outcome = await applyJsonPatch(api, args, args.patch).catch((error: unknown) => {
    if (!(error instanceof ApiError)) throw error;
    const message = error.message.replace(/^Failed to patch/, '$& existing');
    throw new ModuleFailure(message, { ...error.result, error: error.status });
  });
  return reportChange(api, outcome, wait, args.hidden_fields);
});
