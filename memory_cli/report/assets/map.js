// Draw a part of the graph, with zoom and drag. Labels keep their size, and more appear with zoom.

const MAP_MARGIN = 34;
const ALWAYS_LABELLED = 4;
const TIP = { id: "arrow", markerWidth: 4, markerHeight: 4, refX: 4, refY: 2, orient: "auto" };

function nodeTone(entry) {
  const { tone } = entry.states[0];
  if (["bad", "warn", "review", "faint"].includes(tone)) return tone;
  return entry.kind === "page" ? "teal" : "accent";
}

class GraphMap {
  constructor(choose, readout) {
    Object.assign(this, { choose, readout, marks: new Map(), lines: [], chosen: null });
    this.node = svg("svg.map", {
      role: "group",
      "aria-label": "Map of the graph. Arrow keys move, and Enter chooses.",
      pointermove: (event) => event.buttons === 1 && this.pan(event.movementX, event.movementY),
      wheel: (event) => {
        if (!event.ctrlKey) return;
        event.preventDefault();
        this.zoom(event.deltaY < 0 ? 1.12 : 1 / 1.12);
      },
    });
  }

  /** Lay out these entries and the links among them. */
  draw(shown, width) {
    const height = Math.round(Math.min(240 + 36 * Math.sqrt(shown.length), 540));
    Object.assign(this, { width, height, scale: 1, centre: [0.5, 0.5] });
    const order = new Map(shown.map((entry, at) => [entry, at]));
    const links = shown.flatMap((entry) => entry.outgoing).filter((e) => order.has(e.target));
    const pairs = links.map(({ source, target }) => [order.get(source), order.get(target)]);
    const places = layOut(shown.length, pairs, width / height);
    this.marks = new Map(shown.map((entry, at) => [entry, this.markFor(entry, places[at])]));
    this.lines = links.map((edge) => {
      return { edge, node: svg(edge.relation === "contradicts" ? "line.edge.bad" : "line.edge") };
    });
    this.labels = svg("g", { "aria-hidden": true });
    this.node.setAttribute("height", height);
    fill(
      this.node,
      svg("marker", TIP, svg("path", { d: "M0 0L4 2L0 4Z" })),
      svg("g", this.lines.map(({ node }) => node)),
      svg("g", reachable([...this.marks.values()], this.readout)),
      this.labels,
    );
  }

  markFor(entry, place) {
    const size = Math.sqrt(entry.neighbours.size);
    const radius = Math.min(4 + 1.3 * size, 14);
    const node = svg(`circle.${nodeTone(entry)}`, { r: radius });
    const label = `${nameOf(entry)}: ${plural(entry.neighbours.size, "neighbour")}`;
    const mark = { entry, place, radius, node, label, choose: () => this.choose(entry) };
    node.addEventListener("focus", () => this.reveal(mark));
    return mark;
  }

  isNear(entry) {
    return !this.chosen || entry === this.chosen || this.chosen.neighbours.has(entry);
  }

  highlight(chosen) {
    this.chosen = chosen;
    for (const { entry, node } of this.marks.values()) {
      node.classList.toggle("chosen", entry === chosen);
      node.classList.toggle("far", !this.isNear(entry));
    }
    for (const { edge, node } of this.lines) {
      const touches = edge.source === chosen || edge.target === chosen;
      node.classList.toggle("near", touches);
      node.classList.toggle("far", Boolean(chosen) && !touches);
    }
    if (chosen) this.reveal(this.marks.get(chosen));
    this.place();
  }

  reveal({ x, y, place }) {
    if (this.scale === 1 || (x > 0 && x < this.width && y > 0 && y < this.height)) return;
    this.centre = place;
    this.place();
  }

  zoom(factor) {
    this.scale = Math.min(Math.max(this.scale * factor, 1), 12);
    if (this.chosen) this.centre = this.marks.get(this.chosen).place;
    this.place();
  }

  pan(dx, dy) {
    const [x, y] = this.centre;
    this.centre = [x - dx / this.width / this.scale, y - dy / this.height / this.scale];
    this.place();
  }

  place() {
    const reach = 0.5 - 0.5 / this.scale;
    this.centre = this.centre.map((at) => Math.min(Math.max(at, 0.5 - reach), 0.5 + reach));
    const project = (at, centre, size) =>
      size / 2 + (at - centre) * (size - 2 * MAP_MARGIN) * this.scale;
    for (const mark of this.marks.values()) {
      mark.x = project(mark.place[0], this.centre[0], this.width);
      mark.y = project(mark.place[1], this.centre[1], this.height);
      mark.node.setAttribute("cx", mark.x);
      mark.node.setAttribute("cy", mark.y);
    }
    for (const { edge, node } of this.lines) {
      const [from, to] = [this.marks.get(edge.source), this.marks.get(edge.target)];
      // It stops at the rim, where its arrow can be seen.
      const short = (to.radius + 2) / (Math.hypot(to.x - from.x, to.y - from.y) || 1);
      node.setAttribute("x1", from.x);
      node.setAttribute("y1", from.y);
      node.setAttribute("x2", to.x - (to.x - from.x) * short);
      node.setAttribute("y2", to.y - (to.y - from.y) * short);
    }
    this.label();
  }

  /** The best linked first, each on a side where it covers nothing. The first few always show. */
  label() {
    const rank = ({ entry }) => (entry === this.chosen ? Infinity : entry.neighbours.size);
    const wanted = [...this.marks.values()].filter(({ entry }) => this.isNear(entry));
    wanted.sort((a, b) => compare(rank(b), rank(a)));
    const dots = wanted.map(({ x, y, radius }) => ({ x, y, across: radius - 2, up: radius - 2 }));
    const labels = [];
    const overlap = (a, b) =>
      Math.abs(a.x - b.x) < a.across + b.across && Math.abs(a.y - b.y) < a.up + b.up;
    const clearOf = (others) => (box) => !others.some((other) => overlap(box, other));
    wanted.forEach((mark, at) => {
      const free = this.labelBoxes(mark).filter(clearOf(labels));
      const box = free.find(clearOf(dots)) ?? (at < ALWAYS_LABELLED && free[0]);
      if (box) labels.push(box);
    });
    const view = ({ x, y, text }) => svg("text", { x, y: y + 4, "text-anchor": "middle" }, text);
    fill(this.labels, labels.map(view));
  }

  /** Below, above, right and left of the node, as far as those are on the map. */
  labelBoxes({ entry, x, y, radius }) {
    if (x < 0 || x > this.width) return [];
    const text = shorten(nameOf(entry), 26);
    const [across, up] = [3 * text.length + 3, 7];
    const inside = (at) => Math.min(Math.max(at, across), this.width - across);
    const places = [
      ...[1, -1].map((side) => ({ x: inside(x), y: y + side * (radius + up + 2) })),
      ...[1, -1].map((side) => ({ x: x + side * (radius + across), y })),
    ];
    const fitting = places.filter((place) => place.x === inside(place.x));
    return fitting.map((place) => ({ ...place, across, up, text }));
  }
}
