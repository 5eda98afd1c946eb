// Who beat whom: the chosen entrant's opponents, and the heat map. heat_map.py packs the figures.
// An entrant goes by its place in the standings, and a rate is in hundredths of a point.

const EVEN = 5000;

const inPoints = (hundredths) => (hundredths / 100).toFixed(2);

class Pairings {
  /** Each of the `entrants` has a name and a rank. */
  static async load(entrants) {
    const { baseline, figures } = byId("pairings").dataset;
    return new Pairings(entrants, baseline, await unpack(figures));
  }

  constructor(entrants, baseline, numbers) {
    this.entrants = entrants;
    this.opponents = baseline ? [{ name: baseline, rank: "" }] : entrants;
    this.numbers = numbers;
    this.heatMap = baseline ? null : new HeatMap(this);
  }

  /** Returns how one entrant did against an opponent, or null if the two did not meet. */
  between(row, column) {
    const perFigure = this.entrants.length * this.opponents.length;
    const figure = (index) => this.numbers[index * perFigure + row * this.opponents.length + column];
    if (figure(0) < 0) return null;
    return { rate: figure(0), first: figure(1), second: figure(2), margin: figure(3) };
  }

  show(row) {
    this.listOpponents(row);
    this.heatMap?.showRow(row);
  }

  listOpponents(row) {
    const met = this.opponents
      .map((opponent, column) => ({ opponent, pairing: this.between(row, column) }))
      .filter(({ pairing }) => pairing);
    const hasMargins = met.some(({ pairing }) => pairing.margin);
    const lines = met.map(({ opponent, pairing }) => opponentLine(opponent, pairing, hasMargins));
    byId("opponents").tBodies[0].replaceChildren(...lines);
  }
}

function opponentLine(opponent, { rate, first, second, margin }, leavesRoomForMargin) {
  const bothSeats = element("td", { className: rate > EVEN ? "won" : "" }, `${inPoints(rate)}%`);
  if (leavesRoomForMargin) {
    bothSeats.append(" ", element("small", {}, margin ? `±${inPoints(margin)}` : ""));
  }
  return element(
    "tr",
    {},
    element("td", {}, opponent.rank),
    element("td", { className: "words" }, opponent.name),
    bothSeats,
    element("td", {}, `${inPoints(first)}%`),
    element("td", {}, `${inPoints(second)}%`),
  );
}

/** The map has only the top entrants, but its two lists of names have everyone. */
class HeatMap {
  constructor(pairings) {
    this.pairings = pairings;
    this.table = byId("heat-map");
    this.box = this.table.parentElement;
    this.size = Number(this.table.dataset.size);
    this.rowList = byId("row");
    this.columnList = byId("column");
    this.marked = [];
    this.fillTable();
    this.fillLists();

    for (const list of [this.rowList, this.columnList]) {
      list.addEventListener("change", () => this.goTo(this.row, this.column));
    }
    this.table.addEventListener("click", (event) => this.point(event.target));
    this.table.addEventListener("pointermove", (event) => {
      if (event.pointerType !== "touch") this.point(event.target); // A finger that moves is scrolling.
    });
    onArrowKeys(this.box, (down, right) => this.move(down, right), () => this.unmark());
  }

  get row() {
    return Number(this.rowList.value);
  }

  get column() {
    return Number(this.columnList.value);
  }

  fillTable() {
    const shown = this.pairings.entrants.slice(0, this.size);
    const label = ({ name }, scope) => element("th", { scope, title: name }, element("div", {}, name));
    const columnLabels = shown.map((entrant) => label(entrant, "col"));
    this.table.createTHead().append(element("tr", {}, element("td"), ...columnLabels));
    const body = this.table.createTBody();
    for (const [row, entrant] of shown.entries()) {
      const cells = shown.map((_, column) => this.cell(row, column));
      body.append(element("tr", {}, label(entrant, "row"), ...cells));
    }
  }

  cell(row, column) {
    const pairing = this.pairings.between(row, column);
    if (!pairing) return element("td", { className: "itself" });
    const colour = diverging((EVEN - pairing.rate) / (100 * this.table.dataset.reach));
    return element("td", { style: `background-color:${css(colour)}` }, (pairing.rate / 100).toFixed(1));
  }

  fillLists() {
    const choices = this.pairings.entrants.map(({ name }, place) => ({ name, place }));
    choices.sort((a, b) => collator.compare(a.name, b.name));
    for (const list of [this.rowList, this.columnList]) {
      list.append(...choices.map(({ name, place }) => new Option(name, place)));
    }
  }

  /** Chooses an entrant's pairing with the best of the others. */
  showRow(row) {
    this.goTo(row, row === 0 ? 1 : 0);
  }

  point(target) {
    const cell = target.closest("tbody td");
    if (cell && !cell.matches(".in-row.in-column")) {
      this.choose(cell.parentElement.sectionRowIndex, cell.cellIndex - 1);
    }
  }

  move(down, right) {
    const last = this.size - 1;
    this.goTo(clamp(this.row + down, 0, last), clamp(this.column + right, 0, last));
  }

  goTo(row, column) {
    this.choose(row, column);
    const cell = this.table.querySelector(".in-row.in-column");
    if (cell) this.bringIntoView(cell);
  }

  choose(row, column) {
    this.rowList.value = row;
    this.columnList.value = column;
    byId("pairing").replaceChildren(...this.describe(row, column));
    this.mark(row, column);
  }

  describe(row, column) {
    const { entrants } = this.pairings;
    const name = isolated(entrants[row].name);
    const pairing = this.pairings.between(row, column);
    if (!pairing) return [name, " does not play itself."];
    const precision = pairing.margin ? `± ${inPoints(pairing.margin)}` : "(exact)";
    return [
      name,
      ` wins ${inPoints(pairing.rate)}% ${precision} against `,
      isolated(entrants[column].name),
      `: ${inPoints(pairing.first)}% moving first, and ${inPoints(pairing.second)}% moving second.`,
    ];
  }

  mark(row, column) {
    this.unmark();
    // The table's first row and first column hold the names.
    const inRow = row < this.size ? [...this.table.rows[row + 1].cells] : [];
    const inColumn = column < this.size ? [...this.table.rows].map((line) => line.cells[column + 1]) : [];
    for (const cell of inRow) cell.classList.add("in-row");
    for (const cell of inColumn) cell.classList.add("in-column");
    this.marked = [...inRow, ...inColumn];
  }

  unmark() {
    for (const cell of this.marked) cell.classList.remove("in-row", "in-column");
  }

  /** Scrolls the map alone, until the cell is clear of the names that stay at its edges. */
  bringIntoView(cell) {
    const { box } = this;
    const { offsetTop: top, offsetLeft: left, offsetWidth: side } = cell;
    const corner = this.table.rows[0].cells[0];
    box.scrollTop = clamp(box.scrollTop, top + 2 * side - box.clientHeight, top - side - corner.offsetHeight);
    box.scrollLeft = clamp(box.scrollLeft, left + 2 * side - box.clientWidth, left - side - corner.offsetWidth);
  }
}
