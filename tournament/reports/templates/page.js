"use strict";
// Users' text reaches the page only through the escaping template, or as textContent.

const byId = (id) => document.getElementById(id);
const body = document.querySelector("#standings tbody");
const rows = [...body.rows];

function setUpSorting() {
  const headers = [...document.querySelectorAll("#standings th")];
  const collator = new Intl.Collator(undefined, { numeric: true });
  const compare = (a, b) =>
    "value" in a.dataset ? a.dataset.value - b.dataset.value : collator.compare(a.textContent, b.textContent);
  for (const [column, header] of headers.entries()) {
    const button = header.querySelector("button");
    if (!button) continue;
    header.addEventListener("click", () => {
      const was = header.getAttribute("aria-sort");
      const descending = was ? was === "ascending" : "highFirst" in button.dataset;
      for (const other of headers) other.removeAttribute("aria-sort");
      header.setAttribute("aria-sort", descending ? "descending" : "ascending");
      const sign = descending ? -1 : 1;
      body.append(...[...rows].sort((a, b) => sign * compare(a.cells[column], b.cells[column])));
    });
  }
}

function setUpSearch() {
  const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase().replaceAll("_", "-");
  const names = rows.map((row) => plain(row.cells[1].textContent));
  const descriptions = rows.map((row) => plain(row.dataset.description));
  const box = body.closest(".scrolls");
  const unfiltered = box.scrollHeight > box.clientHeight + 1 ? `Scroll for all ${rows.length}` : "";
  byId("search").addEventListener("input", (event) => {
    const wanted = plain(event.target.value.trim());
    const texts = names.some((name) => name.includes(wanted)) ? names : descriptions;
    for (const [number, row] of rows.entries()) row.hidden = !texts[number].includes(wanted);
    const shown = rows.filter((row) => !row.hidden).length;
    byId("matches").textContent = wanted ? `${shown} of ${rows.length}` : unfiltered;
  });
  byId("matches").textContent = unfiltered;
}

function choose(row) {
  const details = byId(`strategy-${row.dataset.number}`);
  for (const other of rows) other.removeAttribute("aria-current");
  row.setAttribute("aria-current", "true");
  byId("chosen").replaceChildren(details.content.cloneNode(true));
  byId("maps").hidden = !details.dataset.map;
  if (details.dataset.map) byId("own-map").src = details.dataset.map;
}

function setUpChoosing() {
  body.addEventListener("click", (event) => {
    const row = event.target.closest("tr");
    if (!row) return;
    choose(row);
    const isBelow = byId("strategy").offsetTop > byId("standings").offsetTop + 50;
    if (isBelow) byId("strategy").scrollIntoView();
  });
  choose(rows[0]);
}

function setUpHeatMap() {
  const cells = JSON.parse(byId("cells").textContent);
  const map = byId("heat-map");
  const tooltip = byId("tooltip");
  const within = (index, list) => Math.max(0, Math.min(list.length - 1, Math.floor(index)));
  let row = 0;
  let column = 0;

  function describe() {
    const [rate, first, second, margin] = ["win_rate", "first", "second", "margin"].map((key) => cells[key][row][column]);
    if (rate < 0) return `${cells.rows[row]} does not play itself`;
    return [
      `${cells.rows[row]} against ${cells.columns[column]}`,
      `Wins ${rate.toFixed(2)}% ${margin ? `± ${margin.toFixed(2)}` : "(exact)"}`,
      `Moving first ${first.toFixed(2)}%, second ${second.toFixed(2)}%`,
    ].join("\n");
  }

  function show(toRow, toColumn) {
    [row, column] = [within(toRow, cells.rows), within(toColumn, cells.columns)];
    tooltip.textContent = describe();
    tooltip.hidden = false;
    const box = map.getBoundingClientRect();
    const x = box.left + (box.width * (column + 1)) / cells.columns.length;
    const y = box.top + (box.height * (row + 1)) / cells.rows.length;
    tooltip.style.left = "0";
    const { clientWidth, clientHeight } = document.documentElement;
    tooltip.style.left = `${Math.max(4, Math.min(x + 6, clientWidth - tooltip.offsetWidth - 4))}px`;
    tooltip.style.top = `${Math.max(4, Math.min(y + 6, clientHeight - tooltip.offsetHeight - 4))}px`;
  }

  function point(event) {
    const box = map.getBoundingClientRect();
    show(
      ((event.clientY - box.top) / box.height) * cells.rows.length,
      ((event.clientX - box.left) / box.width) * cells.columns.length,
    );
  }

  const steps = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
  map.addEventListener("keydown", (event) => {
    if (!(event.key in steps)) return;
    event.preventDefault();
    show(row + steps[event.key][0], column + steps[event.key][1]);
  });
  for (const type of ["pointermove", "pointerdown"]) map.addEventListener(type, point);
  for (const type of ["mouseleave", "blur"]) map.addEventListener(type, () => (tooltip.hidden = true));
}

setUpSorting();
setUpSearch();
setUpChoosing();
setUpHeatMap();
