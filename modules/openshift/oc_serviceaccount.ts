import { spec } from '#generated/specs/oc_serviceaccount.js';
import { manage } from './client/manage.ts';
import { Objects } from './client/objects.ts';
import { defineOcModule } from './client/oc.ts';

export default defineOcModule(spec, (args, oc) =>
  manage(new Objects(oc, 'sa', 'v1'), args, {
    define: () => ({
      apiVersion: 'v1',
      kind: 'ServiceAccount',
      metadata: { name: args.name },
      secrets: args.secrets?.map((name) => ({ name })),
      imagePullSecrets: args.image_pull_secrets?.map((name) => ({ name })),
    }),
    listed: ({ reply }) => reply.results,
  }),
);
