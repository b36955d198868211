// Shows one item at a time and keeps the votes. Which run is on which side is not in this page.
const { review, format, version } = document.body.dataset;
const byId = (id) => document.getElementById(id);
const items = [...document.querySelectorAll(".item")];
const choices = [...document.querySelectorAll("[data-vote]")];
const [reviewer, comment, strip] = ["reviewer", "comment", "strip"].map(byId);
const shelf = `offbook-review-${review}`;
const buttonFor = (vote) => choices.find((button) => button.dataset.vote === vote);
const wordsFor = (vote) => buttonFor(vote)?.firstChild.textContent ?? "no vote yet";

let entries = [];
let at = 0;
let isKept = true;
let isDownloaded = true;

function adopt(saved) {
  const text = (value) => (typeof value === "string" ? value : "");
  reviewer.value = text(saved?.reviewer);
  entries = items.map((_, index) => {
    const entry = saved?.entries?.[index];
    return { vote: buttonFor(entry?.vote) ? entry.vote : null, comment: text(entry?.comment) };
  });
}

function stored() {
  try {
    return JSON.parse(localStorage.getItem(shelf));
  } catch {
    return null; // Saving comes next, and says so if it fails too.
  }
}

function save() {
  try {
    localStorage.setItem(shelf, JSON.stringify({ reviewer: reviewer.value, entries, at }));
    isKept = true;
  } catch {
    isKept = false;
  }
  byId("unsaved").hidden = isKept;
}

function draw() {
  const { vote, comment: written } = entries[at];
  const done = entries.filter((entry) => entry.vote).length;
  const skipped = entries.filter((entry) => entry.vote === "skip").length;
  items.forEach((item, index) => {
    const cell = strip.children[index];
    const given = entries[index].vote;
    item.hidden = index !== at;
    cell.className = given === "skip" ? "skipped" : given ? "voted" : "";
    cell.title = `Item ${index + 1}: ${wordsFor(given)}`;
    cell.ariaCurrent = index === at ? "step" : null;
  });
  for (const button of choices) button.ariaPressed = String(button.dataset.vote === vote);
  for (const reply of items[at].querySelectorAll(".reply")) {
    reply.classList.toggle("chosen", reply.dataset.side === vote);
  }
  comment.value = written;
  byId("progress").textContent = `${done} of ${items.length} done${skipped ? `, ${skipped} skipped` : ""}`;
  byId("finished").hidden = done < items.length;
  byId("download").classList.toggle("due", done === items.length);
  byId("back").disabled = at === 0;
  byId("forward").disabled = at === items.length - 1;
}

function go(index) {
  if (!items[index]) return;
  at = index;
  save();
  draw();
  // Off the buttons, so that Space scrolls a long dialogue and does not vote again.
  items[at].querySelector("h1").focus({ preventScroll: true });
  scrollTo(0, 0);
}

function nextOpen() {
  const open = items.map((_, index) => index).filter((index) => !entries[index].vote);
  return open.find((index) => index > at) ?? open[0] ?? at;
}

function cast(vote) {
  entries[at].vote = vote;
  isDownloaded = false;
  byId("said").textContent = `Item ${at + 1}: ${wordsFor(vote)}.`;
  go(nextOpen());
}

function download() {
  const name = reviewer.value.trim();
  const votes = entries
    .map((entry, index) => ({ item: Number(items[index].dataset.item), ...entry }))
    .filter((entry) => entry.vote || entry.comment.trim());
  const file = { format, version: Number(version), review, reviewer: name, votes };
  const link = document.createElement("a");
  const text = `${JSON.stringify(file, null, 2)}\n`;
  link.href = URL.createObjectURL(new Blob([text], { type: "application/json" }));
  link.download = `votes-${name.replace(/[^\p{L}\p{N}]+/gu, "-").slice(0, 40)}-${review.slice(0, 6)}.json`;
  link.click();
  isDownloaded = true;
  byId("said").textContent = `Downloaded ${link.download}.`;
}

const actions = new Map([
  ["arrowleft", () => go(at - 1)],
  ["arrowright", () => go(at + 1)],
  ["n", () => go(nextOpen())],
  ["c", () => comment.focus()],
]);

choices.forEach((button, index) => {
  const vote = () => cast(button.dataset.vote);
  actions.set(String(index + 1), vote).set(button.getAttribute("aria-keyshortcuts").toLowerCase(), vote);
  // The second half of a double click would fall on the next item, unread.
  button.addEventListener("click", (event) => event.detail > 1 || vote());
});

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  if (event.target.matches("input, textarea")) {
    if (event.key === "Escape" || (event.key === "Enter" && !event.shiftKey)) {
      event.preventDefault();
      items[at].querySelector("h1").focus({ preventScroll: true });
    }
    return;
  }
  const action = actions.get(event.key.toLowerCase());
  if (!action) return;
  event.preventDefault();
  if (!event.repeat || event.key.startsWith("Arrow")) action();
});

comment.addEventListener("input", () => {
  entries[at].comment = comment.value;
  isDownloaded = false;
  save();
});
reviewer.addEventListener("input", save);
byId("back").addEventListener("click", () => go(at - 1));
byId("forward").addEventListener("click", () => go(at + 1));
byId("export").addEventListener("submit", (event) => {
  event.preventDefault();
  download();
});
byId("clear").addEventListener("click", () => {
  if (!confirm("Remove your name, votes and comments from this browser?")) return;
  adopt(null);
  isDownloaded = true;
  byId("said").textContent = "";
  go(0);
});

// A second tab would otherwise save its older votes over these.
addEventListener("storage", (event) => {
  if (event.key !== shelf || !event.newValue) return;
  adopt(stored());
  draw();
});
addEventListener("beforeunload", (event) => {
  if (!isKept && !isDownloaded) event.preventDefault();
});

strip.classList.toggle("crowded", items.length > 150);
items.forEach((_, index) => {
  const cell = strip.appendChild(document.createElement("button"));
  cell.tabIndex = -1; // The arrows do the same, without hundreds of stops for Tab.
  cell.addEventListener("click", () => go(index));
});

const saved = stored();
adopt(saved);
go(Number.isInteger(saved?.at) && items[saved.at] ? saved.at : 0);
