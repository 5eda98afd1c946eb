// Draws a strategy's map, optimal play's, and their difference. maps.py says what the numbers are.
// A row is a score, counted up from the bottom, and a column is an opponent's score.

class HoldMaps {
  constructor(box) {
    this.box = box;
    this.goal = Number(box.dataset.goal);
    this.step = Number(box.dataset.step);
    this.highestTotal = Number(box.dataset.top);
    this.largestDifference = Number(box.dataset.reach);
    this.size = Number(box.dataset.size);
    this.unpackingOptimal = unpack(box.dataset.optimal);
    this.readout = byId("map-readout");
    this.invitation = this.readout.textContent;
    this.spots = box.querySelectorAll(".spot");
    this.row = 0;
    this.column = 0;

    const figures = box.querySelector(".figures");
    figures.addEventListener("pointermove", (event) => this.point(event));
    figures.addEventListener("pointerdown", (event) => this.point(event));
    onArrowKeys(figures, (down, right) => this.read(this.row - down, this.column + right), () => this.clear());
  }

  /** Shows the map in an element's `dataset`, or hides all three if it has none. */
  async show(play) {
    this.wanted = play;
    if (!play.map) {
      this.box.hidden = true;
      return;
    }
    const [own, optimal] = await Promise.all([unpack(play.map), this.unpackingOptimal]);
    if (this.wanted !== play) return; // Somebody else has been chosen meanwhile.
    this.own = own;
    this.optimal = optimal;
    this.isMixed = "mixed" in play;
    this.box.hidden = false;
    byId("mixed").hidden = !this.isMixed;
    this.draw();
    this.clear();
  }

  /** Returns the turn totals at which the two first hold, and whether the strategy is ever there. */
  at(row, column) {
    const cell = row * this.size + column;
    return {
      score: row * this.step,
      opponentScore: column * this.step,
      own: this.own[cell],
      optimal: this.optimal[cell],
      isReached: this.own[cell] >= 0,
    };
  }

  draw() {
    const whereReached = (colourAt) => (cell) => (cell.isReached ? colourAt(cell) : NEVER_THERE);
    const difference = ({ own, optimal }) => diverging((own - optimal) / this.largestDifference);
    this.paint("own-map", whereReached(({ score, own }) => this.colourOf(score, own)));
    this.paint("optimal-map", ({ score, optimal }) => this.colourOf(score, optimal));
    this.paint("difference-map", whereReached(difference));
  }

  colourOf(score, turnTotal) {
    return score + turnTotal >= this.goal ? FOR_THE_GOAL : viridis(turnTotal / this.highestTotal);
  }

  paint(id, colourAt) {
    const { size } = this;
    const image = new ImageData(size, size);
    for (let row = 0; row < size; row++) {
      for (let column = 0; column < size; column++) {
        const [red, green, blue, opacity] = colourAt(this.at(row, column));
        const pixel = (size - 1 - row) * size + column; // An image's rows run down.
        image.data.set([red, green, blue, 255 * opacity], 4 * pixel);
      }
    }
    const canvas = byId(id);
    canvas.width = size;
    canvas.height = size;
    canvas.getContext("2d").putImageData(image, 0, 0);
  }

  point({ target, clientX, clientY }) {
    if (!target.matches("canvas")) return;
    const { left, bottom, width, height } = target.getBoundingClientRect();
    const row = Math.floor((this.size * (bottom - clientY)) / height);
    const column = Math.floor((this.size * (clientX - left)) / width);
    this.read(row, column);
  }

  /** Marks one cell on all three maps, and says what they have there. */
  read(row, column) {
    this.row = clamp(row, 0, this.size - 1);
    this.column = clamp(column, 0, this.size - 1);
    this.readout.textContent = this.describe(this.at(this.row, this.column));
    for (const spot of this.spots) {
      spot.hidden = false;
      spot.style.left = `${(100 * (this.column + 0.5)) / this.size}%`;
      spot.style.bottom = `${(100 * (this.row + 0.5)) / this.size}%`;
    }
  }

  describe({ score, opponentScore, own, optimal, isReached }) {
    const optimalPlay = this.playInWords(score, optimal, false);
    if (!isReached) {
      return `It never has ${score} when the opponent has ${opponentScore}. Optimal play ${optimalPlay} there.`;
    }
    const ownPlay = this.playInWords(score, own, this.isMixed);
    return `With ${score} to the opponent's ${opponentScore}, it ${ownPlay}. Optimal play ${optimalPlay}.`;
  }

  playInWords(score, turnTotal, isMixed) {
    if (score + turnTotal >= this.goal) {
      return isMixed ? "rolls more often than not at every turn total" : "rolls for the goal";
    }
    return isMixed ? `first holds at least half the time at ${turnTotal}` : `first holds at ${turnTotal}`;
  }

  clear() {
    this.readout.textContent = this.invitation;
    for (const spot of this.spots) spot.hidden = true;
  }
}
