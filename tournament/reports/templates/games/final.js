// The page of a final. It is a row of scenes, and draws a result only once its scene is reached.

const SMALLEST_NAME = 0.6; // In the bracket, as a share of the usual size.

const { table, bestOf, names, rounds } = JSON.parse(byId("data").textContent);
const matches = rounds.flatMap((round) => round.matches);
const played = matches.filter((match) => match.games.length > 0);

// A bracket's scene has the match that comes next, if any does.
const scenes = [
  ...played.flatMap((match) => [{ view: "bracket", match }, ...match.games.map((game) => ({ view: "board", match, game }))]),
  { view: "champion" },
  { view: "bracket" },
];
let place = 0;

const replay = new Replay(table, drawMatchSoFar);

function goTo(wanted, { atItsEnd = false } = {}) {
  if (wanted < 0 || wanted >= scenes.length) return;
  place = wanted;
  const { view, match, game } = scenes[place];
  replay.pause();
  document.body.dataset.view = view;
  for (const id of ["bracket", "board", "champion"]) byId(id).hidden = id !== view;
  byId("controls").hidden = byId("skip").hidden = view !== "board";
  byId("previous").disabled = place === 0;
  byId("next").hidden = place === scenes.length - 1;
  byId("heading").textContent = "The final";
  byId("next").textContent = view === "champion" ? "The bracket" : "Play the match";
  if (view === "bracket") drawBracket(match);
  if (view === "champion") drawChampion();
  if (view === "board") {
    const laneOf = game.seats.map((entrant) => (entrant === match.a ? 0 : 1));
    replay.load(game, game.seats.map((entrant) => names[entrant]), laneOf);
    if (atItsEnd) replay.stopAt(Infinity);
    else replay.playUnlessStill();
  }
}

function isInAGame() {
  return scenes[place].view === "board" && !replay.isOver;
}

function next() {
  if (isInAGame()) replay.stopAt(Infinity);
  else goTo(place + 1);
}

function previous() {
  goTo(place - 1, { atItsEnd: true });
}

function skipMatch() {
  const { match } = scenes[place];
  goTo(scenes.findLastIndex((scene) => scene.match === match), { atItsEnd: true });
}

function winsOf(entrant, games) {
  return games.filter((game) => game.winner === entrant).length;
}

/** Adds to the board what it does not know: the games won, and what this one decides. */
function drawMatchSoFar() {
  const { match, game } = scenes[place];
  const number = match.games.indexOf(game);
  const finished = match.games.slice(0, replay.isOver ? number + 1 : number);
  game.seats.forEach((entrant, seat) => {
    const wins = winsOf(entrant, finished);
    const dots = Array.from({ length: Math.ceil(bestOf / 2) }, (_, dot) => element("i", { className: dot < wins ? "won" : "" }));
    const shown = replay.lanes[seat].wins;
    shown.replaceChildren(...dots);
    shown.setAttribute("role", "img");
    shown.setAttribute("aria-label", `Games won: ${wins}`);
  });
  const round = rounds.find((each) => each.matches.includes(match));
  byId("heading").textContent = `${round.name}: game ${number + 1}`;
  byId("next").textContent = replay.isOver ? "Next" : "Skip game";
  if (finished.length === match.games.length) {
    const verdict = element("b", { className: "verdict" }, isolated(names[match.winner]), ` takes the match ${match.how}. `);
    byId("remark").prepend(verdict);
  } else if (replay.isOver && game.winner === null) {
    byId("remark").prepend("It is played again.");
  }
}

function drawBracket(upcoming) {
  const shown = upcoming ? played.slice(0, played.indexOf(upcoming)) : played;
  const isDecided = (match) => match.games.length === 0 || shown.includes(match);
  const winnerIfKnown = (match) => (isDecided(match) ? match.winner : undefined);

  const columns = rounds.map((round, number) => {
    const slots = round.matches.map((match, row) => {
      const feeders = rounds[number - 1]?.matches.slice(2 * row, 2 * row + 2);
      const entrants = feeders ? feeders.map(winnerIfKnown) : [match.a, match.b];
      const rows = entrants.map((entrant) => entrantRow(entrant, shown.includes(match) ? match : null));
      const card = element("div", { className: `match ${match === upcoming ? "upcoming" : ""}` }, ...rows);
      return element("li", {}, card);
    });
    return element("div", { className: "round" }, element("h2", {}, round.name), element("ol", {}, ...slots));
  });
  byId("bracket").style.setProperty("--rows", rounds[0].matches.length);
  byId("bracket").replaceChildren(...columns);
  byId("bracket").querySelectorAll(".name").forEach(shrinkToFit);
  byId("bracket").querySelector(".upcoming")?.scrollIntoView({ block: "nearest", inline: "nearest" });
}

/** A long name gets smaller type, and is cut short only if that is not enough. */
function shrinkToFit(name) {
  if (name.scrollWidth <= name.clientWidth) return;
  name.style.fontSize = `${Math.max(SMALLEST_NAME, 0.97 * name.clientWidth / name.scrollWidth)}em`;
}

/** An entrant is undefined if it is not yet known, and null for a bye. */
function entrantRow(entrant, decided) {
  if (entrant === undefined) return element("p", { className: "nobody" }, "?");
  if (entrant === null) return element("p", { className: "nobody" }, "Bye");
  const seed = element("small", { title: "Seed" }, String(entrant + 1));
  const name = element("bdi", { className: "name", title: names[entrant] }, names[entrant]);
  if (!decided) return element("p", {}, seed, name);
  const hasWon = decided.winner === entrant;
  const hasForfeited = !hasWon && decided.isForfeit;
  const wins = element("b", {}, hasForfeited ? "forfeit" : String(winsOf(entrant, decided.games)));
  return element("p", { className: hasWon ? "winner" : "loser" }, seed, name, wins);
}

function drawChampion() {
  const last = matches.at(-1);
  const runnerUp = last.winner === last.a ? last.b : last.a;
  byId("champion-name").replaceChildren(isolated(names[last.winner]));
  byId("champion-how").replaceChildren("beat ", isolated(names[runnerUp]), " ", element("span", {}, last.how));
}

onPress("next", next);
onPress("previous", previous);
onPress("skip", skipMatch);
onKeys(() => {
  const always = { Enter: next, PageDown: next, PageUp: previous };
  const onwards = { " ": next, ArrowRight: next };
  if (scenes[place].view !== "board") return { ...always, ...onwards, ArrowLeft: previous };
  return {
    ...replay.keys, ...always, s: skipMatch, S: skipMatch,
    ...(replay.isOver ? onwards : {}),
    ...(replay.index === 0 ? { ArrowLeft: previous } : {}),
  };
});
goTo(0);
