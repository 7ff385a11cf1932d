import { ms } from './measure.js';

const GROUPS = [
  [
    'In a shell',
    [
      ['floor', 'curl to a bare watch'],
      ['curl', 'curl to untild'],
      ['kubectl', 'kubectl wait'],
    ],
  ],
  [
    'In a playbook',
    [
      ['uriFloor', 'uri to a bare watch'],
      ['uri', 'uri to untild'],
      ['k8sInfo', 'k8s_info with wait'],
      ['until', 'until loop, delay 5'],
    ],
  ],
];

/** The times from a change to each caller's exit, as SVG. Each group has a linear scale of its own. */
export function chart(times) {
  let y = 34;
  const parts = [];
  for (const [title, rows] of GROUPS) {
    const longest = Math.max(...rows.map(([id]) => times[id]));
    parts.push(`<text x="16" y="${(y += 26)}" font-weight="600">${title}</text>`);
    for (const [id, label] of rows) {
      const width = Math.round((times[id] / longest) * 380);
      const fill = label.includes('untild') ? '#1a7f64' : '#9aa4ae';
      y += 26;
      parts.push(
        `<text x="170" y="${y}" text-anchor="end">${label}</text>`,
        `<rect x="180" y="${y - 13}" width="${width}" height="17" rx="2" fill="${fill}"/>`,
        `<text x="${188 + width}" y="${y}">${ms(times[id])}</text>`,
      );
    }
    y += 10;
  }
  return `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 650 ${y + 10}" width="650" font-family="sans-serif" font-size="13" fill="#1f2328">
<rect width="100%" height="100%" rx="6" fill="#fff"/>
<text x="16" y="28" font-size="15" font-weight="600">From a node turning Ready to the caller's exit (median)</text>
${parts.join('\n')}
</svg>
`;
}
