// Plays a game that reports/replay.py has described, on the board in replay.html.
// It draws only the frames so far, so nothing on the page tells how long the game will be.

const SPEEDS = [0.5, 1, 2, 4, 8];
const ROLL_MILLISECONDS = 650;
const PAUSE_AT_END_OF_TURN = 1.7; // These two are times as long as a roll.
const PAUSE_AT_MISTAKE = 4;
const SHORTEST_CHART = 40; // In frames.
const MISTAKES_MARKED = 100;
const PRINTED_LINES_SHOWN = 200;
const ICONS = { Play: "M7 4v16l13-8z", Pause: "M6 5h4v14H6zM14 5h4v14h-4z" };
// The places of each face's pips, in a grid of three by three.
const PIPS = { 1: [4], 2: [2, 6], 3: [2, 4, 6], 4: [0, 2, 6, 8], 5: [0, 2, 4, 6, 8], 6: [0, 2, 3, 5, 6, 8] };
const POINTS_ARE = {
  start: "at stake", scores: "at stake", holds: "banked", passes: "banked",
  "loses-turn": "lost", "loses-all": "lost", ceiling: "lost",
};

const prefersStill = matchMedia("(prefers-reduced-motion: reduce)");

function frameOf([action, seat, scores, chance, faces, points, cost = 0, printed = []]) {
  return { action, seat, scores, chance, faces, points, cost, printed };
}

function atStake(frame, seat) {
  return frame.action === "scores" && frame.seat === seat ? frame.points : 0;
}

/** Writes a seat's chance so that the two add up, and so that only a certainty reads as one. */
function chanceText(firstPlayers, seat) {
  const chance = seat === 0 ? firstPlayers : 1 - firstPlayers;
  const rounded = Math.round(100 * firstPlayers);
  const percent = seat === 0 ? rounded : 100 - rounded;
  if (percent === 100 && chance < 1) return ">99%";
  if (percent === 0 && chance > 0) return "<1%";
  return `${percent}%`;
}

/** Calls a button's action. After a tap or a click it lets go of the focus, so that Space still plays. */
function onPress(id, action) {
  byId(id).addEventListener("click", (event) => {
    if (event.detail > 0) event.currentTarget.blur();
    action();
  });
}

/** `actions()` gives what each key does now. A button that has the focus keeps its own keys. */
function onKeys(actions) {
  document.addEventListener("keydown", (event) => {
    const pressesButton = event.target.matches("button") && [" ", "Enter"].includes(event.key);
    const action = actions()[event.key];
    if (!action || pressesButton || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action();
  });
}

class Replay {
  /** `onShow` is called whenever a frame has been drawn. */
  constructor(table, onShow = () => {}) {
    this.table = table;
    this.onShow = onShow;
    this.speed = 1;
    this.timer = null;
    this.keys = {
      " ": () => this.toggle(),
      ArrowRight: () => this.stopAt(this.index + 1),
      ArrowLeft: () => this.stopAt(this.index - 1),
      Home: () => this.stopAt(0),
      End: () => this.stopAt(Infinity),
      "+": () => this.changeSpeed(1),
      "=": () => this.changeSpeed(1),
      "-": () => this.changeSpeed(-1),
    };
    const buttons = { play: " ", step: "ArrowRight", back: "ArrowLeft", restart: "Home", finish: "End" };
    for (const [id, key] of Object.entries(buttons)) onPress(id, this.keys[key]);
    onPress("speed", () => this.changeSpeed(this.speed === SPEEDS.at(-1) ? -Infinity : 1));
    this.changeSpeed(0);
  }

  /** `laneOf` gives each seat its lane and colour, which a player keeps whoever moves first. */
  load(game, names, laneOf = names.map((_, seat) => seat)) {
    this.game = game;
    this.names = names;
    this.laneOf = laneOf;
    this.frames = game.frames.map(frameOf);
    this.lanes = names.map((name, seat) => this.newLane(name, seat));
    const inOrder = laneOf.map((_, lane) => this.lanes[laneOf.indexOf(lane)].whole);
    byId("lanes").replaceChildren(...inOrder);
    byId("lanes").classList.toggle("crowded", names.length > 2);
    this.stopAt(0);
  }

  get isOver() {
    return this.index === this.frames.length - 1;
  }

  playUnlessStill() {
    if (!prefersStill.matches) this.play();
  }

  toggle() {
    if (this.timer !== null) return this.pause();
    if (this.isOver) this.show(0);
    this.play();
  }

  play() {
    const frame = this.frames[this.index];
    let wait = ROLL_MILLISECONDS / this.speed;
    if (frame.cost) wait *= PAUSE_AT_MISTAKE;
    else if (frame.action !== "scores") wait *= PAUSE_AT_END_OF_TURN;
    this.timer = setTimeout(() => {
      this.show(this.index + 1);
      if (this.isOver) this.pause();
      else this.play();
    }, wait);
    this.labelPlayButton("Pause");
  }

  pause() {
    clearTimeout(this.timer);
    this.timer = null;
    this.labelPlayButton("Play");
  }

  labelPlayButton(label) {
    byId("play").setAttribute("aria-label", label);
    byId("play").title = `${label} (Space)`;
    byId("play").querySelector("path").setAttribute("d", ICONS[label]);
    // A screen reader could not keep up with a game that is playing.
    byId("words").setAttribute("aria-live", label === "Play" ? "polite" : "off");
  }

  stopAt(index) {
    this.pause();
    this.show(clamp(index, 0, this.frames.length - 1));
  }

  changeSpeed(steps) {
    this.speed = SPEEDS[clamp(SPEEDS.indexOf(this.speed) + steps, 0, SPEEDS.length - 1)];
    byId("speed").textContent = `${this.speed}×`;
    byId("speed").setAttribute("aria-label", `Speed: ${this.speed} times`);
    byId("board").style.setProperty("--beat", `${300 / this.speed}ms`);
  }

  show(index) {
    this.index = index;
    const frame = this.frames[index];
    const soFar = this.frames.slice(0, index + 1);
    this.lanes.forEach((lane, seat) => this.drawLane(lane, seat, frame));
    this.drawAction(frame);
    this.drawChart(soFar);
    if (byId("printed")) this.drawPrinted(soFar);
    this.onShow();
  }

  colourOf(seat) {
    return `player-${this.laneOf[seat]}`;
  }

  newLane(name, seat) {
    const lane = {};
    for (const part of ["wins", "chance", "score", "extra", "banked", "risked"]) {
      lane[part] = element("span", { className: part });
    }
    const named = element("bdi", { className: "name", title: name }, name);
    const flag = element("span", { className: "goal" }, String(this.table.goal));
    const track = element("div", { className: "track" }, lane.risked, lane.banked);
    const race = element("div", { className: "race", ariaHidden: "true" }, track, flag);
    const who = element("div", { className: "who" }, named, lane.wins, lane.chance);
    const total = element("div", { className: "total" }, lane.score, lane.extra);
    lane.whole = element("li", { className: this.colourOf(seat) }, who, race, total);
    return lane;
  }

  drawLane(lane, seat, frame) {
    const [score, stake] = [frame.scores[seat], atStake(frame, seat)];
    const width = (points) => `${100 * Math.min(1, points / this.table.goal)}%`;
    lane.score.textContent = score;
    lane.extra.textContent = stake ? `+${stake}` : "";
    lane.banked.style.width = width(score);
    lane.risked.style.width = width(score + stake);
    lane.chance.textContent = frame.chance === null || this.isOver ? "" : chanceText(frame.chance, seat);
    const isLit = this.isOver ? this.game.winners.includes(seat) : frame.seat === seat;
    lane.whole.classList.toggle("lit", isLit);
  }

  drawAction(frame) {
    const seat = this.isOver ? this.game.winners[0] : frame.seat;
    const isNobodys = this.isOver && this.game.winners.length !== 1;
    byId("action").className = `card ${isNobodys ? "" : this.colourOf(seat)}`;
    byId("action").dataset.action = frame.action;
    byId("throw").hidden = !(frame.action in POINTS_ARE);
    byId("stake").dataset.are = byId("points-are").textContent = POINTS_ARE[frame.action] ?? "";
    byId("points").textContent = frame.points;
    // After a hold, the dice still lie as they fell.
    const faces = frame.action === "holds" ? this.frames[this.index - 1].faces : frame.faces;
    const dice = Array.from({ length: this.table.dice }, (_, number) => this.die(faces[number] ?? ""));
    byId("dice").replaceChildren(...dice);
    byId("dice").classList.toggle("thrown", frame.faces.length > 0);
    byId("caption").replaceChildren(...this.caption(frame));
    byId("remark").replaceChildren(...this.remark(frame));
    byId("remark").classList.toggle("costly", frame.cost > 0);
  }

  die(face) {
    if (!this.table.hasPips) {
      return element("div", { className: `die ${face.length > 3 ? "worded" : ""}` }, face.replace("-", " "));
    }
    const places = Array.from({ length: 9 }, (_, place) => element("i", { className: PIPS[face]?.includes(place) ? "pip" : "" }));
    return element("div", { className: "die pips" }, ...places);
  }

  caption(frame) {
    if (frame.action === "end") return [this.game.result];
    if (frame.action === "skip") return [`${frame.points.toLocaleString("en")} moves are left out of this long game.`];
    const rolls = `rolls ${frame.faces.join(" and ")}`;
    const does = {
      start: "moves first.",
      scores: `${rolls}.`,
      "loses-turn": "loses the turn.",
      "loses-all": "loses the banked score!",
      ceiling: "passes the ceiling, and loses the turn.",
      holds: `holds, and has ${frame.scores[frame.seat]}.`,
      passes: "passes.",
    };
    return [isolated(this.names[frame.seat]), ` ${does[frame.action]}`];
  }

  remark(frame) {
    if (frame.action === "end") return [this.game.reason];
    if (frame.cost) {
      const before = atStake(this.frames[this.index - 1], frame.seat);
      const held = frame.action === "passes" ? "Passing" : `Holding on ${frame.points}`;
      const [choice, better] = frame.faces.length ? [`Rolling on ${before}`, "Holding"] : [held, "Rolling"];
      const cost = `${choice} cost ${(100 * frame.cost).toFixed(1)} percentage points of its chance.`;
      return [element("b", {}, `${better} was better. `), cost];
    }
    const isChasing = frame.scores.some((score, seat) => seat !== frame.seat && score >= this.table.goal);
    return isChasing && frame.action === "scores" ? ["This is its last turn."] : [];
  }

  /** Draws each seat's chance to win, or where that is not known, its score and turn total. */
  drawChart(soFar) {
    const hasChances = soFar[0].chance !== null;
    const valueOf = (frame, seat) => {
      if (!hasChances) return frame.scores[seat] + atStake(frame, seat);
      return 100 * (seat === 0 ? frame.chance : 1 - frame.chance);
    };
    const highest = (most, frame) => Math.max(most, ...this.names.map((_, seat) => valueOf(frame, seat)));
    const top = hasChances ? 100 : soFar.reduce(highest, this.table.goal);
    const unit = hasChances ? "%" : "";
    byId("chart-top").textContent = top + unit;
    byId("chart-middle").textContent = top / 2 + unit;
    byId("chart-bottom").textContent = 0 + unit;

    const span = Math.max(SHORTEST_CHART, 1.05 * this.index);
    const place = (index, seat) => [100 * index / span, 100 - 100 * valueOf(soFar[index], seat) / top];
    const mark = (kind, index, seat) => {
      const [x, y] = place(index, seat);
      const made = element("i", { className: `${kind} ${this.colourOf(seat)}` });
      Object.assign(made.style, { left: `${x}%`, top: `${y}%` });
      return made;
    };
    const lines = this.names.map((_, seat) => {
      const line = document.createElementNS(byId("lines").namespaceURI, "polyline");
      line.setAttribute("class", this.colourOf(seat));
      line.setAttribute("points", soFar.map((_, index) => place(index, seat)).join(" "));
      return line;
    });
    byId("lines").replaceChildren(...lines);
    // A mistake is marked where the choice was made, before any dice fell.
    const mistakes = soFar.flatMap((frame, index) => {
      if (!frame.cost) return [];
      const made = mark("mistake", index - 1, frame.seat);
      made.addEventListener("click", () => this.stopAt(index));
      return [made];
    });
    const heads = this.names.map((_, seat) => mark("head", this.index, seat));
    byId("marks").replaceChildren(...mistakes.slice(-MISTAKES_MARKED), ...heads);
  }

  drawPrinted(soFar) {
    const lines = soFar.flatMap((frame) => frame.printed).slice(-PRINTED_LINES_SHOWN);
    const drawn = lines.map(([seat, text]) =>
      element("p", { className: this.colourOf(seat) }, isolated(this.names[seat]), " ", element("span", {}, text)),
    );
    byId("printed").replaceChildren(...drawn);
    byId("printed").scrollTop = byId("printed").scrollHeight;
  }
}
