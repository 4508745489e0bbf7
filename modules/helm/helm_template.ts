import { mkdirSync } from 'node:fs';
import { resolve } from 'node:path';
import { spec } from '#generated/specs/helm_template.js';
import { defineModule } from '../sdk/module.ts';
import { deliver } from './chart/deliver.ts';
import { obtainChart } from './chart/obtain.ts';
import { noteLocalChange } from './program/local.ts';
import { withHelm } from './program/run.ts';
import { gatherValues } from './values/gather.ts';
import { withWholeNumbers } from './values/whole-numbers.ts';

export default defineModule(spec, (args, context) =>
  withHelm(args.binary_path, context, async (helm) => {
    const { release_name: name, output_dir: output } = args;
    const values = await gatherValues(helm, args);
    const chart = await obtainChart(helm, args, args.insecure_registry);
    const staged = output && helm.path('output');
    if (staged) mkdirSync(staged);
    const flags = {
      namespace: args.release_namespace,
      ...values.flags(),
      'include-crds': args.include_crds,
      'no-hooks': args.disable_hook,
      'show-only': args.show_only,
      'output-dir': staged,
    };
    const path = await withWholeNumbers(helm, chart.path, values.wholeNumbers);
    const ran = await helm.run({ words: 'template', flags, operands: [...(name ? [name] : []), path] });
    if (!output || !staged) return { ...ran };
    const changed = deliver(staged, resolve(context.cwd, output), context);
    if (changed) await noteLocalChange(helm, `wrote a rendered chart to ${output}`);
    const [stdout, command] = [ran.stdout, ran.command].map((text) => text.replaceAll(staged, () => output));
    return { ...ran, stdout, command, changed };
  }),
);
