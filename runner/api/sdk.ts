// What `playshift` stands for in a module that `playshift build` bundles: the SDK without the runner.
export { ModuleFailure } from '../../modules/sdk/module.ts';
export { runStandalone } from '../../modules/sdk/standalone.ts';
export { defineModule } from './define.ts';
