// The drawer that shows all of one entry.

const drawer = document.getElementById("detail");
const CITATION_TONES = { current: "good", moved: "good", changed: "warn", missing: "bad" };

const closeEntry = () => navigate({ entry: "", heading: "" });
const entryAddress = (entry) => ({ entry: keyOf(entry), heading: "" });

// Its content covers it, so a click on the dialog itself is one on the backdrop.
drawer.addEventListener("click", (event) => event.target === drawer && closeEntry());
// Escape closes it without asking.
drawer.addEventListener("close", () => !drawer.open && readAddress().entry && closeEntry());

follow(["entry", "heading"], ({ entry: key, heading }) => {
  const entry = entryAt(key);
  document.title = `${entry ? `${nameOf(entry)} · ` : ""}${survey.name}: memory report`;
  if (!key) return drawer.close();
  if (entry) showEntry(entry);
  else openDrawer(key, nothing("This report has no such entry."));
  const wanted = heading && headingKey(heading.split("#").at(-1));
  const headings = [...drawer.querySelectorAll("[data-heading]")];
  headings.find((node) => node.dataset.heading === wanted)?.scrollIntoView();
});

function entryLink(entry, name = entry.id) {
  const style = name === entry.id ? "a.link" : "a.link.titled";
  return html(style, { title: entry.id, ...linkTo(entryAddress(entry)) }, name);
}

/** A test or a review may name an entry that is gone. */
const idLink = (id) => (byId.has(id) ? entryLink(byId.get(id)) : html("span.link", id));

function openDrawer(name, ...parts) {
  const title = html("h2", { id: "detail-title", tabindex: -1 }, name);
  fill(drawer, html("div.stack", html("header", title, button("Close", closeEntry)), parts));
  if (!drawer.open) drawer.showModal();
  drawer.scrollTop = 0;
  title.focus();
}

function showEntry(entry) {
  const toMap = () => goTo({ section: "graph", node: keyOf(entry), entry: "", heading: "" });
  openDrawer(
    nameOf(entry),
    html("p.row", stateBadges(entry), entry.tags.map((tag) => html("span.tag", tag))),
    entryText(entry),
    entryFacts(entry),
    detailList("Must be found by", entry.queries, (query) => queryLine(entry, query)),
    detailList("Must be delivered for", entry.prompts, (text) => queryLine(entry, text, "prompt")),
    detailList("Must be silent on", entry.silent_on, (text) => queryLine(entry, text, "silent_on")),
    detailList("Cites", entry.citations, ([place, state]) => [
      badge(state, CITATION_TONES[state] ?? "plain"),
      html("code", place),
    ]),
    detailList("Links to", entry.outgoing, (edge) => edgeLine(edge, edge.target)),
    detailList("Linked from", entry.incoming, (edge) => edgeLine(edge, edge.source)),
    entry.neighbours.size > 0 && html("p", button("Show on the map", toMap)),
  );
}

function entryText(entry) {
  const cut = entry.characters_cut;
  const isTitle = (node, at) => !at && node[0] === "h1" && plainText(node).trim() === entry.title;
  const blocks = entry.markdown.filter((node, at) => !isTitle(node, at));
  const properties =
    entry.properties.length > 0 && [html("h3", "Properties"), entry.properties.map(markdownView)];
  return [
    entry.kind === "page"
      ? html("article.markdown", blocks.map(markdownView), properties)
      : html("p.text", entry.content.trim()),
    cut > 0 && html("p.muted.small", `The file has ${plural(cut, "more character")}.`),
  ];
}

function entryFacts(entry) {
  const commit = (made) => made && `${made[0]} by ${made[1]}`;
  const facts = {
    Summary: entry.summary,
    File: html("code", entry.path),
    Aliases: entry.aliases.join(", "),
    Keywords: entry.keywords.join(", "),
    Triggers: entry.triggers.join(", "),
    Commands: entry.commands.join(", "),
    "Applies to": entry.applies_to.join(", "),
    Kind: entry.kind,
    Priority: `${entry.priority} (${entry.tier})`,
    Source: entry.source,
    Stale: entry.stale_reason,
    Flagged: entry.needs_review,
    Retired: entry.retired_reason,
    Created: commit(entry.created) ?? "not committed",
    Changed: commit(entry.changed),
    Activation: entry.live && number(entry.activation),
    Volatility: entry.live && `${number(entry.volatility)} commits a day`,
  };
  const known = Object.entries(facts).filter(([, value]) => value);
  return html("dl.facts", known.map(([name, value]) => [html("dt", name), html("dd", value)]));
}

function detailList(title, items, view) {
  const MOST = 200;
  const rows = items.slice(0, MOST).map((item) => html("li.row.small", view(item)));
  if (items.length > MOST) rows.push(html("li.muted", `and ${number(items.length - MOST)} more`));
  return rows.length > 0 && html("div.stack", html("h3", title), html("ul.stack", rows));
}

/** A failure of a query has no `kind`. */
function queryLine(entry, query, kind) {
  const failure = entry.failures.find((each) => each.query === query && each.kind === kind);
  const wasRun = entry.live && !survey.tests.skipped;
  return [
    wasRun && (failure ? badge("fails", "bad") : badge("passes", "good")),
    html("span", query),
    failure && html("span.muted", failure.message),
  ];
}

function edgeLine(edge, other) {
  return [
    entryLink(other, nameOf(other)),
    html("span.tag", edge.relation),
    html("span.muted", edge.note),
  ];
}
