// Put the sections on the page, and wire up the rail, the theme and the keys.

const { failures } = survey.tests;
const unreadable = survey.unreadable_tests.length;
const SECTIONS = [
  { id: "health", name: "Health", view: healthSection },
  {
    id: "tests",
    name: "Tests",
    title: "Failing and missing tests",
    view: testsSection,
    open: [failures.length + unreadable, unreadable ? "bad" : toneOf(failures)],
  },
  {
    id: "stale",
    name: "Stale",
    title: "Stale entries",
    view: staleSection,
    open: [survey.stale.length, "warn"],
  },
  {
    id: "audit",
    name: "Audit",
    title: "Outdated references",
    view: auditSection,
    open: [survey.audit.findings.length, "warn"],
  },
  {
    id: "reviews",
    name: "Reviews",
    title: "Pending reviews",
    view: reviewsSection,
    open: [survey.reviews.length, "review"],
  },
  {
    id: "files",
    name: "Files",
    title: "Problems in files",
    view: filesSection,
    open: [survey.problems.length, toneOf(survey.problems)],
  },
  { id: "graph", name: "Graph", title: "Graph", view: graphSection },
  { id: "use", name: "Use", title: "Activation against volatility", view: useSection },
  { id: "growth", name: "Growth", title: "Growth", view: growthSection },
  { id: "learning", name: "Learning", title: "Learning", view: learningSection },
  { id: "entries", name: "Entries", title: "All entries", view: entriesSection },
];

function showSections() {
  const parts = SECTIONS.map(({ id, name, title, view, open: [count, tone] = [] }) => ({
    link: html("a", linkTo({ section: id }), name, count > 0 && badge(number(count), tone)),
    node: html(
      "section",
      { id, tabindex: -1, "aria-label": name },
      title && html("h2", title),
      view(),
    ),
  }));
  const footer = html("footer.muted.small", `Written by memory-cli ${survey.version}.`);
  fill(document.querySelector("main"), parts.map(({ node }) => node), footer);
  fill(document.getElementById("contents"), parts.map(({ link }) => html("li", link)));

  // On a phone the rail lies across the top, in as many rows as its links need.
  function measureRail() {
    const height = document.querySelector(".rail").offsetHeight;
    document.documentElement.style.setProperty("--rail-height", `${height}px`);
  }
  addEventListener("resize", measureRail);
  measureRail();

  function markCurrent() {
    // The last sections may be too short ever to reach the top.
    const atEnd = scrollY > 0 && scrollY + innerHeight >= document.documentElement.scrollHeight - 1;
    const isReached = ({ node }) =>
      node.getBoundingClientRect().top < parseFloat(getComputedStyle(node).scrollMarginTop) + 50;
    const current = atEnd ? parts.at(-1) : parts.findLast(isReached);
    for (const part of parts) part.link.ariaCurrent = part === (current ?? parts[0]) || null;
  }
  addEventListener("scroll", markCurrent, { passive: true });
  markCurrent();
}

/** The system's theme, until the button is pressed. */
function offerThemes() {
  const { dataset } = document.documentElement;
  const toggle = document.getElementById("theme");
  const system = matchMedia("(prefers-color-scheme: dark)");
  const isDark = () => (dataset.theme ? dataset.theme === "dark" : system.matches);
  const relabel = () => fill(toggle, isDark() ? "Light theme" : "Dark theme");
  toggle.addEventListener("click", () => {
    dataset.theme = isDark() ? "light" : "dark";
    relabel();
  });
  system.addEventListener("change", relabel);
  relabel();
}

addEventListener("keydown", (event) => {
  const filter = document.getElementById("filter");
  if (event.key !== "/" || !filter || event.target === filter || drawer.open) return;
  event.preventDefault();
  scrollToSection("entries");
  filter.focus();
});

offerThemes();
showSections();
addEventListener("popstate", arrive);
arrive();
