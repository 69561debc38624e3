const table = document.getElementById("students");
const rows = [...table.tBodies[0].rows];
const search = document.getElementById("search");
const attention = document.getElementById("attention");
const bare = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
const texts = new Map(rows.map((row) => [row, bare(`${row.textContent} ${row.dataset.also}`)]));
const codesOf = (row) => row.dataset.codes.split(" ");
const codes = new Set(rows.flatMap(codesOf));

function filter() {
  const words = search.value.split(/\s+/).filter(Boolean);
  // A code's letter is in most names too, so a word that is a code finds only the code.
  const fits = (row, word) =>
    codes.has(word) ? codesOf(row).includes(word) : texts.get(row).includes(bare(word));
  for (const row of rows) {
    const wanted = !attention.checked || "attention" in row.dataset;
    row.hidden = !(wanted && words.every((word) => fits(row, word)));
  }
  const shown = rows.filter((row) => !row.hidden).length;
  document.getElementById("shown").textContent = `${shown} of ${rows.length}`;
}

function sortBy(heading) {
  const direction = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  for (const each of heading.parentElement.cells) each.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", direction > 0 ? "ascending" : "descending");
  const text = (row) => row.cells[heading.cellIndex].textContent.trim();
  const compare = heading.classList.contains("number")
    ? (a, b) => a - b
    : new Intl.Collator(undefined, { numeric: true }).compare;
  // Empty cells stay last in both directions.
  rows.sort((a, b) => !text(a) - !text(b) || direction * compare(text(a), text(b)));
  table.tBodies[0].append(...rows);
}

for (const heading of table.tHead.rows[0].cells) {
  heading.addEventListener("click", () => sortBy(heading));
}
search.addEventListener("input", filter);
attention.addEventListener("change", filter);
filter();
