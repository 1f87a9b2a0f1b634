// What there is to act on: tests, stale entries, the audit, reviews, and problems in files.

const SEVERITY_TONES = { blocking: "bad", error: "bad", warning: "warn", note: "plain" };
const DEMANDS = { prompt: "must deliver", silent_on: "must not deliver" };
const severityBadge = ({ severity }) => badge(severity, SEVERITY_TONES[severity] ?? "plain");
const quotation = (id) => byId.has(id) && html("p.clamped", gist(byId.get(id)));
const fileLabel = (path, line) => html("code.muted", line ? `${path}:${line}` : path);

/** A file's place, which opens the entry that it holds. */
function placeLink(path, line) {
  const place = `${path}:${line}`;
  return byPath.has(path) ? html("code", entryLink(byPath.get(path), place)) : html("code", place);
}

function testsSection() {
  const { total, failures, skipped } = survey.tests;
  const unreadable = survey.unreadable_tests;
  let outcome = !unreadable.length && nothing("There is no test to run.");
  if (skipped) outcome = html("p.empty", "The tests were not run. ", skipped);
  else if (failures.length) outcome = unfolding(failures, failureCard, 5);
  else if (total) outcome = nothing(`${plural(total, "test")} ran, and none failed.`);
  return [
    unreadable.length > 0 && unfolding(unreadable, unreadableCard, 5),
    outcome,
    survey.untested.length > 0 && missingTests(),
  ];
}

function unreadableCard([path, why]) {
  return html(
    "article.finding.stack",
    html("p.row", badge("unreadable", "bad"), html("code", path)),
    html("p.muted.small", "This file cannot be read, so its tests did not run. ", why),
    remedies(revalidating(path)),
  );
}

function failureCard(failure) {
  return html(
    "article.finding.stack",
    html(
      "p.row",
      severityBadge(failure),
      html("strong", `“${failure.query}”`),
      html("span.muted", DEMANDS[failure.kind] ?? "must find"),
      idLink(failure.memory_id),
      fileLabel(failure.path),
    ),
    quotation(failure.memory_id),
    html("p.muted.small", failure.message),
    failureRemedies(failure),
  );
}

function missingTests() {
  const NAMED = 8;
  const ids = survey.untested;
  // Handovers and transcripts would crowd out the facts.
  const facts = ids.filter((id) => byId.get(id).kind !== "episodic");
  const named = facts.slice(0, NAMED);
  const rest = [
    facts.length > NAMED && `${number(facts.length - NAMED)} more`,
    ids.length > facts.length && plural(ids.length - facts.length, "episode"),
  ].filter(Boolean);
  const listAll = () => goTo(listing({ state: "untested" }));
  return html(
    "div.card.finding.stack",
    html(
      "div.row.spread",
      html("h3", `${plural(ids.length, "entry has", "entries have")} no test`),
      rest.length > 0 && button("List them all", listAll),
    ),
    html(
      "p.row.legend",
      named.map((id) => entryLink(byId.get(id), nameOf(byId.get(id)))),
      rest.length > 0 && html("span.muted", named.length > 0 && "and ", rest.join(" and ")),
    ),
    remedies(
      ["Write one", command('update ID --query "…"')],
      ["Have an agent draft them", command("maintain --draft-tests --packet")],
    ),
  );
}

function staleSection() {
  const states = entries.flatMap((entry) => entry.citations).map(([, state]) => state);
  const unknown = states.filter((state) => state === "unknown").length;
  const doubt =
    unknown > 0 && nothing(`${plural(unknown, "citation")} cannot be checked in this checkout.`);
  if (survey.stale.length) return [unfolding(survey.stale, staleCard, 3), doubt];
  if (states.length) return doubt || nothing("No cited text has changed or gone missing.");
  return nothing("No entry cites code. `memory-cli update ID --cite PATH::symbol` ties one to it.");
}

function staleCard({ id, reason, evidence = [], contradictions = [] }) {
  const entry = byId.get(id);
  const exhibit = ([, kind, source, text], at) => {
    if (kind === "diff") return diffView(text, source);
    if (kind === "text_then") return linesView(signLines("-", text), source);
    const startsCommits = kind === "commit" && evidence[at - 1]?.[1] !== "commit";
    return [
      startsCommits && html("h3.small", "Latest commits to the file since it was cited"),
      html("p.muted.small", html("code", source), " ", text),
    ];
  };
  const change = ([old, now]) =>
    html(
      "p.small",
      ["The entry says ", html("del.bad", old), ". "],
      now ? ["The code now has ", html("ins.good", now), "."] : "The code no longer has it.",
    );
  const mark = badge(contradictions.length ? "contradicted" : "stale", "warn");
  return html(
    "article.finding.stack",
    html("p.row", mark, idLink(id), fileLabel(entry.path)),
    quotation(id),
    contradictions.map(change),
    html("p.muted.small", reason),
    evidence.map(exhibit),
    staleRemedies(entry),
  );
}

function auditSection() {
  const { files, findings, skipped } = survey.audit;
  if (skipped) return nothing(skipped);
  if (findings.length) return unfolding(findings, auditCard, 5);
  if (!files) return nothing("There is no file to audit.");
  return nothing(`Nothing named in ${plural(files, "file")} has been removed or renamed.`);
}

function auditCard(finding) {
  return html(
    "article.finding.stack",
    html("p.row", badge(finding.code, "warn"), placeLink(finding.path, finding.line)),
    html("p.muted.small", finding.message),
    auditRemedies(finding),
  );
}

function reviewsSection() {
  if (!survey.reviews.length) return nothing("Nothing is waiting for a decision.");
  return unfolding(survey.reviews, reviewCard, 3);
}

function reviewCard(review) {
  const { verdict, confidence } = review.verdict ?? {};
  const sureness = typeof confidence === "number" ? `, confidence ${number(confidence)}` : "";
  return html(
    "article.finding.stack",
    html(
      "p.row",
      badge(review.kind, "review"),
      idLink(review.memory_id),
      fileLabel(review.path),
      typeof verdict === "string" && html("span.muted.small", `judged ${verdict}${sureness}`),
      review.outdated && badge("the entry has changed since", "warn"),
    ),
    rewording(review) || quotation(review.memory_id),
    review.reasons.map((reason) => html("p.muted.small", reason)),
    review.diff &&
      html("details", html("summary.small", "All changes"), diffView(review.diff, review.path)),
    reviewRemedies(review),
  );
}

/** What the entry says and what it would say. Other fields are in the whole diff. */
function rewording({ memory_id: id, proposed }) {
  const { content: now, characters_cut: cut } = byId.get(id) ?? {};
  const wanted = proposed?.content;
  if (!now || cut || typeof wanted !== "string" || now === wanted) return null;
  return linesView([...signLines("-", now), ...signLines("+", wanted)], "content");
}

function filesSection() {
  if (!survey.problems.length) return nothing("`memory-cli validate` finds nothing to add.");
  const problemCard = (problem) =>
    html(
      "article.finding.stack",
      html(
        "p.row",
        severityBadge(problem),
        placeLink(problem.path, problem.line),
        html("span.tag", problem.code),
      ),
      problem.code === "conflict" && quotation(byPath.get(problem.path)?.id),
      html("p.muted.small", problem.message),
      problemRemedies(problem),
    );
  // A card for each kind, so that fifty long pages do not bury one conflict.
  const kinds = Map.groupBy(survey.problems, ({ code }) => code);
  return [...kinds.values()].map((problems) => unfolding(problems, problemCard, 3));
}

const signLines = (sign, text) => text.split("\n").map((line) => sign + line);

/** A unified diff, less its two names and its first hunk's header. */
const diffView = (diff, title) => linesView(diff.split("\n").slice(3), title);

function linesView(lines, title) {
  const lineView = (line, at) => {
    if (line.startsWith("@@")) return html("span.plain", "⋯");
    const tone = { "+": "good", "-": "bad" }[line[0]];
    if (!tone) return html("span", line);
    return html(`span.${tone}`, line[0], marked(line, counterpart(lines, at)));
  };
  const scrollable = { tabindex: 0, role: "group", "aria-label": `Changes to ${title}` };
  return html("pre.diff", scrollable, html("span.plain", title), lines.map(lineView));
}

/** The line that this one replaces or is replaced by, where one line stands for one. */
function counterpart(lines, at) {
  const removed = lines[at][0] === "-" ? at : at - 1;
  const signs = [-1, 0, 1, 2].map((step) => lines[removed + step]?.[0] ?? " ").join("");
  return /^[^-]-\+[^+]$/.test(signs) ? lines[removed === at ? at + 1 : removed] : null;
}

/** The line after its sign, with the words that differ from the other line marked. */
function marked(line, other) {
  if (!other) return line.slice(1);
  const [ours, theirs] = [line, other].map((each) => each.slice(1).match(/\w+|\W/gu) ?? []);
  const most = Math.min(ours.length, theirs.length);
  let [head, tail] = [0, 0];
  while (head < most && ours[head] === theirs[head]) head++;
  while (head + tail < most && ours.at(-1 - tail) === theirs.at(-1 - tail)) tail++;
  const part = (from, to) => ours.slice(from, to).join("");
  const end = ours.length - tail;
  return [part(0, head), html("mark", part(head, end)), part(end)];
}
