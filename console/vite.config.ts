import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vite';

const here = (path: string) => fileURLToPath(new URL(path, import.meta.url));
const outDir = here('../dist/console');

export default defineConfig({
  root: here('.'),
  // Relative addresses work under any path prefix.
  base: './',
  logLevel: 'warn',
  builder: {},
  environments: {
    client: { build: { outDir, emptyOutDir: true, license: { fileName: 'licenses.txt' } } },
    widget: {
      consumer: 'client',
      build: {
        outDir,
        emptyOutDir: false,
        copyPublicDir: false,
        rolldownOptions: { input: here('widget/main.ts'), output: { format: 'iife', entryFileNames: 'widget.js' } },
      },
    },
  },
});
