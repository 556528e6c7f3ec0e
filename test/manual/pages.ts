import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { fromMarkdown } from 'mdast-util-from-markdown';

/** A path in this repository. */
export const inRoot = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));

const descendants = (node) => [node, ...(node.children ?? []).flatMap(descendants)];

/** Every node of a Markdown file, in order, each with its `page` and `place`. */
function nodesOf(page) {
  return descendants(fromMarkdown(readFileSync(inRoot(page), 'utf8'))).map((node) => {
    return { ...node, page, place: `${page}:${node.position.start.line}` };
  });
}

/** The nodes of the whole manual. */
export const NODES = [
  ...['README.md', 'CONTRIBUTING.md', 'SECURITY.md'],
  ...readdirSync(inRoot('docs')).map((name) => `docs/${name}`),
  ...readdirSync(inRoot('examples')).map((name) => `examples/${name}/README.md`),
]
  .filter((page) => page.endsWith('.md') && existsSync(inRoot(page)))
  .flatMap(nodesOf);

/** The code blocks in these languages. */
export const samples = (...languages) => NODES.filter(({ type, lang }) => type === 'code' && languages.includes(lang));

/** The anchors that GitHub gives the headings of one of its pages. */
export function anchorsOf(page) {
  return NODES.filter((node) => node.page === page)
    .filter(({ type }) => type === 'heading')
    .map((heading) => descendants(heading).map(({ value = '' }) => value))
    .map((parts) =>
      parts
        .join('')
        .toLowerCase()
        .replace(/[^\p{L}\p{N} _-]/gu, '')
        .replaceAll(' ', '-'),
    );
}
