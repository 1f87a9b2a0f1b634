// Use against change, growth, and learning.

const DAY_MS = 86_400_000;
const NAMED_ROWS = 6;
const beside = (chart, ...notes) => html("div.card.columns", chart, html("aside.stack", notes));
const shortLink = (entry) => entryLink(entry, nameOf(entry));

/** The least box around these entries, as the table's `use` filter reads it. */
function boxAround(group) {
  const ends = (field) => {
    const values = group.map((entry) => entry[field]).sort(compare);
    return [values[0], values.at(-1)];
  };
  return [...ends("volatility"), ...ends("activation")].join("_");
}
const highest = (values) => values.reduce((a, b) => Math.max(a, b), 0);

function useSection() {
  const live = entries.filter((entry) => entry.live);
  if (!live.some((entry) => entry.activation || entry.volatility)) {
    return nothing("No entry has been retrieved in this clone, or changed in the last 90 days.");
  }
  const xTicks = ticks(0, highest(live.map((entry) => entry.volatility)), 0.01);
  const chart = plot({
    title: "Activation: recent use in this clone",
    xTitle: "Volatility: commits a day",
    xRange: [0, xTicks.at(-1)],
    xLabels: xTicks.map((tick) => [tick, number(tick)]),
    yTicks: ticks(0, highest(live.map((entry) => entry.activation)), 1),
    draw: (x, y) => ({ marks: clusters(live, x, y).map(clusterMark) }),
  });
  chart.prepend(legend([["due for a check", "warn"], ["not due", "accent"]]));
  const top = (key) =>
    live
      .filter((entry) => entry[key] > 0)
      .sort((a, b) => b[key] - a[key])
      .slice(0, NAMED_ROWS - 1)
      .map((entry) => [shortLink(entry), number(entry[key])]);
  return beside(
    chart,
    ranking("Most used", top("activation")) || html("p.muted.small", "No use is logged here yet."),
    ranking("Most volatile", top("volatility")),
  );
}

/** Entries that would overlap share a dot, so the number of dots is bounded by the area. */
function clusters(live, x, y) {
  const CELL = 10;
  const cells = new Map();
  for (const entry of live) {
    const place = { x: x(entry.volatility), y: y(entry.activation) };
    const key = `${Math.round(place.x / CELL)} ${Math.round(place.y / CELL)}`;
    if (!cells.has(key)) cells.set(key, { ...place, only: [] });
    cells.get(key).only.push(entry);
  }
  return [...cells.values()].sort((a, b) => b.only.length - a.only.length);
}

function clusterMark({ x, y, only }) {
  const [first, alone] = [only[0], only.length === 1];
  const tone = only.some((entry) => entry.due) ? "warn" : "accent";
  const name = alone ? first.id : countEntries(only.length);
  const scores = `activation ${number(first.activation)}, volatility ${number(first.volatility)}`;
  return {
    x,
    y,
    node: svg(`circle.${tone}`, { cx: x, cy: y, r: 5.5 + 2.2 * Math.log10(only.length) }),
    label: `${name}${alone ? ":" : " near"} ${scores}`,
    choose: () => goTo(alone ? entryAddress(first) : listing({ use: boxAround(only) })),
  };
}

function growthSection() {
  if (!survey.growth.length) return nothing("Git has no commit with an entry of this store.");
  const points = survey.growth.map(([day, count]) => ({ day, count, time: Date.parse(day) }));
  const start = points[0].time;
  // The last moment of the last day, so that a history of one day has a width.
  const end = Math.max(Date.parse(survey.day), points.at(-1).time) + DAY_MS - 1;
  const labelled = [start, end, (start + end) / 2].slice(0, Math.ceil((end - start) / DAY_MS));
  const dayOf = (time) => new Date(time).toISOString().slice(0, 10);
  const chart = plot({
    title: "Entries committed",
    xRange: [start, end],
    xLabels: labelled.map((time) => [time, dayOf(time)]),
    yTicks: ticks(0, highest(points.map(({ count }) => count)), 1),
    draw(x, y) {
      const steps = points.map(({ time, count }) => `H${x(time)}V${y(count)}`);
      const path = `M${x(start)} ${y(0)}${steps.join("")}H${x(end)}`;
      const marks = points.map(({ day, time, count }) => ({
        x: x(time),
        y: 0,
        node: svg("circle.accent.quiet", { cx: x(time), cy: y(count), r: 6 }),
        label: `${day}: ${countEntries(count)}`,
      }));
      const area = svg("path.area.accent", { d: `${path}V${y(0)}Z` });
      return { shapes: [area, svg("path.curve.accent", { d: path })], marks };
    },
  });
  const committed = entries.filter((entry) => entry.created);
  const authors = tally(committed, (entry) => entry.created[1]).slice(0, NAMED_ROWS - 2);
  const newest = committed.sort((a, b) => compare(b.created[0], a.created[0])).slice(0, NAMED_ROWS);
  return beside(
    chart,
    ranking("Newest", newest.map((entry) => [shortLink(entry), entry.created[0]])),
    ranking("Added by", authors.map(([name, count]) => [html("span.small", name), number(count)])),
  );
}

function learningSection() {
  const { sessions, total, trend, mean_learning_index: mean } = survey.sessions;
  const rated = sessions.filter((session) => "learning_index" in session).reverse();
  if (!rated.length) {
    const lack = total ? `No rating was given in ${plural(total, "session")}` : "No session yet";
    return nothing(`${lack}. Give \`session start\` and \`session end\` a \`--knowledge\` rating.`);
  }
  const dayOf = (session) => (session.ended_at ?? session.started_at ?? "").slice(0, 10);
  const taskOf = (session) => session.task ?? session.summary ?? session.session;
  const indexes = rated.map((session) => session.learning_index);
  const chart = plot({
    title: "Learning index of each session",
    xRange: [-0.5, rated.length - 0.5],
    xLabels: [...new Set([0, rated.length - 1])].map((at) => [at, dayOf(rated[at])]),
    yTicks: ticks(Math.min(0, ...indexes), Math.max(0, ...indexes), 1),
    draw(x, y) {
      const width = Math.min((x(1) - x(0)) * 0.7, 44);
      const marks = rated.map((session, at) => {
        const index = session.learning_index;
        const height = Math.max(Math.abs(y(index) - y(0)), 2);
        const box = { x: x(at) - width / 2, y: y(Math.max(index, 0)), width, height, rx: 2 };
        const label = `${dayOf(session)}: ${signed(index)}, ${taskOf(session)}`;
        return { x: x(at), y: 0, label, node: svg(`rect.${index < 0 ? "warn" : "teal"}`, box) };
      });
      const across = { x1: x(-0.5), x2: x(rated.length - 0.5), y1: y(mean), y2: y(mean) };
      return { shapes: svg("line.mean", across), marks };
    },
  });
  const row = (session) => [html("span.small", taskOf(session)), signed(session.learning_index)];
  const over = `on average over ${plural(rated.length, "session")}${trend ? `, ${trend}` : ""}`;
  return beside(
    chart,
    html("p", html("strong", signed(mean)), " ", html("span.muted", over)),
    ranking("Latest", rated.slice(-NAMED_ROWS - 2).reverse().map(row)),
  );
}
