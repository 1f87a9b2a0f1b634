// What is shown is kept in the address, as `#section?name=value`, so reload, Back and links work.

function readAddress() {
  const [, section, query] = location.hash.match(/^#?([^?]*)\??(.*)$/);
  return { ...Object.fromEntries(new URLSearchParams(query)), section };
}

/** Empty values are left out. */
function hashOf({ section, ...values }) {
  const query = new URLSearchParams(Object.entries(values).filter(([, value]) => value));
  return `#${section ?? ""}${query.size ? `?${query}` : ""}`;
}

const followers = [];

/** Call `show` with the address at the start, and whenever one of these values changes. */
function follow(names, show) {
  let shown;
  followers.push((address) => {
    const wanted = JSON.stringify(names.map((name) => address[name]));
    if (wanted !== shown) show(address);
    shown = wanted;
  });
}

function showAddress() {
  const address = readAddress();
  for (const follower of followers) follower(address);
}

/** Change some values of the address. With `replace`, Back passes over the step. */
function navigate(changes, { replace = false } = {}) {
  const hash = hashOf({ ...readAddress(), ...changes });
  history[replace || hash === location.hash ? "replaceState" : "pushState"]("seen", "", hash);
  showAddress();
}

function scrollToSection(id) {
  const section = document.getElementById(id);
  section?.scrollIntoView();
  section?.focus({ preventScroll: true });
}

/** Navigate, and scroll to the section if one is named. */
function goTo(changes) {
  navigate(changes);
  if (changes.section) scrollToSection(changes.section);
}

/** A link's attributes. A plain click keeps the rest of the address; a copy of it stands alone. */
function linkTo(changes, go = goTo) {
  const click = (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    go(changes);
  };
  return { href: hashOf(changes), click };
}

/** Where the reader has been before, the browser restores the scroll position itself. */
function arrive() {
  showAddress();
  if (history.state) return;
  scrollToSection(readAddress().section);
  history.replaceState("seen", "");
}
