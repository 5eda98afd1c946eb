"use strict";
// What the other scripts share. A page has them all in one <script>, with this one first.
// Users' text reaches a page only through the escaping template, or as text nodes.

const byId = (id) => document.getElementById(id);
const clamp = (value, low, high) => Math.max(low, Math.min(high, value));
const collator = new Intl.Collator(undefined, { numeric: true });

function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** Wraps a name, so that one in a right-to-left script does not carry off the figures beside it. */
function isolated(name) {
  return element("bdi", {}, name);
}

/** Returns the numbers that `packed` in rendering.py was given. */
async function unpack(text) {
  const bytes = Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
  const stream = new Response(bytes).body.pipeThrough(new DecompressionStream("deflate"));
  return new Int16Array(await new Response(stream).arrayBuffer());
}

const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

/** Lets the arrow keys call `move(down, right)`, ten at a time with Shift, and Escape call `clear`. */
function onArrowKeys(target, move, clear) {
  target.addEventListener("keydown", (event) => {
    if (event.key in ARROWS) {
      const [down, right] = ARROWS[event.key];
      const stride = event.shiftKey ? 10 : 1;
      move(down * stride, right * stride);
      event.preventDefault();
    } else if (event.key === "Escape") {
      clear();
      event.preventDefault();
    }
  });
}

// A colour is [red, green, blue, opacity]. The page shows through, so they suit dark mode and paper.
const VIRIDIS = [[68, 1, 84], [65, 68, 135], [42, 120, 142], [34, 168, 132], [122, 209, 81], [253, 231, 37]];
const BLUE = [43, 140, 214];
const ORANGE = [230, 120, 30];
const FOR_THE_GOAL = [236, 196, 218, 0.8]; // Pale in dark mode too, unlike the scale's low end.
const NEVER_THERE = [128, 128, 128, 0.35];

function css([red, green, blue, opacity = 1]) {
  return `rgb(${red} ${green} ${blue} / ${opacity})`;
}

/** Returns a colour from purple at 0 to yellow at 1. */
function viridis(share) {
  const place = clamp(share, 0, 1) * (VIRIDIS.length - 1);
  const low = VIRIDIS[Math.floor(place)];
  const high = VIRIDIS[Math.ceil(place)];
  const blended = low.map((part, index) => part + (high[index] - part) * (place % 1));
  return [...blended, 1];
}

/** Returns a colour from blue at -1, through nothing, to orange at 1. */
function diverging(share) {
  const hue = share < 0 ? BLUE : ORANGE;
  return [...hue, 0.9 * Math.min(1, Math.abs(share))];
}

// The style sheet paints the scales in the same colours.
document.documentElement.style.setProperty("--holds", VIRIDIS.map(css).join());
document.documentElement.style.setProperty("--diverging", [-1, 0, 1].map(diverging).map(css).join());
document.documentElement.style.setProperty("--for-the-goal", css(FOR_THE_GOAL));
document.documentElement.style.setProperty("--never-there", css(NEVER_THERE));

// Paper cannot be clicked on. The style sheet unfolds these too, but only in newer browsers.
addEventListener("beforeprint", () => {
  for (const details of document.querySelectorAll("details")) details.open = true;
});
