// What `playshift` stands for in a module that `playshift build` bundles: the SDK without the runner.

export { defineModule } from '../../modules/custom/define.ts';
export { defineClusterModule } from '../../modules/custom/define-cluster.ts';
export { ModuleFailure } from '../../modules/sdk/module.ts';
export { runStandalone } from '../../modules/sdk/standalone.ts';
