// Health at a glance.

const VERDICTS = {
  empty: ["Empty", "plain"],
  healthy: ["Healthy", "good"],
  attention: ["Needs attention", "warn"],
  failing: ["Failing", "bad"],
};

const isGrave = ({ severity }) => severity === "blocking" || severity === "error";
/** The tone of a list of failures or problems. */
const toneOf = (faults) => (faults.some(isGrave) ? "bad" : "warn");

function healthSection() {
  const pages = entries.filter((entry) => entry.kind === "page").length;
  const facts = [
    plural(entries.length - pages, "memory", "memories"),
    plural(pages, "page"),
    plural(edges.length, "link"),
    survey.commit ? `${survey.day} at ${survey.commit.slice(0, 8)}` : survey.day,
  ];
  return [
    html("header", html("h1", survey.name), html("p.muted", facts.join(" · "))),
    html("p.row.verdict", badge(...VERDICTS[survey.health]), html("span", sentence(summary()))),
    survey.uncommitted.length > 0 && uncommittedNote(),
    html("div.tiles", healthTiles()),
    entries.length > 0 && stateMeter(),
    survey.caveats.map((caveat) => html("p.muted.small", caveat)),
  ];
}

function uncommittedNote() {
  const files = survey.uncommitted;
  return html(
    "details.small",
    html("summary", `This report includes uncommitted changes to ${plural(files.length, "file")}.`),
    unfolding(files, (path) => html("p.finding.brief", html("code", path)), 10),
  );
}

function summary() {
  const { tests, problems, stale, reviews } = survey;
  if (survey.health === "empty") {
    return 'Remember a first fact with `memory-cli add "TEXT" -q QUERY`.';
  }
  const counted = (items, one, many) => items.length > 0 && plural(items.length, one, many);
  const clauses = [
    tests.skipped ? "the tests were not run" : !tests.total && "no test ran",
    counted(survey.unreadable_tests, "test file cannot be read", "test files cannot be read"),
    counted(tests.failures, "test fails", "tests fail"),
    counted(stale, "entry is stale", "entries are stale"),
    counted(survey.audit.findings, "reference is out of date", "references are out of date"),
    counted(reviews, "review is waiting", "reviews are waiting"),
    counted(problems, "problem is in the files", "problems are in the files"),
  ].filter(Boolean);
  const text = new Intl.ListFormat("en-GB").format(clauses);
  if (!text) return "Every test passes, nothing is stale, and no review is waiting.";
  return `${text[0].toUpperCase()}${text.slice(1)}.`;
}

function healthTiles() {
  const { tests, problems, stale, reviews, untested } = survey;
  const live = entries.filter((entry) => entry.live).length;
  const passed = tests.total - tests.failures.length;
  // Rounded down, so that 100% means all.
  const share = (part, all) => (all ? `${Math.floor((100 * part) / all)}%` : "–");
  const tile = (section, title, figure, note, tone) =>
    html(
      `a.card.tile${tone ? `.${tone}` : ""}`,
      linkTo({ section }),
      html("span.small", title),
      html("strong", figure),
      html("span.muted.small", note),
    );
  const counter = (section, title, items, note, tone) =>
    tile(section, title, number(items.length), note, items.length > 0 && tone);
  const tested = live - untested.length;
  const unread = survey.unreadable_tests.length;
  const contradicted = stale.filter((card) => card.contradictions).length;
  const audited = survey.audit.skipped ? "not run" : `in ${plural(survey.audit.files, "file")}`;
  const errors = problems.filter(isGrave).length;
  return [
    tile(
      "tests",
      "Tests passing",
      share(passed, tests.total),
      [
        tests.skipped ? "not run" : `${number(passed)} of ${number(tests.total)}`,
        unread > 0 && `, ${plural(unread, "file")} unreadable`,
      ],
      unread ? "bad" : tests.total > 0 && (tests.failures.length ? toneOf(tests.failures) : "good"),
    ),
    tile("tests", "Entries tested", share(tested, live), `${number(tested)} of ${number(live)}`),
    counter("stale", "Stale", stale, `${number(contradicted)} contradicted`, "warn"),
    counter("audit", "Audit findings", survey.audit.findings, audited, "warn"),
    counter("reviews", "Reviews", reviews, "to decide", "review"),
    counter("files", "File problems", problems, plural(errors, "error"), toneOf(problems)),
  ];
}

/** Each entry once, under its worst state. */
function stateMeter() {
  const groups = STATES.map((state) => ({
    ...state,
    only: entries.filter((entry) => entry.states[0] === state),
  })).filter(({ only }) => only.length > 0);
  const bars = groups.map(({ tone, only }) => {
    const bar = html(`span.${tone}`);
    bar.style.flexGrow = only.length;
    return bar;
  });
  const keys = groups.map(({ name, tone, only }) =>
    html(
      "button",
      { type: "button", click: () => goTo(listing({ worst: name })) },
      swatch(tone),
      html("strong", number(only.length)),
      ` ${name}`,
    ),
  );
  return html("div.card.padded.stack", html("div.meter", bars), html("p.row.legend", keys));
}
