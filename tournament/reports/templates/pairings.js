// Who beat whom: the heat map, and the chosen entrant's opponents. Entrants go by their places.

function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

const points = (hundredths) => (hundredths / 100).toFixed(2);

async function loadPairings(entrants) {
  const { baseline, figures } = byId("pairings").dataset;
  const opponents = baseline ? [{ name: baseline, rank: "" }] : entrants;
  const numbers = await unpack(figures);

  /** In hundredths of a point. Null if the two did not meet. */
  function between(row, column) {
    const [rate, first, second, margin] = [0, 1, 2, 3].map(
      (figure) => numbers[(figure * entrants.length + row) * opponents.length + column],
    );
    return rate < 0 ? null : { rate, first, second, margin };
  }

  function listOpponents(row) {
    const hasMargins = opponents.some((_, column) => between(row, column)?.margin);
    const lines = opponents.flatMap(({ name, rank }, column) => {
      const met = between(row, column);
      if (!met) return [];
      const margin = hasMargins ? [" ", element("small", {}, met.margin ? `±${points(met.margin)}` : "")] : [];
      return element(
        "tr",
        {},
        element("td", {}, rank),
        element("td", { className: "words" }, name),
        element("td", { className: met.rate > 5000 ? "won" : "" }, `${points(met.rate)}%`, ...margin),
        ...[met.first, met.second].map((rate) => element("td", {}, `${points(rate)}%`)),
      );
    });
    byId("opponents").tBodies[0].replaceChildren(...lines);
  }

  const mark = baseline ? () => {} : heatMap(entrants, between);
  return {
    show(row) {
      listOpponents(row);
      mark(row);
    },
  };
}

/** Returns a function that marks an entrant's row. */
function heatMap(entrants, between) {
  const table = byId("heat-map");
  const box = table.parentElement;
  const shown = entrants.slice(0, Number(table.dataset.size));
  const lists = [byId("row"), byId("column")];
  let marked = [];

  const label = ({ name }, scope) => element("th", { scope, title: name }, element("div", {}, name));
  function cell(row, column) {
    const met = between(row, column);
    if (!met) return element("td", { className: "itself" });
    const colour = diverging((5000 - met.rate) / (100 * table.dataset.reach));
    return element("td", { style: `background-color:${css(colour)}` }, (met.rate / 100).toFixed(1));
  }
  table.createTHead().append(element("tr", {}, element("td"), ...shown.map((each) => label(each, "col"))));
  table.createTBody().append(
    ...shown.map((each, row) => element("tr", {}, label(each, "row"), ...shown.map((_, column) => cell(row, column)))),
  );
  const byName = [...entrants.keys()].sort((a, b) => collator.compare(entrants[a].name, entrants[b].name));
  for (const list of lists) list.append(...byName.map((place) => new Option(entrants[place].name, place)));

  function unmark() {
    for (const each of marked) each.classList.remove("in-row", "in-column");
  }

  /** Returns its cell, if the map has one. */
  function choose(row, column) {
    [lists[0].value, lists[1].value] = [row, column];
    const [met, { name }] = [between(row, column), entrants[row]];
    const told = met
      ? [
          ` wins ${points(met.rate)}% ${met.margin ? `± ${points(met.margin)}` : "(exact)"} against `,
          isolated(entrants[column].name),
          `: ${points(met.first)}% moving first, and ${points(met.second)}% moving second.`,
        ]
      : [" does not play itself."];
    byId("pairing").replaceChildren(isolated(name), ...told);
    unmark();
    const inRow = [...(table.rows[row + 1]?.cells ?? [])];
    const inColumn = [...table.rows].flatMap((each) => each.cells[column + 1] ?? []);
    for (const each of inRow) each.classList.add("in-row");
    for (const each of inColumn) each.classList.add("in-column");
    marked = [...inRow, ...inColumn];
    return inRow[column + 1];
  }

  /** Scrolls the map alone, and clear of the names that stay at its edges. */
  function bringIntoView(crossing) {
    if (!crossing) return;
    const { offsetTop: top, offsetLeft: left, offsetWidth: size } = crossing;
    const corner = table.rows[0].cells[0];
    box.scrollTop = clamp(box.scrollTop, top + 2 * size - box.clientHeight, top - size - corner.offsetHeight);
    box.scrollLeft = clamp(box.scrollLeft, left + 2 * size - box.clientWidth, left - size - corner.offsetWidth);
  }

  const chosen = () => lists.map((list) => Number(list.value));
  for (const list of lists) list.addEventListener("change", () => bringIntoView(choose(...chosen())));
  function point({ target, type, pointerType }) {
    if (type !== "click" && pointerType === "touch") return; // A finger that moves is scrolling.
    const over = target.closest("tbody td");
    if (over && !over.matches(".in-row.in-column")) choose(over.parentElement.sectionRowIndex, over.cellIndex - 1);
  }
  for (const type of ["pointermove", "click"]) table.addEventListener(type, point);
  box.addEventListener("keydown", (event) => {
    if (event.key === "Escape") unmark();
    else if (event.key in ARROWS) {
      const moves = ARROWS[event.key].map((move) => move * (event.shiftKey ? 10 : 1));
      bringIntoView(choose(...chosen().map((place, n) => clamp(place + moves[n], 0, shown.length - 1))));
    } else return;
    event.preventDefault();
  });
  return (row) => bringIntoView(choose(row, row ? 0 : 1));
}
