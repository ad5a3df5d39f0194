import { randomUUID } from 'node:crypto';
import { InMemoryTaskMessageQueue, InMemoryTaskStore } from '@modelcontextprotocol/sdk/experimental/tasks';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import { ElicitResultSchema } from '@modelcontextprotocol/sdk/types.js';
import { serveOnLoopback } from '#testing/loopback-server';

/** A 2025-11-25 server on the 1.x SDK. Its one tool, `job`, runs only as a task, which belongs to its session. */
export async function startLegacyTaskServer(job) {
  const transports = new Map();
  const store = new InMemoryTaskStore();
  const created = [];
  const taskHeaders = [];

  let owner;

  async function createTask({ taskStore, sendRequest, sessionId }) {
    owner = transports.get(sessionId);
    const task = await taskStore.createTask({ pollInterval: 100 });
    const { taskId } = task;
    created.push(taskId);
    const ask = (message) => {
      const params = { message, requestedSchema: { type: 'object', properties: {} } };
      return sendRequest({ method: 'elicitation/create', params }, ElicitResultSchema, {
        relatedTask: { taskId },
      });
    };
    const say = (message) => taskStore.updateTaskStatus(taskId, 'working', message);
    Promise.resolve({ ask, say })
      .then(job)
      .then((text) => taskStore.storeTaskResult(taskId, 'completed', { content: [{ type: 'text', text }] }))
      .catch(() => undefined);
    return { task };
  }

  async function open() {
    const server = new McpServer(
      { name: 'tasks', version: '1' },
      {
        capabilities: { tasks: { cancel: {}, requests: { tools: { call: {} } } } },
        taskStore: store,
        taskMessageQueue: new InMemoryTaskMessageQueue(),
      },
    );
    server.experimental.tasks.registerToolTask(
      'job',
      { execution: { taskSupport: 'required' } },
      { createTask },
    );
    const transport = new StreamableHTTPServerTransport({
      sessionIdGenerator: randomUUID,
      onsessioninitialized: (id) => transports.set(id, transport),
    });
    await server.connect(transport);
    return transport;
  }

  const server = await serveOnLoopback(async (request, response) => {
    const transport = transports.get(request.headers['mcp-session-id']) ?? (await open());
    if (transport === owner && request.method === 'POST') taskHeaders.push(request.headers);
    await transport.handleRequest(request, response);
  });
  return {
    url: `${server.origin}/mcp`,
    created,
    taskHeaders: () => taskHeaders,
    statusOfFirst: () => store.getAllTasks()[0].status,
  };
}
