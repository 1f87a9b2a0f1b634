// Building elements. Every string becomes a text node or an attribute's value, never markup.

// What could hide text or reorder what a reviewer reads. It is shown as its escape.
const CONTROL = /[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g;

function printable(text) {
  const escaped = (found) => `\\u${found.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return String(text).replaceAll("\r\n", "\n").replace(CONTROL, escaped);
}

/** Replace the children. Lists are flattened, and what is false or missing is left out. */
function fill(node, ...children) {
  const kept = children.flat(Infinity).filter((child) => child || child === 0);
  node.replaceChildren(...kept.map((child) => (child instanceof Node ? child : printable(child))));
  return node;
}

/** A function among the attributes listens for the event of its name. */
function build(node, classes, children) {
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else node.setAttribute(name, printable(value));
  }
  if (classes.length) node.classList.add(...classes);
  return fill(node, children);
}

/** `html("p.muted", {title: "…"}, "text", child)`. The attributes are optional. */
function html(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  return build(document.createElement(tag), classes, children);
}

function svg(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  return build(document.createElementNS("http://www.w3.org/2000/svg", tag), classes, children);
}

const NUMBERS = new Intl.NumberFormat("en", { maximumFractionDigits: 2 });
const number = (value) => NUMBERS.format(value);
const signed = (value) => (value > 0 ? "+" : "") + number(value);
const plural = (count, one, many = `${one}s`) => `${number(count)} ${count === 1 ? one : many}`;
const countEntries = (count) => plural(count, "entry", "entries");
const compare = (a, b) => (a > b) - (a < b);

function shorten(text, most) {
  const letters = [...text.slice(0, 2 * most + 1)];
  return letters.length > most ? `${letters.slice(0, most - 1).join("")}…` : text;
}

const button = (label, click, attributes = {}) =>
  html("button.button", { type: "button", click, ...attributes }, label);
const badge = (label, tone) => html(`span.badge.${tone}`, label);
const swatch = (tone) => html(`span.swatch.${tone}`);
const legend = (tones) =>
  html("p.row.legend.muted", tones.map(([label, tone]) => html("span", swatch(tone), label)));

/** One of the report's own sentences, with `code` in backticks. */
const sentence = (text) => text.split("`").map((part, at) => (at % 2 ? html("code", part) : part));
const nothing = (text) => html("p.empty", sentence(text));

/** A heading over rows of [name, figure], or nothing if there is no row. */
function ranking(title, rows) {
  const item = ([name, figure]) => html("li", name, html("span.muted", figure));
  return rows.length > 0 && html("div", html("h3", title), html("ul.ranking", rows.map(item)));
}

/** A card with the first few items. The rest are built only when they are asked for. */
function unfolding(items, view, first) {
  const STEP = 50;
  const list = html("div", items.slice(0, first).map(view));
  const more = button("", () => {
    const added = items.slice(list.children.length, list.children.length + STEP).map(view);
    list.append(...added);
    added[0].tabIndex = -1;
    added[0].focus();
    relabel();
  });
  const footer = html("div.more", more);
  function relabel() {
    const left = items.length - list.children.length;
    footer.hidden = left === 0;
    fill(more, left > STEP ? `Show ${STEP} of ${number(left)} more` : `Show ${left} more`);
  }
  relabel();
  return html("div.card", list, footer);
}
