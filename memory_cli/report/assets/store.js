// The survey that the tool wrote into this file, with its parts joined up.

const survey = JSON.parse(document.getElementById("survey").textContent);

const untestedIds = new Set(survey.untested);
const isTested = (entry) => entry.queries.length + entry.prompts.length > 0;

// The worst first. An entry's colour is that of the first state that it is in.
const STATES = [
  { name: "failing", tone: "bad", holds: (entry) => entry.failures.length > 0 },
  { name: "test unreadable", tone: "bad", holds: (entry) => entry.has_unreadable_test },
  { name: "contradicted", tone: "warn", holds: (entry) => Boolean(entry.stale?.contradictions) },
  { name: "stale", tone: "warn", holds: (entry) => Boolean(entry.stale_reason) },
  { name: "in review", tone: "review", holds: (entry) => entry.inReview },
  { name: "untested", tone: "plain", holds: (entry) => untestedIds.has(entry.id) },
  {
    name: survey.tests.skipped ? "test not run" : "passing",
    tone: survey.tests.skipped ? "accent" : "good",
    holds: (entry) => entry.live && isTested(entry) && !entry.failures.length,
  },
  { name: "expired", tone: "faint", holds: (entry) => entry.status === "expired" },
  { name: "retired", tone: "faint", holds: (entry) => entry.status === "retired" },
];

// A row leaves out the fields that hold their default.
const entries = survey.entries.map((row) => ({
  status: "active",
  tags: [],
  aliases: [],
  keywords: [],
  triggers: [],
  markdown: [],
  properties: [],
  applies_to: [],
  commands: [],
  citations: [],
  queries: [],
  prompts: [],
  silent_on: [],
  must_include: [],
  must_not_return: [],
  activation: 0,
  volatility: 0,
  ...row,
  live: !row.status,
  inReview: false,
  failures: [],
  outgoing: [],
  incoming: [],
  neighbours: new Set(),
}));
const byId = new Map(entries.map((entry) => [entry.id, entry]));
const byPath = new Map(entries.map((entry) => [entry.path, entry]));

/** An entry's name in an address. Two files may claim one id. */
const keyOf = (entry) => (byId.get(entry.id) === entry ? entry.id : entry.path);
const entryAt = (key) => byId.get(key) ?? byPath.get(key) ?? null;

const edges = survey.links.map(([from, to, relation, note]) => {
  const edge = { source: entries[from], target: entries[to], relation, note };
  edge.source.outgoing.push(edge);
  edge.target.incoming.push(edge);
  edge.source.neighbours.add(edge.target);
  edge.target.neighbours.add(edge.source);
  return edge;
});

for (const failure of survey.tests.failures) byId.get(failure.memory_id)?.failures.push(failure);
for (const { memory_id: id } of survey.reviews) if (byId.has(id)) byId.get(id).inReview = true;
for (const card of survey.stale) byId.get(card.id).stale = card;
for (const entry of entries) entry.states = STATES.filter((state) => state.holds(entry));

const nameOf = (entry) => entry.title || entry.id;

/** That its test passes is news only where nothing is against the entry. */
function stateBadges(entry) {
  const notable = entry.states.filter(({ tone }, at) => at === 0 || tone !== "good");
  return notable.map(({ name, tone }) => badge(name, tone));
}

/** Enough to tell what it is about. Of a page, that is its summary or its first paragraph. */
function gist({ summary, content, markdown }) {
  const isWords = (part) => !["img", "embed"].includes(part[0]) && plainText(part).trim();
  const isProse = ([tag, , ...parts]) => tag === "p" && parts.some(isWords);
  const first = markdown.find(isProse) ?? markdown.find(([tag]) => !/^h\d$/.test(tag)) ?? "";
  return shorten(summary || (content || plainText(first)).trim(), 300);
}

/** How many of the items give each key, the commonest first. */
function tally(items, classify) {
  const counts = new Map();
  for (const key of items.map(classify)) counts.set(key, (counts.get(key) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1]);
}

const UNFILTERED = Object.fromEntries(
  ["q", "state", "kind", "tier", "tag", "worst", "unlinked", "use", "page"].map((name) => [name, ""]),
);

/** The address of the table with only this filter. */
const listing = (filter) => ({ ...UNFILTERED, ...filter, section: "entries" });
