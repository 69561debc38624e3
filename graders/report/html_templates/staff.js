// The address carries the class page's view. These links take it back there, with this student's place.
const view = new URLSearchParams(location.search);
const [nth, of] = ["nth", "of"].map((name) => Number(view.get(name)));
view.set("at", document.querySelector("nav").dataset.key);
view.delete("nth");
view.delete("of");
if (of) document.getElementById("nth").textContent = `${nth} of ${of}`;
document.getElementById("class").search = view;
for (const [id, step, key] of [["previous", -1, "p"], ["next", 1, "n"]]) {
  const link = document.getElementById(id);
  link.search = `${view}&step=${step}`;
  if (of && !(nth + step >= 1 && nth + step <= of)) link.removeAttribute("href");
  document.addEventListener("keydown", (event) => {
    if (event.key === key && !(event.ctrlKey || event.metaKey || event.altKey)) link.click();
  });
}
