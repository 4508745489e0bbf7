import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { messageOf } from '../../modules/values/errors.ts';

export interface JunitCase {
  readonly name: string;
  readonly classname?: string | undefined;
  readonly seconds: number;
  readonly failure?: string | undefined;
  /** True, or the reason. */
  readonly skipped?: boolean | string | undefined;
  readonly output?: string | undefined;
}

export interface JunitSuite {
  readonly name: string;
  readonly cases: readonly JunitCase[];
}

export function junitXml(suites: readonly JunitSuite[]): string {
  const body = suites.map(
    ({ name, cases }) =>
      `  <testsuite name="${escapeXml(name)}" ${totals(cases)}>\n${cases.map(caseXml).join('')}  </testsuite>\n`,
  );
  return `<?xml version="1.0" encoding="UTF-8"?>\n<testsuites ${totals(suites.flatMap(({ cases }) => cases))}>\n${body.join('')}</testsuites>\n`;
}

export function writeReport(file: string, text: string): void {
  try {
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, text);
  } catch (error) {
    throw new Error(`the report ${file} cannot be written: ${messageOf(error).split(',')[0]}`);
  }
}

function totals(cases: readonly JunitCase[]): string {
  const failures = cases.filter(({ failure }) => failure !== undefined).length;
  const skipped = cases.filter((one) => one.skipped).length;
  const time = cases.reduce((sum, { seconds }) => sum + seconds, 0).toFixed(3);
  return `tests="${cases.length}" failures="${failures}" errors="0" skipped="${skipped}" time="${time}"`;
}

function caseXml({ name, classname = '', seconds, failure, skipped, output }: JunitCase): string {
  const parts = [
    failure !== undefined &&
      `<failure message="${escapeXml(failure.split('\n')[0] ?? '')}">${escapeXml(failure)}</failure>`,
    skipped && `<skipped message="${skipped === true ? '' : escapeXml(skipped)}"/>`,
    output && `<system-out>${escapeXml(output)}</system-out>`,
  ];
  const attributes = `name="${escapeXml(name)}" classname="${escapeXml(classname)}" time="${seconds.toFixed(3)}"`;
  return `    <testcase ${attributes}>${parts.filter(Boolean).join('')}</testcase>\n`;
}

/** XML cannot hold most control characters, even escaped. */
function escapeXml(text: string): string {
  return text
    .replace(/[^\t\n\r -\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu, '\ufffd')
    .replace(/[<>&"]/g, (character) => `&#${character.charCodeAt(0)};`);
}
