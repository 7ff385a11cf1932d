// The build replaces this module with the texts that it reads: see scripts/bundle.ts.
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { buildSync } from 'esbuild';

const pathOf = (file: string): string => fileURLToPath(new URL(`../../page/${file}`, import.meta.url));

/** The files of page/, with its TypeScript compiled into one script. */
export function readPageFiles(): { html: string; style: string; script: string } {
  const { outputFiles } = buildSync({
    absWorkingDir: pathOf(''),
    entryPoints: ['main.ts'],
    bundle: true,
    format: 'esm',
    target: 'es2022',
    write: false,
  });
  return {
    html: readFileSync(pathOf('index.html'), 'utf8'),
    style: readFileSync(pathOf('page.css'), 'utf8'),
    script: outputFiles[0]!.text,
  };
}
