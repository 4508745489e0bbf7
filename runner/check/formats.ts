import { isAbsolute } from 'node:path';
import { pathToFileURL } from 'node:url';
import { type CheckReport, reportText } from './report.ts';

export const FORMATS: Readonly<Record<string, (report: CheckReport) => string>> = {
  text: reportText,
  json: (report) => JSON.stringify(report, null, 2),
  sarif: (report) => JSON.stringify(sarif(report), null, 2),
  github: (report) => [...report.findings.map(annotation), reportText({ ...report, findings: [] })].join('\n'),
};

/** SARIF 2.1.0, as code scanning takes it. */
function sarif({ findings }: CheckReport): object {
  const results = findings.map(({ severity, message, file, line, column }) => ({
    ruleId: `playshift-${severity}`,
    level: severity,
    // Braces mark the placeholders of a message.
    message: { text: message.replace(/[{}]/g, '$&$&') },
    locations: file && [
      {
        physicalLocation: { artifactLocation: { uri: uriOf(file) }, region: { startLine: line, startColumn: column } },
      },
    ],
  }));
  const rules = [
    { id: 'playshift-error', shortDescription: { text: 'A mistake in a playbook or role' } },
    { id: 'playshift-warning', shortDescription: { text: 'A mistake that a run might survive' } },
  ];
  return {
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [{ tool: { driver: { name: 'playshift', rules } }, columnKind: 'utf16CodeUnits', results }],
  };
}

function uriOf(file: string): string {
  return isAbsolute(file) ? pathToFileURL(file).href : file.split('/').map(encodeURIComponent).join('/');
}

/** A workflow command of GitHub Actions. */
function annotation({ severity, message, file, line, column }: CheckReport['findings'][number]): string {
  const where = file ? ` file=${file.replace(/[%\r\n:,]/g, encodeURIComponent)},line=${line},col=${column}` : '';
  return `::${severity}${where}::${message.replace(/[%\r\n]/g, encodeURIComponent)}`;
}
