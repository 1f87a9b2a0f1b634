// The survey that the tool wrote into this file, with its parts joined up.

const survey = JSON.parse(document.getElementById("survey").textContent);

const isTested = (entry) => entry.queries.length + entry.prompts.length > 0;

// The worst first. An entry's colour is that of the first state that it is in.
const STATES = [
  { name: "failing", tone: "bad", holds: (entry) => entry.failures.length > 0 },
  { name: "stale", tone: "warn", holds: (entry) => Boolean(entry.stale_reason) },
  { name: "in review", tone: "review", holds: (entry) => entry.inReview },
  { name: "untested", tone: "plain", holds: (entry) => entry.live && !isTested(entry) },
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
  citations: [],
  queries: [],
  prompts: [],
  silent_on: [],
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
for (const entry of entries) entry.states = STATES.filter((state) => state.holds(entry));

const nameOf = (entry) => entry.title || entry.id;
const slugOf = (entry) => entry.id.replace(/^concepts\//, "");

/** That its test passes is news only where nothing is against the entry. */
function stateBadges(entry) {
  const notable = entry.states.filter(({ tone }, at) => at === 0 || tone !== "good");
  return notable.map(({ name, tone }) => badge(name, tone));
}

/** Enough to tell what it is about. Of a page, that is its summary or its first paragraph. */
function gist({ kind, summary, content }) {
  const blocks = kind === "page" ? content.replace(/^#+ .*/gm, "").split(/\n\s*\n/) : [content];
  return shorten(summary || (blocks.find((block) => block.trim()) ?? "").trim(), 300);
}

/** How many of the items give each key, the commonest first. */
function tally(items, keyOf) {
  const counts = new Map();
  for (const key of items.map(keyOf)) counts.set(key, (counts.get(key) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1]);
}

/** The parts of the page ask each other for things through events, so none needs a later one. */
const ask = (name, detail) => document.dispatchEvent(new CustomEvent(name, { detail }));
const answer = (name, act) => document.addEventListener(name, (event) => act(event.detail));
