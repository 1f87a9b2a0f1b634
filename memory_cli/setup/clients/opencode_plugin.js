// Passes OpenCode's events to `memory-cli hook`. `memory-cli setup opencode` rewrites this file.
import { execFile } from "node:child_process";

// The arguments for each event that is passed on.
const CALLS = {};
const TIMEOUT_MS = 30_000;

// A tool's output is never learned from, and is most of a session.
const withoutOutput = ({ state, ...part }) => ({
  ...part,
  state: state && {
    input: state.input,
    error: state.error,
    metadata: { answers: state.metadata?.answers },
  },
});

export const MemoryCli = async ({ client, directory }) => {
  const started = new Set();
  const subagents = new Set();
  // Older versions give a tool's arguments only before it runs.
  const argumentsByCall = new Map();

  // Resolves to {} if the tool is not installed, fails or has nothing to say.
  const ask = (event, sessionID, details = {}) =>
    new Promise((resolve) => {
      if (!CALLS[event]) return resolve("{}");
      const options = { cwd: directory, timeout: TIMEOUT_MS, windowsHide: true };
      const child = execFile("memory-cli", CALLS[event], options, (_, output) => resolve(output));
      const ids = { session_id: sessionID, agent_id: subagents.has(sessionID) ? sessionID : "" };
      const payload = { hook_event_name: event, ...ids, cwd: directory, ...details };
      child.stdin?.on("error", () => {}).end(JSON.stringify(payload));
    })
      .then((output) => JSON.parse(output))
      .catch(() => ({}));

  // OpenCode keeps no file of a session, so the hook is handed the messages.
  const endTurn = async (id) => {
    if (!CALLS["session.idle"] || subagents.has(id)) return;
    const { data } = await client.session.messages({ path: { id } });
    const messages = data.map(({ info, parts }) => ({
      info: { role: info.role, time: info.time, error: info.error, summary: info.summary === true },
      parts: parts.filter(({ type }) => type === "text" || type === "tool").map(withoutOutput),
    }));
    // An agent that the user has stopped is not set going again.
    const details = { transcript: { info: { id }, messages } };
    details.stop_hook_active = data.at(-1).info.finish !== "stop";
    const { context: text } = await ask("session.idle", id, details);
    if (!text) return;
    const { agent, model } = data.findLast(({ info }) => info.role === "user").info;
    const body = { agent, model, parts: [{ type: "text", text, synthetic: true }] };
    await client.session.promptAsync({ path: { id }, body });
  };

  return {
    event: async ({ event: { type, properties } }) => {
      const sessionID = properties?.sessionID ?? properties?.info?.id;
      if (type === "session.created" && properties.info.parentID) subagents.add(sessionID);
      if (type === "session.compacted") started.delete(sessionID);
      if (type === "session.idle") await endTurn(sessionID).catch(() => {});
      else if (type.startsWith("session.")) await ask(type, sessionID);
    },

    "chat.message": async (input, { message, parts }) => {
      const sessionID = input.sessionID ?? message.sessionID;
      const replies = [];
      if (!started.has(sessionID)) {
        started.add(sessionID);
        const isSubagent = subagents.has(sessionID);
        replies.push(await ask(isSubagent ? "subagent.start" : "session.start", sessionID));
      }
      const typed = parts.filter((part) => part.type === "text" && !part.synthetic);
      const prompt = typed.map((part) => part.text).join("\n");
      if (prompt) replies.push(await ask("chat.message", sessionID, { prompt }));
      const text = replies.flatMap((reply) => reply.context ?? []).join("\n");
      if (!text) return;
      // Parts are replayed in the order of their ids. A synthetic one is hidden from the user.
      const id = `${parts.at(-1)?.id ?? `prt_${message.id}`}m`;
      parts.push({ id, sessionID, messageID: message.id, type: "text", text, synthetic: true });
    },

    "tool.execute.before": async ({ tool, sessionID, callID }, { args }) => {
      if (tool === "bash") {
        const { deny } = await ask("tool.execute.before", sessionID, { tool, args });
        if (deny) throw new Error(deny);
      }
      argumentsByCall.set(callID, args);
    },

    "tool.execute.after": async ({ tool, sessionID, callID, args }, result) => {
      args ??= argumentsByCall.get(callID);
      argumentsByCall.delete(callID);
      if (typeof result?.output !== "string") return;
      const details = { tool, args, output: result.output, exit: result.metadata?.exit };
      const { context } = await ask("tool.execute.after", sessionID, details);
      if (context) result.output += `\n\n${context}`;
    },
  };
};
