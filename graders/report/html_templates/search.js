// Finding a person by what someone types: the words in any order, and in any spelling of accents.
const PLAIN = { ł: "l", ø: "o", đ: "d", ð: "d", ħ: "h", ı: "i", ß: "ss", æ: "ae", œ: "oe", þ: "th" };

function wordsOf(text) {
  const bare = text.toLowerCase().replace(/´/g, "'").normalize("NFKD").replace(/\p{M}/gu, "");
  // Unicode counts some apostrophes as letters.
  const words = bare.replace(/./gu, (letter) => PLAIN[letter] ?? letter).split(/[^\p{L}\p{N}]|[ʹ-ʿ]/u);
  return words.filter(Boolean);
}

// `ids` are matched from their start, since the whole class shares the end of its addresses.
function personOf(name, ids) {
  const words = wordsOf(name);
  const whole = ids.map((id) => wordsOf(id).join(""));
  return {
    starts: [...words.map((_, index) => words.slice(index).join("")), ...whole],
    insides: [...words, ...whole.filter((id) => /^\D?\d+$/.test(id))],
  };
}

function matcherOf(query) {
  const typed = query.split(/[\s,;]+/).map((word) => wordsOf(word).join("")).filter(Boolean);
  // One or two Latin letters are inside most names, so they count only as the start of a word.
  const fits = (person, word) =>
    person.starts.some((start) => start.startsWith(word)) ||
    (!/^\w\w?$/.test(word) && person.insides.some((inside) => inside.includes(word)));
  return (person) => typed.every((word) => fits(person, word));
}
