import { MissingBinariesError, startSandbox } from '../../../runner/sandbox/sandbox.ts';

export default async function setup(project) {
  try {
    const { server, kubeconfig, stop } = await startSandbox();
    project.provide('sandbox', { server, kubeconfig });
    return stop;
  } catch (error) {
    if (!(error instanceof MissingBinariesError) || process.env.CI === 'true') throw error;
    process.stderr.write(`\nSkipping the cluster tests: ${error.message}\n\n`);
    project.provide('noSandbox', true);
    return undefined;
  }
}
