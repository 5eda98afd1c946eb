// The address holds all that a reader has chosen, such as #head-to-head&entrant=ann&sort=-name.
// Every control changes the address, and `update` makes the page agree with it.

const collator = new Intl.Collator(undefined, { numeric: true });
const table = document.querySelector("#standings table");
const rows = [...table.tBodies[0].rows];
const headers = [...table.querySelectorAll("th[data-key]")];
const pairings = byId("pairings") && loadPairings(rows.map((row) => row.dataset));
const maps = byId("maps") && holdMaps();
const shown = {};

function addressed() {
  const given = new URLSearchParams(location.hash.slice(1));
  const [section = ""] = [...given.keys()].filter((key) => byId(key)?.matches("section") && !given.get(key));
  const [entrant, search, sort] = ["entrant", "search", "sort"].map((key) => given.get(key) ?? "");
  return { section, entrant, search, sort };
}

/** Only a step is one that Back undoes. */
function go(changes, { isStep }) {
  const { section, ...choices } = { ...addressed(), ...changes };
  const chosen = new URLSearchParams(Object.entries(choices).filter(([, value]) => value));
  const hash = `#${[section, String(chosen)].filter(Boolean).join("&")}`;
  try {
    history[isStep && hash !== location.hash ? "pushState" : "replaceState"]("visited", "", hash);
  } catch {
    location.hash = hash; // Safari limits how often, and some previews forbid it.
  }
  update();
}

function update() {
  const { section, entrant, search, sort } = addressed();
  if (sort !== shown.sort) sortBy((shown.sort = sort));
  if (search !== shown.search) filterBy((shown.search = search));
  const named = entrant ? rows.find((row) => row.dataset.name === entrant) : rows[0];
  const row = shown.matches && (!named || named.hidden) ? rows.find((each) => !each.hidden) : named;
  if (row !== shown.row) choose((shown.row = row));
  const unknown = named ? [] : ["Nobody in these standings is named “", isolated(entrant), "”."];
  byId("matches").replaceChildren(...(shown.matches?.() ?? unknown));
  byId("page").inert = document.body.classList.toggle("projected", section === "top-ten");
}

function sortBy(sort) {
  const header = headers.find((each) => each.dataset.key === sort.replace(/^-/, "")) ?? headers[0];
  const [column, sign] = [header.cellIndex, sort.startsWith("-") ? -1 : 1];
  for (const other of headers) other.removeAttribute("aria-sort");
  header.setAttribute("aria-sort", sign < 0 ? "descending" : "ascending");
  const compare = (a, b) =>
    "value" in a.dataset ? a.dataset.value - b.dataset.value : collator.compare(a.textContent, b.textContent);
  table.tBodies[0].append(...[...rows].sort((a, b) => sign * compare(a.cells[column], b.cells[column])));
}

/** Without accents, apostrophes (a phone types curly ones) or letters that few keyboards have. */
function plain(text) {
  const letters = { ø: "o", ł: "l", đ: "d", ı: "i", ß: "ss", æ: "ae", œ: "oe" };
  const bare = text.toLowerCase().normalize("NFKD").replace(/[\p{M}'‘’ʻʼ]/gu, "");
  return bare.replace(/./gu, (letter) => letters[letter] ?? letter).replace(/[_\s,-]+/g, " ").trim();
}

/** Every word must be found, in names if any has them, or else in files, or else anywhere. */
function filterBy(search) {
  if (byId("search").value !== search) byId("search").value = search;
  const words = plain(search).split(" ").filter(Boolean);
  const remarks = [...document.querySelectorAll(".searched li")];
  const nameOf = (item) => item.dataset.name ?? item.querySelector("b").textContent;
  const texts = [nameOf, (item) => item.dataset.also, (item) => item.dataset.description ?? item.textContent];
  let found = new Set();
  for (const textOf of /[./]/.test(search) ? texts.slice(1) : texts) {
    const matches = (text) => words.every((word) => text.includes(word));
    if (!found.size) found = new Set([...rows, ...remarks].filter((item) => matches(plain(textOf(item)))));
  }
  for (const row of rows) row.hidden = !found.has(row);
  const ranked = rows.filter((row) => !row.hidden);
  // The warnings of those who are ranked are in their panels.
  const names = new Set(ranked.map(nameOf));
  const others = words.length ? remarks.filter((item) => found.has(item) && !names.has(nameOf(item))) : [];
  byId("also-found").replaceChildren(...others.map((item) => item.cloneNode(true)));
  table.hidden = !ranked.length;
  const counts = [
    ranked.length && `${ranked.length} of ${rows.length} in the standings`,
    others.length && `${others.length} outside ${ranked.length ? "them" : "the standings"}`,
  ];
  const outcome = counts.filter(Boolean).join(", and ") || "nothing found";
  const notice = () => ["Filtered by “", isolated(search.trim()), `”: ${outcome}.`];
  shown.matches = words.length ? notice : null;
  byId("filtered").hidden = !words.length; // On paper, it heads each page.
  byId("filtered").cells[0].replaceChildren(...notice());
}

async function choose(row) {
  for (const other of rows) {
    other.ariaCurrent = other === row ? "true" : null;
    other.querySelector("a").tabIndex = other === (row ?? rows[0]) ? 0 : -1; // The table is one stop.
  }
  byId("entrant").hidden = !row;
  if (!row) return;
  const place = rows.indexOf(row);
  const panel = byId(`entrant-${place}`);
  byId("chosen").replaceChildren(panel.content.cloneNode(true));
  byId("entrant").ariaBusy = "true";
  await Promise.all([maps?.show(panel.dataset), pairings?.then((loaded) => loaded.show(place))]);
  byId("entrant").ariaBusy = "false";
}

const isPanelBeside = () => byId("entrant").offsetLeft > byId("standings").offsetLeft;

function reveal(section) {
  if (section.id !== "top-ten") section.scrollIntoView();
  section.focus({ preventScroll: true });
}

/** Scrolls the standings alone, and clear of their headings. */
function revealRow(row) {
  const box = table.parentElement;
  const { offsetTop: top, offsetHeight: height } = row;
  box.scrollTop = clamp(box.scrollTop, top + 2 * height - box.clientHeight, top - 2 * height);
}

function visit(section) {
  go({ section }, { isStep: true });
  reveal(byId(section));
}

function arrive() {
  update();
  const { section, entrant } = addressed();
  if (shown.row) revealRow(shown.row);
  if (section === "top-ten") reveal(byId(section));
  else if (history.state) return; // It was visited, so the browser knows where it was scrolled to.
  else if (section) reveal(byId(section));
  else if (entrant && shown.row && !isPanelBeside()) reveal(byId("entrant"));
}

function search(text) {
  filterBy((shown.search = text));
  const left = rows.filter((row) => !row.hidden);
  const exact = left.find((row) => plain(row.dataset.name) === plain(text));
  const only = text && (left.length === 1 ? left[0] : exact);
  const { entrant, search: before } = addressed();
  go({ section: "", search: text, entrant: only ? only.dataset.name : entrant }, { isStep: !before });
  table.parentElement.scrollTop = 0;
  if (!text && shown.row) revealRow(shown.row);
}

const isPlainClick = (event) => !(event.ctrlKey || event.metaKey || event.shiftKey);

for (const link of document.querySelectorAll("nav a, #top-ten a")) {
  link.addEventListener("click", (event) => {
    if (!isPlainClick(event)) return;
    event.preventDefault();
    visit(link.hash.slice(1));
  });
}

for (const header of headers) {
  header.addEventListener("click", () => {
    const was = header.getAttribute("aria-sort");
    const descending = was ? was === "ascending" : "highFirst" in header.dataset;
    go({ sort: (descending ? "-" : "") + header.dataset.key }, { isStep: false });
    table.parentElement.scrollTop = 0;
    if (table.getBoundingClientRect().top < 0) table.scrollIntoView();
  });
}

table.tBodies[0].addEventListener("click", (event) => {
  const row = event.target.closest("tr");
  if (!row || !isPlainClick(event)) return;
  event.preventDefault();
  go({ section: "", entrant: row.dataset.name }, { isStep: true });
  if (!isPanelBeside()) reveal(byId("entrant"));
  else if (byId("entrant").getBoundingClientRect().top < 0) byId("entrant").scrollIntoView();
});

byId("standings").addEventListener("keydown", (event) => {
  const isSearching = event.target === byId("search");
  const listed = [...table.tBodies[0].rows].filter((row) => !row.hidden);
  const at = listed.indexOf(shown.row);
  const moves = isSearching
    ? { ArrowDown: at, Enter: at }
    : { ArrowDown: at + 1, ArrowUp: at - 1, Home: 0, End: listed.length };
  if (!(event.key in moves) || !listed.length || event.isComposing) return;
  event.preventDefault();
  const row = listed[clamp(moves[event.key], 0, listed.length - 1)];
  go({ section: "", entrant: row.dataset.name }, { isStep: false });
  row.querySelector("a").focus();
  revealRow(row);
});

byId("search").addEventListener("input", (event) => search(event.target.value));

document.addEventListener("keydown", (event) => {
  if (event.defaultPrevented || event.ctrlKey || event.metaKey) return;
  if (event.key === "Escape" && addressed().section === "top-ten") visit("standings");
  else if (event.key === "Escape" && shown.search) search("");
  else if (event.key === "/" && !event.target.matches("input, select")) byId("search").focus();
  else return;
  event.preventDefault();
});

// Paper cannot be clicked on.
addEventListener("beforeprint", () => document.querySelectorAll("details").forEach((each) => (each.open = true)));
addEventListener("popstate", arrive);
document.body.classList.add("scripted");
arrive();
