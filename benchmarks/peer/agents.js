// The peer: LangGraph agents with a read tool, a streaming chat client and SQLite checkpoints.
// usage: node agents.js BASE_URL DATABASE AGENTS CONTEXT_TOKENS      Files are read from the working directory.
import { readFile } from "node:fs/promises";
import { AIMessage, HumanMessage, RemoveMessage, SystemMessage } from "@langchain/core/messages";
import { tool } from "@langchain/core/tools";
import { concat } from "@langchain/core/utils/stream";
import { END, MessagesAnnotation, START, StateGraph } from "@langchain/langgraph";
import { ToolNode, toolsCondition } from "@langchain/langgraph/prebuilt";
import { SqliteSaver } from "@langchain/langgraph-checkpoint-sqlite";
import { ChatOpenAI } from "@langchain/openai";
import { z } from "zod";

const [baseURL, database, agents, contextTokens] = process.argv.slice(2);
const MAX_GRAPH_STEPS = 10_000;
const SYSTEM = new SystemMessage("You investigate a repository. Read what you need, then report.");

const read = tool(
  async ({ path }) => {
    const lines = (await readFile(path, "utf8")).trimEnd().split("\n");
    return lines.map((line, index) => `${index + 1}\t${line}`).join("\n");
  },
  { name: "read", description: "Shows a file, with numbered lines.", schema: z.object({ path: z.string() }) },
);

/** The scripted model tells agents apart by a header. @param {string} agent */
function clientOf(agent) {
  const configuration = { baseURL, defaultHeaders: { "X-Troupe-Agent": agent } };
  return new ChatOpenAI({ model: "scripted", apiKey: "none", configuration }).bindTools([read]);
}

const names = Array.from({ length: Number(agents) }, (_, index) => `t${index}`);
const clients = Object.fromEntries(names.map((name) => [name, clientOf(name)]));

/**
 * @param {typeof MessagesAnnotation.State} state
 * @param {import("@langchain/langgraph").LangGraphRunnableConfig} config
 */
async function callModel({ messages }, config) {
  /** @type {import("@langchain/core/messages").AIMessageChunk | undefined} */
  let reply;
  for await (const chunk of await clients[config.configurable?.thread_id].stream([SYSTEM, ...messages])) {
    reply = reply ? concat(reply, chunk) : chunk;
  }
  if (!reply) throw new Error("The model sent an empty stream.");
  const { id, content, tool_calls, usage_metadata } = reply;
  const isFull = (usage_metadata?.input_tokens ?? 0) > Number(contextTokens);
  return { messages: [...(isFull ? olderHalf(messages) : []), new AIMessage({ id, content, tool_calls, usage_metadata })] };
}

/**
 * Troupe keeps a request within its context, so the peer does too. Else each checkpoint would hold the whole history.
 * The task stays, and a call goes together with its result.
 * @param {import("@langchain/core/messages").BaseMessage[]} messages
 */
function olderHalf(messages) {
  const turns = Math.floor(messages.length / 4);
  return messages.slice(1, 1 + 2 * turns).map(({ id }) => new RemoveMessage({ id: String(id) }));
}

const graph = new StateGraph(MessagesAnnotation)
  .addNode("model", callModel)
  .addNode("tools", new ToolNode([read]))
  .addEdge(START, "model")
  .addConditionalEdges("model", toolsCondition, ["tools", END])
  .addEdge("tools", "model")
  .compile({ checkpointer: SqliteSaver.fromConnString(database) });

await Promise.all(
  names.map((name) =>
    graph.invoke(
      { messages: [new HumanMessage("Read the files.")] },
      // With "sync", a step's checkpoint is written before the next step starts, as Troupe's events are.
      { configurable: { thread_id: name }, durability: "sync", recursionLimit: MAX_GRAPH_STEPS },
    ),
  ),
);
