// The commands that mend each kind of finding. They are for a POSIX shell at the repository's top.

const quoted = (word) => (/^[\w./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);
/** An id or a path, which cannot pass for an option. */
const operand = (name) => (name.startsWith("-") ? "-- " : "") + quoted(name);
const option = (flag, value) => `${flag}${value.startsWith("-") ? "=" : " "}${quoted(value)}`;
const shellLine = (line) => html("code.command", line);

function command(verb, name = "", flags = "") {
  const store = survey.store && option("--store", survey.store);
  const rest = name.startsWith("-") ? [flags, operand(name)] : [name && operand(name), flags];
  return shellLine(["memory-cli", store, verb, ...rest].filter(Boolean).join(" "));
}

/** Rows of [when, what to do]. */
function remedies(...rows) {
  const row = ([when, ...steps]) => [html("dt", when), html("dd", steps)];
  return html("dl.facts.remedies", rows.filter(Boolean).map(row));
}

const editing = (path) => ["edit ", html("code", path)];
const rewriting = (entry) =>
  entry.kind === "page" ? editing(entry.path) : command("update", entry.id, '--content "…"');
const removing = (path) => shellLine(`git rm ${operand(path)}`);
const revalidating = (path) => ["Edit the file, then check", command("validate", path)];

const PROBES = {
  query: { field: "queries", flag: "--query" },
  prompt: { field: "prompts", flag: "--prompt" },
  silent_on: { field: "silent_on", flag: "--silent-on" },
};

/** `update` replaces a list whole, so the command spells out what is to stay. */
function droppingProbe(entry, { kind = "query", query }) {
  const { field, flag } = PROBES[kind];
  const kept = entry[field].filter((text) => text !== query).map((text) => option(flag, text));
  const none = kind === "query" ? `${flag} "…"` : `--unset ${field}`;
  return command("update", entry.id, kept.join(" ") || none);
}

function failureRemedies(failure) {
  const entry = byId.get(failure.memory_id);
  if (!entry) return remedies(["The entry is gone for good", removing(failure.path)]);
  if (failure.by_flag) return remedies(["Settle the flags", command("review list")]);
  return remedies(
    ["The test is right", rewriting(entry)],
    ["The test is wrong", droppingProbe(entry, failure)],
    ["Then check", command("test", entry.id)],
  );
}

function staleRemedies(entry) {
  const confirming = (force) => command("verify", entry.id, `--confirm${force ? " --force" : ""}`);
  return remedies(
    ["Still true", confirming(entry.contradicted)],
    ["Now wrong", rewriting(entry), entry.kind === "page" && [", then ", confirming(false)]],
    ["No longer needed", command("retire", entry.id)],
  );
}

function reviewRemedies({ id, kind, outdated, memory_id: entryId }) {
  const entry = byId.get(entryId);
  if (kind === "flag") {
    return remedies(
      ["Still true", command("review reject", id)],
      entry && ["Now wrong", rewriting(entry)],
    );
  }
  return remedies(
    entry && !outdated && ["Take it", command("review apply", id)],
    ["Leave it", command("review reject", id)],
  );
}

function auditRemedies({ path, suggestion }) {
  const comment = html("code", "<!-- audit-ignore -->");
  return remedies(
    suggestion ? ["Rename it", command("audit --fix")] : ["Now wrong", editing(path)],
    !path.endsWith(".json") && ["Meant as it is", "put ", comment, " on the line"],
  );
}

function problemRemedies({ code, path }) {
  const entry = byPath.get(path);
  if (code === "orphan_test") return remedies(["The entry is gone for good", removing(path)]);
  if (code !== "conflict" || !entry) return remedies(revalidating(path));
  return remedies(["This one is wrong", command("retire", entry.id)]);
}
