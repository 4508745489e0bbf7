import { spec } from '#generated/specs/k8s_exec.js';
import { defineModule, ModuleFailure, type ModuleResult } from '../sdk/module.ts';
import { splitShell } from '../values/shell.ts';
import { splitLines } from '../values/text.ts';
import { connect } from './client/cluster.ts';
import { ignoreStatus } from './client/errors.ts';
import { objectsAt, textAt } from './model/object.ts';
import { execute } from './pods/exec.ts';

export default defineModule(spec, async (args, context) => {
  const command = splitShell(args.command);
  if (command.length === 0) throw new ModuleFailure('command is empty');
  if (context.checkMode)
    return { skipped: true, msg: 'Command would have run if not in check mode', ...report(0, '', '') };
  const pods = await connect(args, context).api('Pod', 'v1');
  const pod = { name: args.pod, namespace: args.namespace };
  // An account may be allowed to run commands in a pod that it cannot read.
  const name =
    args.container || textAt(objectsAt(await pods.get(pod).catch(ignoreStatus(403)), 'spec.containers')[0], 'name');
  await pods.cluster.changes.irreversible(`a command in ${pods.describe(pod)}`, context);
  const { rc, output, stderr } = await execute({ pods, pod, name }, command);
  const result = { changed: true, ...report(rc, output.toString(), stderr) };
  if (rc !== 0) throw new ModuleFailure(`The command in ${pods.describe(pod)} exited with code ${rc}`, result);
  return result;
});

function report(rc: number, stdout: string, stderr: string): ModuleResult {
  return { rc, return_code: rc, stdout, stderr, stdout_lines: splitLines(stdout), stderr_lines: splitLines(stderr) };
}
