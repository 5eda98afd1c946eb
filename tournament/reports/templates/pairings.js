// Who beat whom: the chosen entrant's opponents, and the heat map. heat_map.py packs the figures.
// An entrant goes by its place in the standings, and a rate is in hundredths of a point.

const EVEN = 5000;

const inPoints = (hundredths) => (hundredths / 100).toFixed(2);

class Pairings {
  /** Each of the `entrants` has a name and a rank. `onChoice` is given two names, or two empty ones. */
  static async load(entrants, onChoice) {
    const { baseline, figures } = byId("pairings").dataset;
    return new Pairings(entrants, baseline, await unpack(figures), onChoice);
  }

  constructor(entrants, baseline, numbers, onChoice) {
    this.entrants = entrants;
    this.opponents = baseline ? [{ name: baseline, rank: "" }] : entrants;
    this.numbers = numbers;
    this.heatMap = baseline ? null : new HeatMap(this, onChoice);
  }

  /** Returns how one entrant did against an opponent, or null if the two did not meet. */
  between(row, column) {
    const perFigure = this.entrants.length * this.opponents.length;
    const figure = (index) => this.numbers[index * perFigure + row * this.opponents.length + column];
    if (figure(0) < 0) return null;
    return { rate: figure(0), first: figure(1), second: figure(2), margin: figure(3) };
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

function nobodyNamed(name) {
  return ["Nobody in these standings is named “", isolated(name), "”."];
}

/** Returns the row and the column of a cell of the heat map, or null for anything else. */
function placeOfCell(target) {
  const cell = target.closest("tbody td");
  return cell && [cell.parentElement.sectionRowIndex, cell.cellIndex - 1];
}

/**
 * The map has only the top entrants, but its two lists of names have everyone. It follows the
 * pointer until a pair is chosen. That goes by way of the address, and comes back to `showPair`.
 */
class HeatMap {
  constructor(pairings, onChoice) {
    this.pairings = pairings;
    this.onChoice = onChoice;
    this.hasChoice = false;
    this.table = byId("heat-map");
    this.box = this.table.parentElement;
    this.size = Number(this.table.dataset.size);
    this.steps = this.table.dataset.steps.split(" ").map((points) => Math.round(100 * points));
    this.rowList = byId("row");
    this.columnList = byId("column");
    this.marked = [];
    this.fillTable();
    this.fillLists();
    this.paintScale();

    for (const list of [this.rowList, this.columnList]) {
      list.addEventListener("change", () => this.choose(this.row, this.column));
    }
    this.table.addEventListener("click", (event) => {
      const place = placeOfCell(event.target);
      if (place) this.choose(...place);
    });
    this.table.addEventListener("pointermove", (event) => {
      if (event.pointerType !== "touch") this.point(event); // A finger that moves is scrolling.
    });
    this.table.addEventListener("pointerleave", () => (byId("pointed").hidden = true));
    onArrowKeys(this.box, (down, right) => this.move(down, right), () => this.release());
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
    const style = `background-color:${this.colourOf(pairing.rate)}`;
    return element("td", { style }, (pairing.rate / 100).toFixed(1));
  }

  colourOf(rate) {
    const stepsPassed = this.steps.filter((step) => Math.abs(rate - EVEN) >= step).length;
    const depth = (stepsPassed + 1) / (this.steps.length + 1);
    return css(diverging(Math.sign(EVEN - rate) * depth));
  }

  paintScale() {
    const distances = [1, ...this.steps];
    const rates = distances.flatMap((distance) => [EVEN - distance, EVEN + distance]).sort((a, b) => a - b);
    const bands = rates.map((rate) => element("b", { style: `background-color:${this.colourOf(rate)}` }));
    byId("wins").querySelector("i").append(...bands);
  }

  fillLists() {
    const choices = this.pairings.entrants.map(({ name }, place) => ({ name, place }));
    choices.sort((a, b) => collator.compare(a.name, b.name));
    for (const list of [this.rowList, this.columnList]) {
      list.append(...choices.map(({ name, place }) => new Option(name, place)));
    }
  }

  /** Shows an entrant's pairing with the best of the others, unless a pair has been chosen. */
  suggest(row) {
    if (!this.hasChoice) this.goTo(row, row === 0 ? 1 : 0);
  }

  /** Shows the pair that the address names, if it names one. */
  showPair(names) {
    const places = names.map((name) => this.pairings.entrants.findIndex((entrant) => entrant.name === name));
    this.hasChoice = names.every(Boolean);
    if (!this.hasChoice) return;
    if (places.includes(-1)) {
      this.unmark();
      byId("pairing").replaceChildren(...nobodyNamed(names[places.indexOf(-1)]));
    } else {
      this.goTo(...places);
    }
  }

  choose(row, column) {
    const { entrants } = this.pairings;
    this.onChoice(entrants[row].name, entrants[column].name);
  }

  release() {
    this.onChoice("", "");
    this.unmark();
  }

  point({ target, clientX, clientY }) {
    const place = placeOfCell(target);
    const tip = byId("pointed");
    tip.hidden = !place || !this.hasChoice;
    if (!place) return;
    if (this.hasChoice) {
      tip.replaceChildren(...this.describe(...place));
      tip.style.left = `${clamp(clientX - tip.offsetWidth / 2, 0, document.documentElement.clientWidth - tip.offsetWidth)}px`;
      tip.style.top = `${clientY}px`;
    } else if (!target.matches(".in-row.in-column")) {
      this.read(...place);
    }
  }

  move(down, right) {
    const last = this.size - 1;
    this.choose(clamp(this.row + down, 0, last), clamp(this.column + right, 0, last));
  }

  goTo(row, column) {
    this.read(row, column);
    const cell = this.table.querySelector(".in-row.in-column");
    if (cell) this.bringIntoView(cell);
  }

  read(row, column) {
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
