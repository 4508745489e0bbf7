import { spec } from '#generated/specs/k8s.js';
import { defineModule } from '../sdk/module.ts';
import { InputError } from '../values/errors.ts';
import { connect } from './client/cluster.ts';
import { loadDefinitions } from './task/definitions.ts';
import { manageObjects } from './task/objects.ts';
import { selectAll } from './task/remove.ts';
import { validateDefinitions } from './task/validate.ts';

export default defineModule(spec, async (args, context) => {
  if (args.template !== undefined) {
    throw new InputError('template is rendered on the controller: use playshift run, playshift wrap or the collection');
  }
  if (args.apply && args.merge_type) throw new InputError('parameters are mutually exclusive: merge_type|apply');
  if (!args.append_hash && (args.hash_all_content || args.keep_hashed)) {
    throw new InputError('hash_all_content and keep_hashed need append_hash');
  }
  if (args.keep_hashed_min_age && !args.keep_hashed) throw new InputError('keep_hashed_min_age needs keep_hashed');
  const cluster = connect(args, context);
  // Even an empty name or definition turns `delete_all` off.
  const deletesAll =
    args.state === 'absent' && args.delete_all && (args.name ?? args.src ?? args.resource_definition) === undefined;
  const definitions = deletesAll ? await selectAll(cluster, args) : await loadDefinitions(args, context);
  if (args.validate && args.state !== 'absent') await validateDefinitions(definitions, args, context);
  return manageObjects(cluster, definitions, args);
});
