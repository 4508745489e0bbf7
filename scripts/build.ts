import { chmodSync, rmSync } from 'node:fs';
import { copyBridge } from './build/bridge.ts';
import { bundleCommand, bundleModules, bundlePrograms } from './build/bundle.ts';
import { warmCodeCache } from './build/code-cache.ts';
import { buildOverlay } from './build/overlay.ts';
import { readModules } from './build/schemas.ts';
import { generateCatalog, generateSpecs } from './build/specs.ts';
import { generateYamlParser } from './build/yaml-parser.ts';

const modules = readModules();
generateYamlParser();
generateSpecs(modules);
generateCatalog(modules);
rmSync('dist', { recursive: true, force: true });
await Promise.all([bundleCommand(), bundlePrograms(), bundleModules(modules)]);
await buildOverlay(modules);
chmodSync('dist/playshift.cjs', 0o755);
await warmCodeCache();
copyBridge();
