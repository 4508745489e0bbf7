import { type Arguments, spec } from '#generated/specs/oc_project.js';
import type { KubeObject } from '../kubernetes/model/object.ts';
import { InputError } from '../values/errors.ts';
import { manage, unwrapped } from './client/manage.ts';
import { Objects } from './client/objects.ts';
import { defineOcModule } from './client/oc.ts';
import { attempt } from './client/reply.ts';
import { grantRole, subjectOf } from './policy/bindings.ts';

export default defineOcModule(spec, (args, oc) =>
  manage(new Objects(oc, 'namespace', 'v1'), args, {
    define: () => namespace(args),
    listed: ({ objects, reply }) => (objects.length > 0 ? reply.results[0] : []),
    stored: async (found) => {
      const { name, admin, admin_role } = args;
      if (found.objects[0]?.metadata.deletionTimestamp) throw new InputError(`The project ${name} is being deleted`);
      if (admin) {
        const role = { kind: 'ClusterRole', name: admin_role } as const;
        await attempt(oc.command('adm policy add-role-to-user', admin_role, admin, `-n ${name}`), () =>
          grantRole(oc, { kind: 'RoleBinding', namespace: name, role, subject: subjectOf('User', admin) }),
        );
      }
      return unwrapped(found);
    },
  }),
);

function namespace({ name, display_name, description, node_selector }: Arguments): KubeObject {
  const settings = { 'display-name': display_name, description, 'node-selector': node_selector?.join(',') };
  const given = Object.entries(settings).flatMap(([key, text]) =>
    text === undefined ? [] : [[`openshift.io/${key}`, text]],
  );
  const annotations = given.length > 0 ? Object.fromEntries(given) : undefined;
  return { apiVersion: 'v1', kind: 'Namespace', metadata: { name, annotations } };
}
