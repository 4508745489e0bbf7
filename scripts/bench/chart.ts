import { digits, median } from './report.ts';
import type { Measured } from './workload.ts';

const [LEFT, SPAN, ROW] = [330, 380, 28];

/** An SVG bar chart of how many times faster than ansible-playbook each workload ran. */
export function chartOf(results: readonly Measured[]): string {
  const bars = results.flatMap(({ workload, samples }) =>
    workload.targets
      .filter(({ peer, by }) => peer === 'ansible-playbook' && by === undefined)
      .map(({ ours, peer }) => ({
        label: workload.title + (ours === 'playshift run' ? '' : `, under ${ours}`),
        factor: median(samples.get(peer) ?? []) / median(samples.get(ours) ?? []),
      })),
  );
  const longest = Math.max(...bars.map(({ factor }) => factor));
  const rows = bars.map(({ label, factor }, index) => {
    const [y, width] = [44 + index * ROW, Math.max(1, Math.round((factor / longest) * SPAN))];
    return `<text x="${LEFT - 8}" y="${y + 14}" text-anchor="end">${label}</text><rect x="${LEFT}" y="${y}" width="${width}" height="20" fill="#2b6cb0"/><text x="${LEFT + width + 6}" y="${y + 14}">${digits(factor)}×</text>`;
  });
  const title = 'Times faster than ansible-playbook, as whole processes';
  return `<svg xmlns="http://www.w3.org/2000/svg" width="${LEFT + SPAN + 60}" height="${56 + bars.length * ROW}" font-family="sans-serif" font-size="13">
<title>${title}</title>
<rect width="100%" height="100%" fill="#fff"/>
<text x="12" y="24" font-size="15" font-weight="bold">${title}</text>
${rows.join('\n')}
</svg>
`;
}
