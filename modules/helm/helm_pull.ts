import { readdirSync, rmSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { type Arguments, spec } from '#generated/specs/helm_pull.js';
import { textAt } from '../kubernetes/model/object.ts';
import { canAccess, statusOf } from '../sdk/files/status.ts';
import { defineModule, ModuleFailure } from '../sdk/module.ts';
import { mappingIn, readChart, readYamlFile } from './chart/content.ts';
import { deliver, differingFiles } from './chart/deliver.ts';
import { download, type Remote } from './chart/download.ts';
import { splitLogin } from './chart/repositories.ts';
import { noteLocalChange } from './program/local.ts';
import { withHelm } from './program/run.ts';

export default defineModule(spec, (args, context) =>
  withHelm(args.binary_path, context, async (helm) => {
    const destination = resolve(context.cwd, args.destination);
    const { chart_ref: reference, chart_version: version } = args;
    const msg = `Chart ${splitLogin(reference, context)[0]}${version ? ` version ${version}` : ''} already exists in destination directory`;
    if (!args.force && (await isThere(args, destination))) return { msg, command: '', stdout: '', stderr: '', rc: 0 };
    const { folder, ran } = await download(helm, remoteOf(args));
    const result = { ...ran, command: ran.command.replace(folder, () => destination) };
    const unpacked = args.untar_chart
      ? readdirSync(folder).find((name) => canAccess(join(folder, name, 'Chart.yaml')))
      : undefined;
    let replaced = false;
    if (unpacked && statusOf(join(destination, unpacked))) {
      const [fresh, old] = [join(folder, unpacked), join(destination, unpacked)];
      if (!args.force && versionIn(old) === versionIn(fresh)) return { ...result, msg };
      if (!args.force || !versionIn(old)) {
        const advice = versionIn(old) ? `holds version ${versionIn(old)}. Set force to replace it` : 'is not a chart';
        throw new ModuleFailure(`Failed to untar the chart: ${old} already exists, and ${advice}.`);
      }
      replaced = differingFiles(old, fresh).length > 0;
      if (replaced && !context.checkMode) rmSync(old, { recursive: true });
    }
    const changed = deliver(folder, destination, context) || replaced;
    if (changed) await noteLocalChange(helm, `downloaded a chart to ${args.destination}`);
    return { ...result, changed, msg: changed ? undefined : msg };
  }),
);

/** An exact version that is there needs no download, so the task works offline. */
async function isThere(args: Arguments, destination: string): Promise<boolean> {
  const { chart_version: version, untar_chart, provenance, verify_chart } = args;
  if (!version || verify_chart) return false;
  const name = basename(args.chart_ref);
  if (untar_chart) return versionIn(join(destination, name)) === version;
  const archive = join(destination, `${name}-${version}.tgz`);
  if (provenance && !canAccess(`${archive}.prov`)) return false;
  return textAt(mappingIn(await readChart(archive), 'Chart.yaml'), 'version') === version;
}

function versionIn(folder: string): string | undefined {
  return textAt(readYamlFile(join(folder, 'Chart.yaml')), 'version');
}

function remoteOf(args: Arguments): Remote {
  const { chart_ref: reference, repo_url: repository, repo_username: username, repo_password: password = '' } = args;
  const flags = {
    version: args.chart_version,
    devel: args.chart_devel,
    untar: args.untar_chart,
    verify: args.verify_chart,
    keyring: args.verify_chart_keyring,
    prov: args.provenance,
    'pass-credentials': args.pass_credentials,
    'insecure-skip-tls-verify': args.skip_tls_certs_check,
    'ca-file': args.chart_ca_cert,
    'cert-file': args.chart_ssl_cert_file,
    'key-file': args.chart_ssl_key_file,
    'plain-http': args.plain_http,
  };
  return { reference, repository, login: username ? [username, password] : undefined, flags };
}
