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

function searchable(entry) {
  const authors = [entry.created?.[1], entry.changed?.[1]];
  const texts = [entry.id, entry.title, entry.summary, entry.content, ...entry.tags, ...authors];
  return (entry.searchable ??= folded(texts.join("\n")));
}

function entryCell(entry) {
  const tagged = (tag) => ({
    label: `tag ${tag}`,
    only: entries.filter((each) => each.tags.includes(tag)),
  });
  const tagButton = (tag) =>
    html("button.tag", { type: "button", click: () => ask("list", tagged(tag)) }, tag);
  return [
    html("div.row", entryLink(entry), entry.tags.map(tagButton)),
    html("p.clamped", entry.title && html("strong", entry.title, " "), gist(entry)),
  ];
}

function plainCell(value) {
  return html(value ? "span" : "span.muted", typeof value === "number" ? number(value) : value);
}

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
  return { node, passes: (entry) => !node.value || valuesOf(entry).includes(node.value) };
}

function entriesSection() {
  if (!entries.length) return nothing("The store has no entry yet.");
  const view = { column: COLUMNS[2], descends: true, page: 0, only: null, rows: [] };
  const input = html("input", {
    id: "filter",
    type: "search",
    placeholder: "Filter by text, id, tag or author",
    "aria-label": "Filter entries",
    "aria-keyshortcuts": "/",
  });
  const names = (states) => states.map((state) => state.name);
  const menus = [
    menu("State", (entry) => names(entry.states), names(STATES)),
    menu("Kind", (entry) => [entry.kind]),
    menu("Tier", (entry) => [entry.tier]),
  ];
  const scope = button("", () => {
    narrow({});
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

  function narrow({ state = "", only = null, label = "" }) {
    for (const control of [input, ...menus.map(({ node }) => node)]) control.value = "";
    menus[0].node.value = state;
    view.only = only;
    fill(scope, `Only ${shorten(label, 30)} ×`).hidden = !only;
    refilter();
  }

  function sortBy(column) {
    view.descends = column === view.column ? !view.descends : Boolean(column.descends);
    view.column = column;
    refilter();
  }

  function refilter() {
    const words = folded(input.value).split(/\s+/).filter(Boolean);
    const { key } = view.column;
    view.rows = (view.only ?? entries)
      .filter((entry) => menus.every(({ passes }) => passes(entry)))
      .filter((entry) => words.every((word) => searchable(entry).includes(word)))
      .sort((a, b) => compare(key(a), key(b)) * (view.descends ? -1 : 1));
    view.page = 0;
    draw();
  }

  const hasPage = (page) => page >= 0 && page * PAGE_ROWS < view.rows.length;

  function turn(step) {
    if (!hasPage(view.page + step)) return;
    view.page += step;
    draw();
  }

  function draw() {
    const first = view.page * PAGE_ROWS;
    const shown = view.rows.slice(first, first + PAGE_ROWS);
    const cell = (entry, column) =>
      html(`td${column.style}`, column.view?.(entry) ?? plainCell(column.key(entry)));
    fill(body, shown.map((entry) => html("tr", COLUMNS.map((column) => cell(entry, column)))));
    for (const header of headers) header.removeAttribute("aria-sort");
    const sorted = headers[COLUMNS.indexOf(view.column)];
    sorted.setAttribute("aria-sort", view.descends ? "descending" : "ascending");
    // Not `disabled`, which would drop the keyboard's focus on the last page.
    previous.setAttribute("aria-disabled", !hasPage(view.page - 1));
    next.setAttribute("aria-disabled", !hasPage(view.page + 1));
    pager.hidden = !hasPage(1);
    const range = hasPage(1) ? `${number(first + 1)}–${number(first + shown.length)} of ` : "";
    fill(status, shown.length ? range + countEntries(view.rows.length) : "No entry matches.");
  }

  answer("list", (wanted) => {
    narrow(wanted);
    goTo("entries");
  });
  narrow({});
  return [
    html("div.row.filters", { input: refilter }, input, menus.map(({ node }) => node), scope),
    html("div.row.spread", status, pager),
    html("div.card", html("table", html("thead", html("tr", headers)), body)),
  ];
}
