import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { gzipSync } from 'node:zlib';
import { copyChart } from '../chart/content.ts';
import { CONVERTER } from '../chart/stored.ts';
import type { Helm } from '../program/run.ts';
import type { Path } from './assignments.ts';

export interface WholeNumber {
  readonly path: Path;
  readonly value: number | bigint;
}

const END_OF_TAR_BYTES = 1024;

/**
 * The path of a chart that sees these values as whole numbers. Helm makes one only of `--set`, on the command line: from
 * a file, 1000680000 is a float, and prints as `1.00068e+09`. So a private copy gets a template that converts them.
 */
export async function withWholeNumbers(helm: Helm, chart: string, numbers: readonly WholeNumber[]): Promise<string> {
  if (numbers.length === 0) return chart;
  const template = converterFor(numbers);
  if (!statSync(chart).isDirectory()) {
    // Helm reads gzip streams that follow each other as one.
    return helm.write('chart.tgz', Buffer.concat([gzipSync(await tarEntry(template)), readFileSync(chart)]));
  }
  const copy = helm.path('chart');
  copyChart(chart, copy);
  helm.write('', template, join(copy, CONVERTER));
  return copy;
}

/** It prints nothing. Each subchart has its own copy of the globals, and shares the rest with its parent. */
function converterFor(numbers: readonly WholeNumber[]): string {
  const conversions = (global: boolean): string =>
    numbers
      .filter(({ path }) => (path[0] === 'global') === global)
      .map(({ path, value }) => `{{ $_ := ${converted('.Values', path, value)} }}`)
      .join('');
  const subcharts = '{{ range .Subcharts }}{{ template "playshift.globals" . }}{{ end }}';
  const globals = `{{ define "playshift.globals" }}${conversions(true)}${subcharts}{{ end }}`;
  return `${globals}{{ template "playshift.globals" . }}${conversions(false)}`;
}

/** An expression for `owner` with the number at the path. A map can be changed in place, but a list is made anew. */
function converted(owner: string, [step, ...rest]: Path, value: WholeNumber['value']): string {
  if (step === undefined) return `(int64 "${value}")`;
  const key = JSON.stringify(step);
  const member = converted(`(index ${owner} ${key})`, rest, value);
  if (typeof step === 'string') return `(set ${owner} ${key} ${member})`;
  return `(concat (slice ${owner} 0 ${step}) (list ${member}) (slice ${owner} ${step + 1}))`;
}

async function tarEntry(template: string): Promise<Buffer> {
  const archive = (await import('tar-stream')).pack();
  archive.entry({ name: `chart/${CONVERTER}` }, template);
  archive.finalize();
  return (await buffer(Readable.from(archive))).subarray(0, -END_OF_TAR_BYTES);
}
