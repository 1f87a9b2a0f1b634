// What the charts and the map share: scales, axes, and marks that the keyboard can reach.

const PLOT = { height: 250, left: 44, right: 14, top: 26, bottom: 26 };
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** Call `draw(width)` once the node is laid out, and whenever its width changes. */
function whenSized(node, draw) {
  let drawn = 0;
  new ResizeObserver(() => {
    if (!node.clientWidth || node.clientWidth === drawn) return;
    drawn = node.clientWidth;
    // Drawing changes the height, which an observer may not do in its own turn.
    requestAnimationFrame(() => draw(drawn));
  }).observe(node);
  return node;
}

/** Round values, about four steps apart, that enclose `low` and `high`. */
function ticks(low, high, leastStep) {
  const rough = Math.max((high - low) / 4, leastStep);
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 5, 10].find((factor) => factor * power >= rough);
  const first = Math.floor(low / step);
  const steps = Math.max(Math.ceil(high / step) - first, 1);
  return Array.from({ length: steps + 1 }, (_, at) => (first + at) * step);
}

const scale = (low, high, from, to) => (value) =>
  from + ((value - low) / (high - low || 1)) * (to - from);

/** A chart over a line that tells of the mark in focus. `draw(x, y)` gives {shapes, marks}. */
function plot({ title, xRange, xLabels, xTitle, yTicks, draw }) {
  const readout = html("p.readout.muted.small");
  const canvas = html("div");
  const height = PLOT.height + (xTitle ? 16 : 0);
  canvas.style.height = `${height}px`;
  whenSized(canvas, (width) => {
    const [right, floor] = [width - PLOT.right, PLOT.height - PLOT.bottom];
    const x = scale(...xRange, PLOT.left, right);
    const y = scale(yTicks[0], yTicks.at(-1), floor, PLOT.top);
    const label = (text, atX, atY, anchor) =>
      svg("text", { x: atX, y: atY, "text-anchor": anchor }, text);
    const anchorAt = (at) => (at - PLOT.left < 20 ? "start" : right - at < 20 ? "end" : "middle");
    const { shapes, marks } = draw(x, y);
    const chart = svg(
      "svg",
      { height, role: "group", "aria-label": title },
      label(title, 0, 10, "start"),
      xTitle && label(xTitle, right, height - 2, "end"),
      yTicks.map((tick) => [
        svg("line.grid", { x1: PLOT.left, x2: right, y1: y(tick), y2: y(tick) }),
        label(number(tick), PLOT.left - 10, y(tick) + 4, "end"),
      ]),
      xLabels.map(([value, text]) => label(text, x(value), floor + 20, anchorAt(x(value)))),
      shapes,
      reachable(marks, readout),
    );
    fill(canvas, chart);
  });
  return html("div.stack", canvas, readout);
}

/**
 * The nodes of marks, each {node, x, y, label, choose?}, as one stop for the Tab key.
 * Arrows go to the nearest mark that way, and Enter or a click chooses.
 */
function reachable(marks, readout) {
  let stop = marks[0];
  for (const mark of marks) {
    const { node, label, choose } = mark;
    node.classList.add("mark");
    node.setAttribute("tabindex", mark === stop ? 0 : -1);
    node.setAttribute("role", choose ? "button" : "img");
    node.setAttribute("aria-label", printable(label));
    if (choose) node.addEventListener("click", choose);
    node.addEventListener("pointerenter", () => fill(readout, label));
    node.addEventListener("focus", () => {
      stop.node.setAttribute("tabindex", -1);
      node.setAttribute("tabindex", 0);
      stop = mark;
      fill(readout, label);
    });
    node.addEventListener("keydown", (event) => {
      if (event.key in ARROWS) nearest(marks, mark, ARROWS[event.key])?.node.focus();
      else if (choose && (event.key === "Enter" || event.key === " ")) choose();
      else return;
      event.preventDefault();
    });
  }
  return marks.map(({ node }) => node);
}

function nearest(marks, from, [towardX, towardY]) {
  let [best, least] = [null, Infinity];
  for (const mark of marks) {
    const [dx, dy] = [mark.x - from.x, mark.y - from.y];
    const ahead = dx * towardX + dy * towardY;
    const distance = ahead + 2 * Math.abs(dx * towardY + dy * towardX);
    if (ahead > 0 && distance < least) [best, least] = [mark, distance];
  }
  return best;
}
