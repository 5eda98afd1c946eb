// Draws code as numbered, coloured lines. It is only a reading aid, so it need not be exact.

const KEYWORDS = `and as boolean break class continue def double elif else except false False final for from
  global if import in int is lambda new None not null or pass private public return static true True try void
  while with`.split(/\s+/);
const STRINGS = String.raw`"""[^]*?"""|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'`;

// The kind of comment is guessed from the whole text, since in some languages `//` divides.
function tokensFor(text) {
  const hasSlashComments = /^\s*(\/\/|\/\*)|[;{]\s*\n\s*\}/m.test(text) && !/^\s*(def |#)/m.test(text);
  const comments = hasSlashComments ? String.raw`//.*|/\*[^]*?\*/` : "#.*";
  const words = String.raw`(?<number>\b\d[\d._]*)|(?<keyword>\b(?:${KEYWORDS.join("|")})\b)`;
  return new RegExp(`(?<comment>${comments})|(?<text>${STRINGS})|${words}`, "g");
}

function colouredLines(text) {
  const lines = [document.createElement("div")];
  function add(piece, kind) {
    piece.split("\n").forEach((words, index) => {
      if (index) lines.push(document.createElement("div"));
      const span = kind && Object.assign(document.createElement("span"), { className: kind, textContent: words });
      lines.at(-1).append(span || words);
    });
  }
  let end = 0;
  for (const match of text.matchAll(tokensFor(text))) {
    add(text.slice(end, match.index));
    add(match[0], Object.keys(match.groups).find((kind) => match.groups[kind]));
    end = match.index + match[0].length;
  }
  add(text.slice(end));
  return lines;
}
