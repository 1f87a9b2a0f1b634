// The graph's section: which entries are on the map, and the panel to walk from one to the next.

// More than this is neither readable nor quick. Choosing an entry brings its surroundings in.
const MOST_NODES = 200;
const MOST_NEIGHBOURS = 100;

/** Up to MOST_NODES entries, outwards from each start in turn. */
function surroundings(starts) {
  const found = new Set();
  const queue = [];
  let next = 0;
  const take = (entry) => {
    if (found.size === MOST_NODES || found.has(entry)) return;
    found.add(entry);
    queue.push(entry);
  };
  for (const start of starts) {
    take(start);
    while (next < queue.length) queue[next++].neighbours.forEach(take);
  }
  return queue;
}

function graphSection() {
  const hubs = entries.filter((entry) => entry.neighbours.size > 0);
  if (!hubs.length) return nothing("No entry links to another. `memory-cli link A B` joins two.");
  hubs.sort((a, b) => b.neighbours.size - a.neighbours.size);
  const readout = html("p.readout.muted.small");
  const panel = html("aside.stack.neighbours", { tabindex: -1, "aria-label": "On the map" });
  const choose = (entry) => navigate({ section: "graph", node: entry && keyOf(entry) });
  const map = new GraphMap(choose, readout);
  const frame = whenSized(html("div", map.node), () => redraw(map.chosen));

  function redraw(chosen) {
    const isPart = hubs.length > MOST_NODES;
    map.draw(surroundings(chosen && isPart ? [chosen] : hubs), frame.clientWidth);
    map.highlight(chosen);
    const part = `${number(map.marks.size)} of ${number(hubs.length)} linked entries are drawn.`;
    fill(readout, isPart && `${part} `, "Choose an entry to see what is around it.");
  }

  function showAround(entry) {
    const hadFocus = [map.node, panel].find((part) => part.contains(document.activeElement));
    const isDrawn = (each) => map.marks.has(each);
    const needed = entry ? [entry, ...entry.neighbours] : hubs;
    if (needed.every(isDrawn)) map.highlight(entry);
    else if (map.width) redraw(entry);
    else map.chosen = entry; // It is drawn once its width is known.
    fill(panel, entry ? chosenPanel(entry, choose) : hubsPanel(hubs)).scrollTop = 0;
    const heir = hadFocus === panel ? panel : hadFocus && map.marks.get(entry ?? hubs[0]).node;
    heir?.focus({ preventScroll: true });
  }

  follow(["node"], ({ node }) => showAround(hubs.includes(entryAt(node)) ? entryAt(node) : null));
  const tones = new Set(hubs.map(nodeTone));
  const keys = [
    ["memory", "accent"],
    ["page", "teal"],
    ["failing", "bad"],
    ["stale", "warn"],
    ["in review", "review"],
    ["retired or expired", "faint"],
  ];
  const tools = html(
    "div.row.spread",
    legend(keys.filter(([, tone]) => tones.has(tone))),
    html(
      "div.row",
      button("−", () => map.zoom(1 / 1.6), { "aria-label": "Zoom out" }),
      button("+", () => map.zoom(1.6), { "aria-label": "Zoom in" }),
    ),
  );
  const keydown = (event) => event.key === "Escape" && choose(null);
  return html("div.card.columns", { keydown }, html("div", tools, frame, readout), panel);
}

// Such as `index` in several folders.
const sharedNames = new Set(tally(entries, nameOf).flatMap(([name, n]) => (n > 1 ? [name] : [])));

function stepTo(entry) {
  const link = linkTo({ section: "graph", node: keyOf(entry) }, navigate);
  const folder = sharedNames.has(nameOf(entry)) && ` (${entry.path.split("/").at(-2)})`;
  return html("a.link.titled", { title: entry.id, ...link }, nameOf(entry), folder);
}

function hubsPanel(hubs) {
  const only = entries.filter((entry) => entry.live && !entry.neighbours.size);
  const rows = hubs.slice(0, 8).map((hub) => [stepTo(hub), number(hub.neighbours.size)]);
  const relations = tally(edges, (edge) => edge.relation);
  const listOrphans = () => goTo(listing({ unlinked: 1 }));
  return [
    ranking("Best linked", rows),
    ranking("Relations", relations.map(([name, n]) => [html("span.small", name), number(n)])),
    only.length > 0 && html("p", button(`List ${number(only.length)} without a link`, listOrphans)),
  ];
}

function chosenPanel(entry, choose) {
  const side = (title, links, end) => [
    ranking(
      title,
      links.slice(0, MOST_NEIGHBOURS).map((edge) => [stepTo(edge[end]), edge.relation]),
    ),
    links.length > MOST_NEIGHBOURS &&
      html("p.muted.small", `and ${number(links.length - MOST_NEIGHBOURS)} more`),
  ];
  return [
    html("h3", nameOf(entry)),
    html("p.muted.small", shorten(gist(entry), 160)),
    html(
      "p.row",
      button("Details", () => navigate(entryAddress(entry))),
      button("Whole map", () => choose(null)),
    ),
    side("Links to", entry.outgoing, "target"),
    side("Linked from", entry.incoming, "source"),
  ];
}
