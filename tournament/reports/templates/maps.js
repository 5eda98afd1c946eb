"use strict";
// Users' text reaches a page only through the escaping template, or as textContent.

const byId = (id) => document.getElementById(id);
const clamp = (value, low, high) => Math.max(low, Math.min(high, value));
/** So that a name in a right-to-left script does not carry off the figures beside it. */
const isolated = (text) => Object.assign(document.createElement("bdi"), { textContent: text });
const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

/** The numbers that `packed` in rendering.py was given. */
async function unpack(text) {
  const bytes = Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
  const stream = new Response(bytes).body.pipeThrough(new DecompressionStream("deflate"));
  return new Int16Array(await new Response(stream).arrayBuffer());
}

// Colours are [red, green, blue, opacity]. The page shows through, so they suit dark mode and paper.
const VIRIDIS = [[68, 1, 84], [65, 68, 135], [42, 120, 142], [34, 168, 132], [122, 209, 81], [253, 231, 37]];
const BLUE = [43, 140, 214];
const ORANGE = [230, 120, 30];
const FOR_THE_GOAL = [236, 196, 218, 0.8]; // Pale in dark mode too, unlike the scale's low end.
const NEVER_THERE = [128, 128, 128, 0.55];
const css = ([red, green, blue, opacity = 1]) => `rgb(${red} ${green} ${blue} / ${opacity})`;

/** From 0 to 1. */
function viridis(share) {
  const place = clamp(share, 0, 1) * (VIRIDIS.length - 1);
  const [low, high] = [VIRIDIS[Math.floor(place)], VIRIDIS[Math.ceil(place)]];
  return [...low.map((part, n) => part + (high[n] - part) * (place % 1)), 1];
}

/** From blue at -1, through nothing, to orange at 1. */
const diverging = (share) => [...(share < 0 ? BLUE : ORANGE), 0.9 * Math.min(1, Math.abs(share))];

for (const [name, colours] of Object.entries({
  "--holds": VIRIDIS,
  "--diverging": [-1, 0, 1].map(diverging),
  "--for-the-goal": [FOR_THE_GOAL],
})) document.documentElement.style.setProperty(name, colours.map(css).join());

/** A strategy's map, optimal play's, and their difference. maps.py says what the numbers are. */
function holdMaps() {
  const box = byId("maps");
  const [goal, step, top, reach] = ["goal", "step", "top", "reach"].map((key) => Number(box.dataset[key]));
  const size = Math.ceil(goal / step);
  const figures = box.querySelector(".figures");
  const readout = byId("map-readout");
  const invitation = readout.textContent;
  const unpacking = unpack(box.dataset.optimal);
  let own, optimal, wanted, isMixed;
  let at = [0, 0];

  const goesForIt = (total, row) => row * step + total >= goal;
  const holding = (total, row) => (goesForIt(total, row) ? FOR_THE_GOAL : viridis(total / top));
  const painters = {
    own: (cell, row) => holding(Math.abs(own[cell]), row),
    optimal: (cell, row) => holding(optimal[cell], row),
    difference: (cell) => diverging((Math.abs(own[cell]) - optimal[cell]) / reach),
  };

  function draw() {
    const greysOut = byId("grey-out").checked;
    for (const [kind, paint] of Object.entries(painters)) {
      const image = new ImageData(size, size);
      for (let cell = 0; cell < size * size; cell++) {
        const row = Math.floor(cell / size);
        const [red, green, blue, opacity] = greysOut && own[cell] < 0 ? NEVER_THERE : paint(cell, row);
        image.data.set([red, green, blue, 255 * opacity], 4 * ((size - 1 - row) * size + (cell % size)));
      }
      Object.assign(byId(`${kind}-map`), { width: size, height: size }).getContext("2d").putImageData(image, 0, 0);
    }
  }

  function read(toRow, toColumn) {
    const [row, column] = (at = [toRow, toColumn].map((place) => clamp(Math.floor(place), 0, size - 1)));
    const cell = row * size + column;
    const play = (total) => (goesForIt(total, row) ? "rolls for the goal" : `first holds at ${total}`);
    const total = own[cell];
    const mixedPlay = goesForIt(total, row)
      ? "rolls more often than not at every turn total"
      : `first holds at least half the time at ${total}`;
    const [score, other] = [row * step, column * step];
    readout.textContent =
      total < 0
        ? `It never has ${score} when the opponent has ${other}. Optimal play ${play(optimal[cell])} there.`
        : `With ${score} to the opponent's ${other}, it ${isMixed ? mixedPlay : play(total)}. Optimal play ${play(optimal[cell])}.`;
    for (const spot of box.querySelectorAll(".spot")) {
      spot.hidden = false;
      spot.style.left = `${(100 * (column + 0.5)) / size}%`;
      spot.style.bottom = `${(100 * (row + 0.5)) / size}%`;
    }
  }

  function clear() {
    readout.textContent = invitation;
    for (const spot of box.querySelectorAll(".spot")) spot.hidden = true;
  }

  function point({ target, clientX, clientY }) {
    if (!target.matches("canvas")) return;
    const { left, bottom, width, height } = target.getBoundingClientRect();
    read((size * (bottom - clientY)) / height, (size * (clientX - left)) / width);
  }

  for (const type of ["pointermove", "pointerdown"]) figures.addEventListener(type, point);
  figures.addEventListener("keydown", (event) => {
    if (event.key === "Escape") clear();
    else if (event.key in ARROWS) {
      const [down, right] = ARROWS[event.key].map((move) => move * (event.shiftKey ? 10 : 1));
      read(at[0] - down, at[1] + right);
    } else return;
    event.preventDefault();
  });
  byId("grey-out").addEventListener("change", draw);

  return {
    async show(play) {
      wanted = play;
      const found = play.map && (await Promise.all([unpack(play.map), unpacking]));
      if (wanted !== play) return; // Somebody else has been chosen meanwhile.
      box.hidden = !found;
      if (!found) return;
      [own, optimal] = found;
      isMixed = "mixed" in play;
      byId("mixed").hidden = !isMixed;
      draw();
      clear();
    },
  };
}
