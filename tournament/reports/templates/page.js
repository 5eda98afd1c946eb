// The address holds all that a reader has chosen, such as #head-to-head&entrant=ann&sort=-name.
// Every control changes the address, and `update` makes the page agree with it.

const nav = document.querySelector("nav");
const table = document.querySelector("#standings table");
const rows = [...table.tBodies[0].rows]; // In order of rank, however they are sorted.
const headers = [...table.querySelectorAll("th[data-key]")];
const loadingPairings = byId("pairings") ? Pairings.load(rows.map((row) => row.dataset), choosePair) : null;
const maps = byId("maps") ? new HoldMaps(byId("maps")) : null;

// What the page shows now. `outcome` says what the search found, and is null if there is none.
// The panel is that of `row`, or else of `outsider`: somebody who is named only in the remarks.
const shown = { sort: null, search: null, outcome: null, row: null, outsider: "" };

// ---- The address ----

function addressed() {
  const given = new URLSearchParams(location.hash.slice(1));
  const isSection = (key) => byId(key)?.matches("section") && !given.get(key);
  return {
    section: [...given.keys()].find(isSection) ?? "",
    entrant: given.get("entrant") ?? "",
    search: given.get("search") ?? "",
    sort: given.get("sort") ?? "",
    row: given.get("row") ?? "",
    column: given.get("column") ?? "",
  };
}

function hashFor({ section, ...choices }) {
  const made = Object.entries(choices).filter(([, value]) => value);
  const parts = [section, new URLSearchParams(made).toString()];
  return `#${parts.filter(Boolean).join("&")}`;
}

/** Changes the address. Only a step is a change that Back undoes. */
function go(changes, { isStep }) {
  const hash = hashFor({ ...addressed(), ...changes });
  try {
    if (isStep && hash !== location.hash) history.pushState("visited", "", hash);
    else history.replaceState("visited", "", hash);
  } catch {
    location.hash = hash; // Safari limits how often history changes, and some previews forbid it.
  }
  update();
}

// ---- Making the page agree with it ----

function update() {
  const { section, entrant, search, sort } = addressed();
  if (sort !== shown.sort) sortBy(sort);
  if (search !== shown.search) filterBy(search);

  const named = entrant ? rows.find((row) => row.dataset.name === entrant) : rows[0];
  const isFilteredOut = shown.outcome && (!named || named.hidden);
  const row = isFilteredOut ? rows.find((other) => !other.hidden) : named;
  const outsider = !named && !shown.outcome && remarksNaming(entrant).length ? entrant : "";
  showPair();
  if (row !== shown.row || outsider !== shown.outsider) choose(row, outsider);

  let notice = [];
  if (shown.outcome) notice = filterNotice();
  else if (!named && !outsider) notice = whyNotListed(entrant);
  byId("matches").replaceChildren(...notice);

  const isProjected = section === "top-ten";
  document.body.classList.toggle("projected", isProjected);
  byId("page").inert = isProjected;
}

function whyNotListed(name) {
  if (name !== table.dataset.baseline) return nobodyNamed(name);
  return [isolated(name), " is the baseline: everyone played it, and it has no rank."];
}

async function showPair() {
  const pairings = await loadingPairings;
  const { row, column } = addressed();
  pairings?.heatMap?.showPair([row, column]);
}

/** Sorts by a header's key, which has a minus before it if the highest come first. */
function sortBy(sort) {
  shown.sort = sort;
  const isDescending = sort.startsWith("-");
  const key = isDescending ? sort.slice(1) : sort;
  const header = headers.find((other) => other.dataset.key === key) ?? headers[0];
  for (const other of headers) other.removeAttribute("aria-sort");
  header.setAttribute("aria-sort", isDescending ? "descending" : "ascending");
  const ascending = (a, b) => compareCells(a.cells[header.cellIndex], b.cells[header.cellIndex]);
  const descending = (a, b) => ascending(b, a);
  table.tBodies[0].append(...[...rows].sort(isDescending ? descending : ascending));
}

function compareCells(a, b) {
  if ("value" in a.dataset) return a.dataset.value - b.dataset.value;
  return collator.compare(a.textContent, b.textContent);
}

function filterBy(search) {
  shown.search = search;
  if (byId("search").value !== search) byId("search").value = search;
  const isFiltered = plain(search) !== "";
  const found = isFiltered ? find(rows, search) : { ranked: rows, others: [] };
  shown.outcome = isFiltered ? outcomeInWords(found, rows.length) : null;

  const ranked = new Set(found.ranked);
  for (const row of rows) row.hidden = !ranked.has(row);
  table.hidden = ranked.size === 0;
  byId("standings").classList.toggle("is-filtered", isFiltered);
  byId("also-found").replaceChildren(...found.others.map((remark) => remark.cloneNode(true)));
  byId("filtered").hidden = !isFiltered; // On paper, this row heads each page.
  byId("filtered").cells[0].replaceChildren(...(isFiltered ? filterNotice() : []));
}

function filterNotice() {
  return ["Filtered by “", isolated(shown.search.trim()), `”: ${shown.outcome}.`];
}

/** Shows a row's panel, or else an outsider's, or else none. */
async function choose(row, outsider) {
  Object.assign(shown, { row, outsider });
  const tabStop = row ?? rows[0]; // The whole table is one stop.
  for (const other of rows) {
    other.ariaCurrent = other === row ? "true" : null;
    other.querySelector("a").tabIndex = other === tabStop ? 0 : -1;
  }
  byId("entrant").hidden = !row && !outsider;
  byId("how-it-plays").hidden = !row;
  if (outsider) byId("chosen").replaceChildren(...panelOfRemarks(outsider));
  if (!row) return;
  const place = rows.indexOf(row);
  const panel = byId(`entrant-${place}`);
  byId("chosen").replaceChildren(panel.content.cloneNode(true));
  byId("entrant").ariaBusy = "true";
  await Promise.all([maps?.show(panel.dataset), showPairingsOf(place)]);
  byId("entrant").ariaBusy = "false";
}

function panelOfRemarks(name) {
  const copies = remarksNaming(name).map((remark) => remark.cloneNode(true));
  for (const copy of copies) copy.querySelector("b").remove(); // The heading has the name.
  return [element("h2", {}, isolated(name)), element("ul", { className: "reasons by-kind" }, ...copies)];
}

async function showPairingsOf(place) {
  const pairings = await loadingPairings;
  pairings?.listOpponents(place);
  pairings?.heatMap?.suggest(place);
}

// ---- Scrolling ----

function isPanelBeside() {
  return byId("entrant").offsetLeft > byId("standings").offsetLeft;
}

function reveal(section) {
  if (section.id !== "top-ten") section.scrollIntoView();
  section.focus({ preventScroll: true });
}

/** Scrolls the standings alone, until the row is clear of their headings. */
function revealRow(row) {
  const box = table.parentElement;
  const { offsetTop: top, offsetHeight: height } = row;
  box.scrollTop = clamp(box.scrollTop, top + 2 * height - box.clientHeight, top - 2 * height);
}

function revealIfAbove(target) {
  if (target.getBoundingClientRect().top < nav.offsetHeight) target.scrollIntoView();
}

/** Brings the top of the panel into view, and leaves the focus where it is. */
function revealPanel() {
  if (isPanelBeside()) revealIfAbove(byId("entrant"));
  else byId("entrant").scrollIntoView();
}

/** Like `revealPanel`, but a panel that has taken the standings' place gets the focus too. */
function openPanel() {
  revealPanel();
  if (!isPanelBeside()) byId("entrant").focus({ preventScroll: true });
}

/** Tells the style sheet how tall the links are, since on a phone they take more than one line. */
function measureNav() {
  document.documentElement.style.setProperty("--nav", `${nav.offsetHeight}px`);
}

/** Shows what the address asks for, on loading and after Back or Forward. */
function arrive() {
  update();
  const { section, entrant, row } = addressed();
  if (shown.row) revealRow(shown.row);
  const browserRestoresScroll = history.state && section !== "top-ten";
  if (browserRestoresScroll) return;
  if (section) reveal(byId(section));
  else if (entrant && !byId("entrant").hidden) openPanel();
  else if (entrant) revealIfAbove(byId("standings")); // They say why there is no panel.
  else if (row && byId("head-to-head")) reveal(byId("head-to-head"));
}

// ---- The controls ----

function visit(section) {
  go({ section }, { isStep: true });
  reveal(byId(section));
}

function choosePair(row, column) {
  go({ section: "head-to-head", row, column }, { isStep: false });
}

function searchFor(text) {
  const before = addressed();
  filterBy(text);
  const entrant = rowMeantBy(text)?.dataset.name ?? before.entrant;
  go({ section: "", search: text, entrant }, { isStep: !before.search });
  table.parentElement.scrollTop = 0;
  if (!text && shown.row) revealRow(shown.row);
  // A panel that is not beside the standings comes straight after what was found.
  if (isPanelBeside()) revealPanel();
  else if (text) byId("standings").scrollIntoView();
}

/** Returns the only row that a search has left, or the one with just that name, if there is one. */
function rowMeantBy(text) {
  if (!text) return undefined;
  const left = rows.filter((row) => !row.hidden);
  if (left.length === 1) return left[0];
  return left.find((row) => plain(row.dataset.name) === plain(text));
}

function isPlainClick(event) {
  return !(event.ctrlKey || event.metaKey || event.shiftKey);
}

function onLinkClick(event) {
  if (!isPlainClick(event)) return;
  event.preventDefault();
  visit(event.currentTarget.hash.slice(1));
}

function onHeaderClick({ currentTarget: header }) {
  const order = header.getAttribute("aria-sort");
  const descends = order ? order === "ascending" : "highFirst" in header.dataset;
  go({ sort: descends ? `-${header.dataset.key}` : header.dataset.key }, { isStep: false });
  table.parentElement.scrollTop = 0;
  revealIfAbove(table);
}

function onRowClick(event) {
  const row = event.target.closest("tr");
  if (!row || !isPlainClick(event)) return;
  event.preventDefault();
  go({ section: "", entrant: row.dataset.name }, { isStep: true });
  openPanel();
}

function onKeyInStandings(event) {
  const listed = [...table.tBodies[0].rows].filter((row) => !row.hidden);
  const place = listed.indexOf(shown.row);
  const fromSearch = { ArrowDown: place, Enter: place };
  const fromRow = { ArrowDown: place + 1, ArrowUp: place - 1, Home: 0, End: listed.length - 1 };
  const destinations = event.target === byId("search") ? fromSearch : fromRow;
  if (!(event.key in destinations) || !listed.length || event.isComposing) return;
  event.preventDefault();
  const row = listed[clamp(destinations[event.key], 0, listed.length - 1)];
  go({ section: "", entrant: row.dataset.name }, { isStep: false });
  row.querySelector("a").focus({ preventScroll: true });
  revealRow(row);
  revealPanel();
}

function onKeyAnywhere(event) {
  if (event.defaultPrevented || event.ctrlKey || event.metaKey) return;
  if (event.key === "Escape" && addressed().section === "top-ten") {
    event.preventDefault();
    visit("standings");
  } else if (event.key === "Escape" && shown.search) {
    event.preventDefault();
    searchFor("");
  } else if (event.key === "/" && !event.target.matches("input, select")) {
    event.preventDefault();
    byId("search").focus();
  }
}

for (const link of document.querySelectorAll("nav a, #top-ten a")) link.addEventListener("click", onLinkClick);
for (const header of headers) header.addEventListener("click", onHeaderClick);
table.tBodies[0].addEventListener("click", onRowClick);
byId("standings").addEventListener("keydown", onKeyInStandings);
byId("search").addEventListener("input", (event) => searchFor(event.target.value));
document.addEventListener("keydown", onKeyAnywhere);
addEventListener("resize", measureNav);
addEventListener("popstate", arrive);
document.body.classList.add("scripted");
measureNav();
arrive();
