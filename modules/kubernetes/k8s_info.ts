import { type Arguments, spec } from '#generated/specs/k8s_info.js';
import { defineModule, ModuleFailure } from '../sdk/module.ts';
import { type Api, connect } from './client/cluster.ts';
import { hideFields } from './model/hidden-fields.ts';
import type { KubeObject } from './model/object.ts';
import { awaitApi } from './objects/expected.ts';
import { findObjects } from './objects/find.ts';
import type { Subject } from './objects/observe.ts';
import { WaitFailure, waitForAll } from './objects/wait.ts';
import { readWait, type Wait } from './objects/wait-arguments.ts';

export default defineModule(spec, async (args, context) => {
  const { kind, api_version: apiVersion, metadata_only: metadataOnly } = args;
  const wait = await readWait(args);
  const api = await awaitApi(connect(args, context), kind, apiVersion);
  const found =
    api && (await (wait ? awaitObjects(api, args, wait) : findObjects(api, { ...subjectOf(api, args), metadataOnly })));
  if (!found) {
    if (context.env.PLAYSHIFT_SANDBOX_SERVER && apiVersion.startsWith('config.openshift.io/')) {
      context.warn(`The sandbox has no ${kind} in ${apiVersion}. Start it with --openshift, --with or --like.`);
    }
    const msg = `Failed to find API for resource with apiVersion "${apiVersion}" and kind "${kind}"`;
    return { resources: [], api_found: false, msg, failed: args.wait_for ? true : undefined };
  }
  const shown = metadataOnly ? found.map(metadataOf) : found;
  return { resources: shown.map((object) => hideFields(object, args.hidden_fields)), api_found: true };
});

/** As the server gives it. A wait needs whole objects, and not every server can leave the rest out. */
function metadataOf({ metadata }: KubeObject): KubeObject {
  return { kind: 'PartialObjectMetadata', apiVersion: 'meta.k8s.io/v1', metadata };
}

function subjectOf(api: Api, args: Arguments): Subject {
  if (args.name) return api.locate(args);
  const { namespace, label_selectors: labels, field_selectors: fields } = args;
  return { namespace, labelSelector: labels.join(','), fieldSelector: fields.join(',') };
}

async function awaitObjects(api: Api, args: Arguments, wait: Wait): Promise<KubeObject[]> {
  try {
    return await waitForAll(api, subjectOf(api, args), wait.check, wait);
  } catch (error) {
    if (!(error instanceof WaitFailure)) throw error;
    // Playbooks written for kubernetes.core read an empty list as "it never came".
    if (!error.object && !args.wait_for) {
      api.cluster.context.warn(error.message);
      return [];
    }
    const waited = `even after waiting for ${error.result.duration} seconds`;
    throw new ModuleFailure(`Failed to gather information about ${api.type.kind}(s) ${waited}. ${error.message}`);
  }
}
