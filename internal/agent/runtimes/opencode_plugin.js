// Made by zl runtime install, which replaces this file.
// It makes the calls that other runtimes make from their hooks, such as: zl hook opencode prompt guard
import { execFile } from "node:child_process";

export const Zl = async ({ client, directory }) => {
  // A zl that is missing or broken holds nobody up.
  const ask = (event, sessionID, fields = {}) =>
    new Promise((resolve) => {
      const words = ["hook", "opencode", ...event.split(" ")];
      const child = execFile("zl", words, { cwd: directory, timeout: 30000 }, (_error, answer) => {
        try {
          resolve(JSON.parse(answer));
        } catch {
          resolve({});
        }
      });
      const origin = parents.has(sessionID) ? { session_id: parents.get(sessionID), agent_id: sessionID } : { session_id: sessionID };
      child.stdin?.on("error", () => {}).end(JSON.stringify({ cwd: directory, ...origin, ...fields }));
    });
  const parents = new Map();
  const contexts = new Map();
  const contextOf = (answer) => answer.hookSpecificOutput?.additionalContext;

  return {
    "experimental.chat.system.transform": async ({ sessionID }, { system }) => {
      if (!contexts.has(sessionID)) contexts.set(sessionID, contextOf(await ask("session-start guard", sessionID)));
      if (contexts.get(sessionID)) system.push(contexts.get(sessionID));
    },

    "chat.message": async ({ sessionID }, { parts }) => {
      // Attached files and OpenCode's own notes are parts too, and the user did not write those.
      const typed = parts.filter((part) => part.type === "text" && !part.synthetic);
      const context = contextOf(await ask("prompt guard", sessionID, { prompt: typed.map((part) => part.text).join("\n") }));
      if (context && typed.length > 0) typed.at(-1).text += `\n\n${context}`;
    },

    "tool.execute.before": async ({ tool, sessionID }, { args }) => {
      const answer = await ask("pre-tool", sessionID, { tool_name: tool, tool_input: args });
      if (answer.hookSpecificOutput?.permissionDecision === "deny") throw new Error(answer.hookSpecificOutput.permissionDecisionReason);
    },

    // No hook can refuse a stop, so the reason goes back as a new prompt.
    event: async ({ event: { type, properties } }) => {
      if (type === "session.created" && properties.info.parentID) parents.set(properties.info.id, properties.info.parentID);
      if (type !== "session.idle") return;
      const { reason, systemMessage } = await ask("stop", properties.sessionID);
      if (reason) await client.session.prompt({ path: { id: properties.sessionID }, body: { parts: [{ type: "text", text: reason }] } });
      if (systemMessage) await client.tui.showToast({ body: { message: systemMessage, variant: "info" } });
    },
  };
};
