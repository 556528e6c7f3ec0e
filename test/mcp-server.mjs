// A shop's MCP server on the reference SDK. Run as a program, it speaks over stdio.
import { fileURLToPath } from 'node:url';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { z } from 'zod';

const say = (text) => ({ content: [{ type: 'text', text }] });

/** A new server, not yet connected. */
export function shopServer() {
  const server = new McpServer({ name: 'shop', version: '1.0.0' });
  server.registerTool(
    'orders.get-latest',
    {
      description: 'The latest order',
      inputSchema: { 'customer-id': z.string(), note: z.string().optional() },
      outputSchema: { id: z.string() },
      annotations: { readOnlyHint: true },
    },
    (args) => ({ content: [], structuredContent: { id: `order-of-${args['customer-id']}` } }),
  );
  server.registerTool('refund', { inputSchema: { amount: z.number().refine((n) => n !== 13) } }, ({ amount }) => {
    if (amount > 100) throw new Error('The ledger is locked');
    return say(JSON.stringify({ refunded: amount }));
  });
  server.registerTool('misreport', { outputSchema: { id: z.string() } }, () => ({
    content: [],
    structuredContent: {},
  }));
  server.registerTool('greet', {}, () => say(`${process.env.GREETING} ${process.env.SHOP_SECRET}`));
  server.registerTool('crash', {}, () => process.exit(1));
  let cancelled = 0;
  server.registerTool(
    'hang',
    {},
    ({ signal }) => new Promise(() => signal.addEventListener('abort', () => cancelled++)),
  );
  server.registerTool('cancelled', {}, () => say(String(cancelled)));
  return server;
}

if (process.argv[1] === fileURLToPath(import.meta.url)) await shopServer().connect(new StdioServerTransport());
