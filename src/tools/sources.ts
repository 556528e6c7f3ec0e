import { HeddleError } from '../errors.ts';
import type { ToolSource } from './source.ts';
import type { Tool, Tools } from './tool.ts';

export { mcpTools } from './mcp.ts';
export { openApiTools } from './openapi/tools.ts';
export type { ToolSource } from './source.ts';

/** Opens every source at once. If one fails, or two give a tool one name, all are closed again. */
export async function openToolSources(
  sources: readonly ToolSource[],
  folder: string,
): Promise<{ tools: Tools; close(): Promise<void> }> {
  if (!Array.isArray(sources) || !sources.every((source) => typeof source?.open === 'function')) {
    throw new HeddleError(
      '`toolSources` is not a list of sources. Write it like `[mcpTools({ … }), openApiTools({ … })]`.',
    );
  }
  const settled = await Promise.allSettled(
    sources.map(async (source: ToolSource) => ({ ...(await source.open(folder)), label: source.label })),
  );
  const opened = settled.flatMap((each) => (each.status === 'fulfilled' ? [each.value] : []));
  const close = async () => {
    await Promise.all(opened.map((source) => source.close()));
  };
  try {
    for (const each of settled) if (each.status === 'rejected') throw each.reason;
    const found = new Map<string, { readonly tool: Tool; readonly label: string }>();
    for (const { tools, label } of opened) {
      for (const [name, tool] of Object.entries(tools)) {
        const rival = found.get(name)?.label;
        if (rival !== undefined) {
          const remedy = 'Give one source a `prefix`, or leave the tool out with `include`.';
          throw new HeddleError(`Two sources have a tool \`${name}\` (${rival}; ${label}). ${remedy}`);
        }
        found.set(name, { tool, label });
      }
    }
    return { tools: Object.fromEntries([...found].map(([name, { tool }]) => [name, tool])), close };
  } catch (error) {
    await close();
    throw error;
  }
}
