// Searches the rows of the standings, and the remarks: the rejected, the missing and the warnings.

const PLAIN_LETTERS = { ø: "o", ł: "l", đ: "d", ı: "i", ß: "ss", æ: "ae", œ: "oe" };

/** Strips accents, apostrophes (a phone types curly ones) and letters that few keyboards have. */
function plain(text) {
  return text
    .toLowerCase()
    .normalize("NFKD")
    .replace(/[\p{M}'‘’ʻʼ]/gu, "")
    .replace(/./gu, (letter) => PLAIN_LETTERS[letter] ?? letter)
    .replace(/[_\s,-]+/g, " ")
    .trim();
}

// A remark's `entrant` is whose it is, and its `name` may be that of a file of theirs.
const remarks = [...document.querySelectorAll(".searched li")];
const remarksByEntrant = new Map(remarks.map((remark) => [remark.dataset.entrant, []]));
for (const remark of remarks) remarksByEntrant.get(remark.dataset.entrant).push(remark);

const remarksNaming = (name) => remarks.filter(({ dataset }) => [dataset.name, dataset.entrant].includes(name));
const warningsOf = (row) => remarksByEntrant.get(row.dataset.name) ?? [];

const nameOf = (item) => item.dataset.name;
const filesAndIdOf = (item) => item.dataset.also;
const descriptionOf = (item) => item.dataset.description ?? item.textContent;

/** Returns the items that have every word: in their names if any do, or else in files, or anywhere. */
function matching(items, search) {
  const words = search.split(/[\s,]+/).map(plain); // So hold-at-20 is one word.
  const looksLikeAFile = /[./]/.test(search);
  const places = looksLikeAFile ? [filesAndIdOf, descriptionOf] : [nameOf, filesAndIdOf, descriptionOf];
  for (const textOf of places) {
    const found = items.filter((item) => {
      const text = plain(textOf(item));
      return words.every((word) => text.includes(word));
    });
    if (found.length) return new Set(found);
  }
  return new Set();
}

/** Returns the rows that match or whose warnings do, and the matching remarks about anybody else. */
function find(rows, search) {
  const found = matching([...rows, ...remarks], search);
  // A built-in's name is a word of warnings too, such as that a strategy is a copy of it.
  const builtIns = rows.filter((row) => "builtIn" in row.dataset).map(nameOf);
  const builtIn = builtIns.find((name) => plain(name) === plain(search));
  const mentionsIt = (warning) => warning.textContent.split(/[^\w-]+/).includes(builtIn);
  const matches = (warning) => found.has(warning) || mentionsIt(warning);
  const ranked = rows.filter((row) => found.has(row) || warningsOf(row).some(matches));
  const inPanels = new Set(ranked.flatMap(warningsOf));
  return { ranked, others: remarks.filter((remark) => found.has(remark) && !inPanels.has(remark)) };
}

function outcomeInWords({ ranked, others }, entrants) {
  const inside = `${ranked.length} of ${entrants} in the standings`;
  if (ranked.length && others.length) return `${inside}, and ${others.length} outside them`;
  if (ranked.length) return inside;
  if (others.length) return `${others.length} outside the standings`;
  return "nothing found";
}
