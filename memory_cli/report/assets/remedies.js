// The commands that mend each kind of finding. They are for a POSIX shell at the repository's top.

const quoted = (word) => (/^[\w./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);
/** An id or a path, which cannot pass for an option. */
const operand = (name) => (name.startsWith("-") ? "-- " : "") + quoted(name);
const option = (flag, value) => `${flag}${value.startsWith("-") ? "=" : " "}${quoted(value)}`;
/** A narrow line would break at any dash, as in the middle of `--force`. */
const shellLine = (line) =>
  html(
    "code.command",
    line.split(/(?<= )(--[a-z-]{1,20})/).map((part, at) => (at % 2 ? html("span.flag", part) : part)),
  );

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
const removing = (path) => shellLine(`git rm ${operand(path)}`);
const revalidating = (path) => ["Edit the file, then check", command("validate", path)];

/** `update` changes only the test of a page. */
const updating = (entry, flags) =>
  entry.kind === "page" ? editing(entry.path) : command("update", entry.id, flags);
const rewriting = (entry) => updating(entry, '--content "…"');

/** `update` replaces a list whole, so a command spells out what is to stay. */
const repeated = (flag, values) => values.map((value) => option(flag, value)).join(" ");

const TEST_FLAGS = {
  queries: "--query",
  prompts: "--prompt",
  silent_on: "--silent-on",
  must_include: "--must-include",
  must_not_return: "--must-not-return",
};

function dropping(entry, field, unwanted) {
  const kept = entry[field].filter((text) => !unwanted.includes(text));
  const none = field === "queries" ? '--query "…"' : `--unset ${field}`;
  return command("update", entry.id, repeated(TEST_FLAGS[field], kept) || none);
}

/** The rows for a test that is right, and for one that is wrong. */
function waysToPass(entry, { reason, kind = "query", query, rank, ...failure }) {
  const right = (...steps) => ["The test is right", ...steps];
  const wrong = (field, unwanted) => ["The test is wrong", dropping(entry, field, unwanted)];
  const unasked = wrong({ query: "queries", prompt: "prompts" }[kind] ?? kind, [query]);
  switch (reason) {
    case "missing_phrase":
      return [right(rewriting(entry)), wrong("must_include", failure.missing_phrases)];
    case "forbidden": {
      const others = failure.forbidden_ids.map((id) => right(rewriting(byId.get(id))));
      return [...others, wrong("must_not_return", failure.forbidden_ids)];
    }
    case "rank": {
      const loosening = command("update", entry.id, `--max-rank ${rank}`);
      return [right(rewriting(entry)), ["This rank will do", loosening], unasked];
    }
    case "not_delivered": {
      const triggers = `${repeated("--trigger", entry.triggers)} --trigger "…"`.trim();
      return [right(rewriting(entry)), ["Or give a trigger", updating(entry, triggers)], unasked];
    }
    case "delivered":
      return [right(entry.pinned ? updating(entry, "--no-pinned") : rewriting(entry)), unasked];
    default:
      return [right(rewriting(entry)), unasked];
  }
}

function failureRemedies(failure) {
  const entry = byId.get(failure.memory_id);
  if (!entry) return remedies(["The entry is gone for good", removing(failure.path)]);
  if (failure.by_flag) return remedies(["Settle the flags", command("review list")]);
  return remedies(...waysToPass(entry, failure), ["Then check", command("test", entry.id)]);
}

function staleRemedies(entry) {
  const { origin, correction, contradictions, lost } = entry.stale;
  const confirming = (force) => command("verify", entry.id, `--confirm${force ? " --force" : ""}`);
  const retiring = ["No longer needed", command("retire", entry.id)];
  if (origin === "source_changed") {
    return remedies(["Follow the file", command("maintain")], ["Still true", confirming(false)]);
  }
  if (origin === "source_outdated") {
    const mending = ["Now wrong", editing(entry.source), ", then ", command("maintain")];
    return remedies(["Still true", confirming(false)], mending);
  }
  if (lost) {
    const kept = entry.citations.map(([place]) => place).filter((place) => !lost.includes(place));
    const citing = `${repeated("--cite", kept)} --cite "…"`.trim();
    return remedies(
      ["Still true", updating(entry, citing)],
      ["Now wrong", updating(entry, `${citing} --content "…"`)],
      retiring,
    );
  }
  const correcting = correction ? updating(entry, option("--content", correction)) : rewriting(entry);
  return remedies(
    ["Still true", confirming(contradictions)],
    ["Now wrong", correcting, entry.kind === "page" && [", then ", confirming(false)]],
    retiring,
  );
}

function reviewRemedies({ id, kind, outdated, memory_id: entryId }) {
  const entry = byId.get(entryId);
  // To drop the flag of a stale entry would leave it stale.
  if (kind === "flag" && entry?.stale) return staleRemedies(entry);
  if (kind === "flag") {
    return remedies(
      ["Still true", command("review reject", id)],
      entry && ["Now wrong", rewriting(entry), ", then ", command("review reject", id)],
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

function problemRemedies({ code, path, severity }) {
  const entry = byPath.get(path);
  if (code === "orphan_test") return remedies(["The entry is gone for good", removing(path)]);
  if (severity === "error" && ["oversized_page", "dangling_link"].includes(code)) {
    const allowing = `add \`"${code}": "warning"\` to the config's \`validate.severity\``;
    return remedies(revalidating(path), ["Allow them all", sentence(allowing)]);
  }
  if (code !== "conflict" || !entry) return remedies(revalidating(path));
  return remedies(["This one is wrong", command("retire", entry.id)]);
}
