import { writeFileSync } from 'node:fs';
import { basename, join, posix, resolve } from 'node:path';
import { type Arguments, spec } from '#generated/specs/k8s_cp.js';
import { statusOf } from '../sdk/files/status.ts';
import { withTemporaryFolder } from '../sdk/files/temporary.ts';
import { defineModule, type ModuleContext, ModuleFailure, type ModuleResult } from '../sdk/module.ts';
import { connect } from './client/cluster.ts';
import { objectsAt, valueAt } from './model/object.ts';
import { download } from './pods/download.ts';
import type { Container } from './pods/exec.ts';
import { remoteIs } from './pods/remote.ts';
import { upload } from './pods/upload.ts';

export default defineModule(spec, async (args, context) => {
  if (!args.remote_path || args.local_path === '')
    throw new ModuleFailure('remote_path and local_path cannot be empty');
  const container = await findContainer(args, context);
  if (!container) return { changed: true, result: `The pod ${args.pod} does not exist yet` };
  if (args.local_path === undefined) return writeContent(container, args, context);
  return (args.state === 'to_pod' ? toPod : fromPod)(container, args.local_path, args, context);
});

/** Nothing in check mode if there is no such pod, since an earlier task may be about to make it. */
async function findContainer(args: Arguments, context: ModuleContext): Promise<Container | undefined> {
  const pods = await connect(args, context).api('Pod', 'v1');
  const pod = await pods[context.checkMode ? 'get' : 'require']({ name: args.pod, namespace: args.namespace });
  if (!pod) return undefined;
  const name = args.container || undefined;
  const lists = ['containers', 'initContainers', 'ephemeralContainers'];
  if (name && !lists.some((list) => objectsAt(pod, `spec.${list}`).some((known) => known.name === name))) {
    throw new ModuleFailure(`Pod has no container ${name}`);
  }
  const statuses = ['containerStatuses', 'initContainerStatuses'].flatMap((list) => objectsAt(pod, `status.${list}`));
  if (statuses.some((status) => status.name === name && valueAt(status, 'state.waiting'))) {
    throw new ModuleFailure(`Pod container ${name} is not started`);
  }
  return { pods, pod: pod.metadata, name };
}

async function writeContent(container: Container, args: Arguments, { env }: ModuleContext): Promise<ModuleResult> {
  const remote = args.remote_path;
  if (await remoteIs(container, '-d', remote)) {
    throw new ModuleFailure('When content is specified, remote path should not be an existing directory');
  }
  const changed = await withTemporaryFolder(env, (folder) => {
    writeFileSync(join(folder, 'content'), args.content ?? '', { mode: 0o600 });
    return upload(container, join(folder, 'content'), remote, true);
  });
  return { changed, result: `Content successfully copied into ${remote} on remote Pod` };
}

async function toPod(
  container: Container,
  local: string,
  args: Arguments,
  { cwd }: ModuleContext,
): Promise<ModuleResult> {
  const [source, remote] = [resolve(cwd, local), args.remote_path];
  if (!statusOf(source, true)) throw new ModuleFailure(`${local} does not exist in local filesystem`);
  const intoFolder = await remoteIs(container, '-d', remote);
  if (!intoFolder && statusOf(source, true)?.isDirectory() && (await remoteIs(container, '-e', remote))) {
    throw new ModuleFailure(`Cannot copy the folder ${local} over the file ${remote}`);
  }
  const destination = intoFolder ? posix.join(remote, lastName(local)) : remote;
  const changed = await upload(container, source, destination, !args.no_preserve);
  return { changed, result: `${local} successfully copied into remote Pod into ${remote}` };
}

async function fromPod(
  container: Container,
  local: string,
  args: Arguments,
  { cwd }: ModuleContext,
): Promise<ModuleResult> {
  const [target, remote] = [resolve(cwd, local), args.remote_path];
  const isFolder = await remoteIs(container, '-d', remote);
  if (!isFolder && !(await remoteIs(container, '-e', remote))) {
    throw new ModuleFailure(`${remote} does not exist in remote pod filesystem`);
  }
  const destination = statusOf(target, true)?.isDirectory() ? join(target, lastName(remote)) : target;
  const changed = await download(container, remote, isFolder, destination);
  return { changed, result: `${remote} successfully copied locally into ${local}` };
}

/** The name that a copy gets inside a folder. A path such as `a/` or `..` has none: its content goes there. */
function lastName(path: string): string {
  return /(^|\/)\.{0,2}$/.test(path) ? '' : basename(path);
}
