/** The languages that can be run. */
export type Language = 'python' | 'shell' | 'javascript';

/** A fenced block. `tag` is the word after its fence, in lower case, and may be empty. */
export interface Block {
  readonly tag: string;
  readonly code: string;
}

const TAGS: readonly (readonly [Language, readonly string[]])[] = [
  ['python', ['python', 'python3', 'py']],
  ['shell', ['sh', 'bash', 'shell']],
  ['javascript', ['javascript', 'js', 'node', 'mjs', 'cjs']],
];

/** The fenced blocks of a message, in order. Inline code, empty blocks and a block that never ends are left out. */
export function blocksIn(text: string): Block[] {
  const blocks: Block[] = [];
  let open: { fence: string; indent: number; tag: string; lines: string[] } | undefined;
  for (const line of text.split(/\r?\n/)) {
    const bare = line.trim();
    const indent = line.length - line.trimStart().length;
    if (!open) {
      const [before = '', fence, rest = '', ...more] = bare.split(/(`{3,})/);
      const tag = rest.trim().toLowerCase();
      // Models also open a block at the end of a sentence.
      const opens = before === '' ? !tag.includes('`') : /^\w+$/.test(tag);
      if (fence && more.length === 0 && opens) open = { fence, indent, tag: tag.split(/\s/)[0] ?? '', lines: [] };
    } else if (bare.startsWith(open.fence) && /^`+$/.test(bare)) {
      const code = open.lines.join('\n');
      if (code.trim() !== '') blocks.push({ tag: open.tag, code });
      open = undefined;
    } else open.lines.push(line.slice(Math.min(indent, open.indent)));
  }
  return blocks;
}

/** A block's language. With no tag it is a command that starts with `pip` or `python`, or else perhaps Python. */
export function languageOf({ tag, code }: Block): Language | undefined {
  if (tag === '') return /^(pip3?|python3?) /.test(code) ? 'shell' : 'python';
  return TAGS.find(([, tags]) => tags.includes(tag))?.[0];
}

/** The name that a block's first line gives it, as in `# filename: solve.py`. */
export function filenameOf({ code }: Block): string | undefined {
  const [first = ''] = code.trimStart().split('\n', 1);
  return /^(?:#|\/\/) ?filename:(.*)/i.exec(first)?.[1]?.trim() || undefined;
}

/** The ending of a block's file. For JavaScript it decides between `require` and `import`. */
export function extensionOf(language: Language, code: string): string {
  if (language !== 'javascript') return language === 'python' ? 'py' : 'sh';
  return /\brequire\(/.test(code) && !/^import\b/m.test(code) ? 'cjs' : 'mjs';
}
