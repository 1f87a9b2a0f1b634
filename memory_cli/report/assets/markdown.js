// A page, from the tree that markdown.py makes of it: text, or [tag, attributes, ...children].

const INLINE_TAGS = new Set(["a", "code", "em", "s", "strong", "sup"]);

function plainText(node) {
  if (typeof node === "string") return node;
  const [tag, , ...children] = node;
  if (tag === "comment") return "";
  return children.map(plainText).join("") + (INLINE_TAGS.has(tag) ? "" : "\n");
}

/** Obsidian names a heading by its text and git hosts by a slug, so only letters must agree. */
const headingKey = (text) => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");

function markdownView(node) {
  if (typeof node === "string") return node;
  const [tag, attributes, ...rest] = node;
  const children = rest.map(markdownView);
  if (tag === "a") return markdownLink(attributes, children);
  if (tag === "img") return html("span.tag", "Image: ", children);
  if (tag === "embed") return html("span.tag", "Embed: ", children);
  // Set apart, but not hidden: search and agents read a comment too.
  if (tag === "comment") return html("span.comment", "Comment: ", children);
  if (tag === "table") return html("div.wide", { tabindex: 0 }, html("table", children));
  if (!/^h\d$/.test(tag)) return html(tag, attributes, children);
  // The panel's own title is an h2.
  const level = Math.min(Math.max(Number(tag[1]) + 1, 3), 6);
  return html(`h${level}`, { "data-heading": headingKey(plainText(node)) }, children);
}

function markdownLink({ entry, heading, url, title }, children) {
  if (entry) return html("a", linkTo({ entry, heading }), children);
  if (!url) return html("span.unlinked", { title: `${title}: not in this report` }, children);
  return html("a.external", { href: url, title: url, target: "_blank", rel: "noreferrer" }, children);
}
