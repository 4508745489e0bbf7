import { check } from '../../runner/check/check.ts';
import { reportOf } from '../../runner/check/report.ts';
import { scratch } from '../support/playshift.ts';

export async function report(files, path = 'main.yml', options = {}) {
  const { cwd = scratch(files) } = options;
  return reportOf(await check({ playbooks: [path], cwd, ...options }), cwd);
}

export async function findings(...given) {
  return (await report(...given)).findings.map(
    ({ file, line, column, severity, message }) => `${file}:${line}:${column} ${severity} ${message}`,
  );
}
