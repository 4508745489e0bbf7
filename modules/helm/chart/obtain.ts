import { mkdirSync, readdirSync, symlinkSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { objectsAt, textAt } from '../../kubernetes/model/object.ts';
import { canAccess, statusOf } from '../../sdk/files/status.ts';
import { InputError } from '../../values/errors.ts';
import type { JsonObject } from '../../values/json.ts';
import type { Flags, Helm } from '../program/run.ts';
import { copyChart, type Files, mappingIn, readChart } from './content.ts';
import { download } from './download.ts';

/** The arguments of schemas/fragments/helm-chart.json that say which chart. */
export interface ChartArguments {
  readonly chart_ref?: string | undefined;
  readonly chart_repo_url?: string | undefined;
  readonly chart_version?: string | undefined;
  readonly dependency_update: boolean;
  readonly update_repo_cache: boolean;
  readonly plain_http: boolean;
}

export interface Chart {
  /** A folder or an archive on this machine. */
  readonly path: string;
  readonly files: Files | undefined;
}

/** Brings a chart to this machine once, so that what is compared is what is deployed. */
export async function obtainChart(helm: Helm, args: ChartArguments, insecure: boolean): Promise<Chart> {
  if (args.update_repo_cache) await updateRepositories(helm);
  const access = { 'insecure-skip-tls-verify': insecure, 'plain-http': args.plain_http };
  const path = localPath(args, helm) ?? (await pull(helm, args, access));
  const chart = { path, files: await readChart(path) };
  return args.dependency_update ? withDependencies(helm, chart, access) : chart;
}

async function updateRepositories(helm: Helm): Promise<void> {
  const ran = await helm.attempt({ words: 'repo update' });
  if (ran.rc !== 0 && !ran.stderr.includes('no repositories found')) throw helm.failure(ran);
}

function localPath(
  { chart_ref: reference, chart_repo_url: repository }: ChartArguments,
  helm: Helm,
): string | undefined {
  if (!reference) throw new InputError('chart_ref is empty');
  const path = resolve(helm.context.cwd, reference);
  const isPath = /^[./]/.test(reference);
  if ((isPath || !repository) && !reference.includes('://') && canAccess(path)) return path;
  if (isPath) throw new InputError(`The chart's path ${path} was not found`);
  return undefined;
}

async function pull(helm: Helm, args: ChartArguments, access: Flags): Promise<string> {
  const { chart_ref: reference = '', chart_repo_url: repository, chart_version: version } = args;
  const { folder } = await download(helm, { reference, repository, flags: { ...access, version } });
  const [archive] = readdirSync(folder);
  if (!archive) throw new Error('helm pull gave no chart');
  return join(folder, archive);
}

async function withDependencies(helm: Helm, chart: Chart, access: Flags): Promise<Chart> {
  const { files } = chart;
  const needed = ['Chart.yaml', 'requirements.yaml'].flatMap((name) =>
    objectsAt(mappingIn(files, name), 'dependencies'),
  );
  if (files && needed.length === 0) return chart;
  let { path } = chart;
  if (statusOf(path, true)?.isDirectory()) {
    if (helm.context.checkMode) path = copyOf(helm, path, needed);
  } else {
    // An archive normally brings its dependencies along.
    if (!files || [...files.keys()].some((name) => name.startsWith('charts/'))) return chart;
    path = helm.path('chart');
    for (const [name, content] of files) helm.write('', content, join(path, resolve('/', name)));
  }
  await helm.run({ words: 'dependency update', flags: (await helm.isAtLeast(3, 17)) ? access : {}, operands: [path] });
  return { path, files: await readChart(path) };
}

/** A copy to fetch dependencies into, from which the relative `file://` ones can still be reached. */
function copyOf(helm: Helm, folder: string, dependencies: readonly JsonObject[]): string {
  const root = helm.path('copy');
  copyChart(folder, join(root, folder));
  for (const dependency of dependencies) {
    const relative = /^file:\/\/([^/].*)/.exec(textAt(dependency, 'repository') ?? '')?.[1];
    const target = resolve(folder, relative ?? '.');
    if (statusOf(join(root, target))) continue;
    mkdirSync(dirname(join(root, target)), { recursive: true });
    symlinkSync(target, join(root, target));
  }
  return join(root, folder);
}
