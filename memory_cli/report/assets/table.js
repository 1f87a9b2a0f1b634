// The table of all entries. It filters and sorts them all, and builds one page of rows.

const PAGE_ROWS = 25;
const COLUMNS = [
  { title: "Entry", style: "", key: (e) => e.id, view: (e) => entryCell(e) },
  {
    title: "State",
    style: ".word",
    key: (e) => STATES.indexOf(e.states[0]),
    view: (e) => html("div.row", stateBadges(e)),
  },
  { title: "Priority", style: ".number", key: (e) => e.priority, descends: true },
  { title: "Activation", style: ".number.optional", key: (e) => e.activation, descends: true },
  { title: "Links", style: ".number.optional", key: (e) => e.neighbours.size, descends: true },
  { title: "Changed", style: ".word.optional", key: (e) => e.changed?.[0] ?? "", descends: true },
];

const folded = (text) => text.normalize("NFKD").replace(/[\u0300-\u036f]/g, "").toLowerCase();

/** Where the filter looks, from the best place for a match to the worst. */
function searchable(entry) {
  const cited = entry.citations.map(([place]) => place);
  const prose = [...entry.markdown, ...entry.properties].map(plainText);
  const authors = [entry.created?.[1], entry.changed?.[1]];
  return (entry.searchable ??= [
    [nameOf(entry)],
    [entry.id, ...entry.aliases],
    [...entry.keywords, ...entry.tags, ...cited],
    [entry.summary, entry.content, ...prose, ...authors],
  ].map((texts) => folded(texts.join("\n"))));
}

/** 0 if the words are the title, then by the worst place that one needs. Infinity for no match. */
function matchRank(entry, words) {
  if (!words.length) return 0;
  const places = searchable(entry);
  if (places[0] === words.join(" ")) return 0;
  const rankOf = (word) => places.findIndex((text) => text.includes(word)) + 1 || Infinity;
  return Math.max(...words.map(rankOf));
}

/** The filter that a link elsewhere in the report has set, as [label, test], if there is one. */
function scopeOf({ tag, worst, unlinked, use }) {
  const isUnder = (name) => `${folded(name)}/`.startsWith(`${folded(tag)}/`);
  if (tag) return [`tag ${tag}`, (entry) => entry.tags.some(isUnder)];
  if (worst) return [worst, (entry) => entry.states[0].name === worst];
  if (unlinked) return ["without a link", (entry) => entry.live && !entry.neighbours.size];
  if (!use) return [];
  const [left, right, low, high] = use.split("_").map(Number);
  const isInside = ({ live, volatility: x, activation: y }) =>
    live && x >= left && x <= right && y >= low && y <= high;
  return ["the chosen dot", isInside];
}

function entryCell(entry) {
  const tagButton = (tag) =>
    html("button.tag", { type: "button", click: () => goTo(listing({ tag })) }, tag);
  return [
    html("div.row", entryLink(entry), entry.tags.map(tagButton)),
    html("p.clamped", entry.title && html("strong", entry.title, " "), gist(entry)),
  ];
}

function plainCell(value) {
  return html(value ? "span" : "span.muted", typeof value === "number" ? number(value) : value);
}

const setFilter = (changes, how) => navigate({ section: "entries", page: "", ...changes }, how);

/** A menu of the values that occur. `passes` says whether an entry has the chosen one. */
function menu(title, valuesOf, order) {
  const counts = tally(entries.flatMap(valuesOf), (value) => value);
  if (order) counts.sort((a, b) => order.indexOf(a[0]) - order.indexOf(b[0]));
  const node = html(
    "select",
    { "aria-label": title },
    html("option", { value: "" }, `Any ${title.toLowerCase()}`),
    counts.map(([value, count]) => html("option", { value }, `${value} (${number(count)})`)),
  );
  const name = title.toLowerCase();
  node.addEventListener("input", () => setFilter({ [name]: node.value }));
  return { name, node, passes: (entry) => !node.value || valuesOf(entry).includes(node.value) };
}

function entriesSection() {
  if (!entries.length) return nothing("The store has no entry yet.");
  const view = { column: COLUMNS[2], descends: true, page: 0, rows: [] };
  const input = html("input", {
    id: "filter",
    type: "search",
    placeholder: "Filter by title, text, tag, cited path or author",
    "aria-label": "Filter entries",
    "aria-keyshortcuts": "/",
    // One step of history for a filter, and not one for each letter.
    input: () => setFilter({ q: input.value }, { replace: Boolean(readAddress().q) }),
  });
  const names = (states) => states.map((state) => state.name);
  const menus = [
    menu("State", (entry) => names(entry.states), names(STATES)),
    menu("Kind", (entry) => [entry.kind]),
    menu("Tier", (entry) => [entry.tier]),
  ];
  const scope = button("", () => {
    setFilter({ tag: "", worst: "", unlinked: "", use: "" });
    input.focus();
  });
  const headers = COLUMNS.map((column) => {
    const sorter = html("button", { type: "button", click: () => sortBy(column) }, column.title);
    return html(`th${column.style}`, { scope: "col" }, sorter);
  });
  const body = html("tbody");
  const status = html("p.muted.small", { role: "status" });
  const [previous, next] = [button("Previous", () => turn(-1)), button("Next", () => turn(1))];
  const pager = html("div.row", previous, next);

  function sortBy(column) {
    const descends = column === view.column ? !view.descends : column.descends;
    setFilter({ sort: `${descends ? "-" : ""}${column.title.toLowerCase()}` });
  }

  function refilter(address) {
    const { q = "", sort = "", page } = address;
    if (input.value !== q) input.value = q;
    for (const { name, node } of menus) node.value = address[name] ?? "";
    const [label, inScope = () => true] = scopeOf(address);
    fill(scope, `Only ${shorten(label ?? "", 30)} ×`).hidden = !label;
    const chosen = COLUMNS.find(({ title }) => title.toLowerCase() === sort.replace(/^-/, ""));
    view.descends = !chosen || sort.startsWith("-");
    const words = folded(q).split(/\s+/).filter(Boolean);
    // With words and no chosen column, the best match is first and priority only breaks ties.
    const column = chosen ?? COLUMNS[2];
    view.column = words.length ? chosen : column;
    const byColumn = (a, b) => compare(a.key, b.key) * (view.descends ? -1 : 1);
    view.rows = entries
      .filter((entry) => inScope(entry) && menus.every(({ passes }) => passes(entry)))
      .map((entry) => ({ entry, rank: matchRank(entry, words), key: column.key(entry) }))
      .filter(({ rank }) => rank < Infinity)
      .sort((a, b) => (chosen ? 0 : a.rank - b.rank) || byColumn(a, b))
      .map(({ entry }) => entry);
    view.page = hasPage(parseInt(page) - 1) ? parseInt(page) - 1 : 0;
    draw();
  }

  const hasPage = (page) => page >= 0 && page * PAGE_ROWS < view.rows.length;

  function turn(step) {
    if (hasPage(view.page + step)) setFilter({ page: view.page + step + 1 });
  }

  function draw() {
    const first = view.page * PAGE_ROWS;
    const shown = view.rows.slice(first, first + PAGE_ROWS);
    const cell = (entry, column) =>
      html(`td${column.style}`, column.view?.(entry) ?? plainCell(column.key(entry)));
    fill(body, shown.map((entry) => html("tr", COLUMNS.map((column) => cell(entry, column)))));
    for (const header of headers) header.removeAttribute("aria-sort");
    const sorted = headers[COLUMNS.indexOf(view.column)];
    sorted?.setAttribute("aria-sort", view.descends ? "descending" : "ascending");
    // Not `disabled`, which would drop the keyboard's focus on the last page.
    previous.setAttribute("aria-disabled", !hasPage(view.page - 1));
    next.setAttribute("aria-disabled", !hasPage(view.page + 1));
    pager.hidden = !hasPage(1);
    const range = hasPage(1) ? `${number(first + 1)}–${number(first + shown.length)} of ` : "";
    fill(status, shown.length ? range + countEntries(view.rows.length) : "No entry matches.");
  }

  follow([...Object.keys(UNFILTERED), "sort"], refilter);
  return [
    html("div.row.filters", input, menus.map(({ node }) => node), scope),
    html("div.row.spread", status, pager),
    html("div.card", html("table", html("thead", html("tr", headers)), body)),
  ];
}
