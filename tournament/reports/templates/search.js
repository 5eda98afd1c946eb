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

const nameOf = (item) => item.dataset.name ?? item.querySelector("b").textContent;
const filesAndIdOf = (item) => item.dataset.also;
const descriptionOf = (item) => item.dataset.description ?? item.textContent;

/** Returns the items that have every word: in their names if any do, or else in files, or anywhere. */
function matching(items, search) {
  const words = plain(search).split(" ");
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

/** Returns the rows that match, and the remarks that match and are about anybody else. */
function find(rows, search) {
  const remarks = [...document.querySelectorAll(".searched li")];
  const found = matching([...rows, ...remarks], search);
  const ranked = rows.filter((row) => found.has(row));
  const names = new Set(ranked.map(nameOf)); // Their warnings are in their panels.
  const others = remarks.filter((remark) => found.has(remark) && !names.has(nameOf(remark)));
  return { ranked, others };
}

function outcomeInWords({ ranked, others }, entrants) {
  const inside = `${ranked.length} of ${entrants} in the standings`;
  if (ranked.length && others.length) return `${inside}, and ${others.length} outside them`;
  if (ranked.length) return inside;
  if (others.length) return `${others.length} outside the standings`;
  return "nothing found";
}
