// The page works without this. It only saves steps: it opens what a link points into,
// and puts a prompt together from its numbered messages.
const dialog = document.querySelector("dialog");

function reveal(id) {
  const target = document.getElementById(id);
  const fold = target?.closest("details");
  if (fold) fold.open = true;
  return target;
}

function showPrompt(id) {
  const list = dialog.querySelector("ol");
  list.replaceChildren();
  for (const range of document.getElementById(id).children) {
    const [first, last = first] = range.textContent.split("–").map(Number);
    for (let number = first; number <= last; number++) {
      const message = document.getElementById(`m${number}`).cloneNode(true);
      message.removeAttribute("id");
      list.append(message);
    }
  }
  dialog.showModal();
  list.scrollTop = 0;
}

document.addEventListener("click", (event) => {
  if (event.target === dialog || event.target.closest("dialog button")) return dialog.close();
  const id = event.target.closest("a")?.getAttribute("href").slice(1);
  if (id?.startsWith("prompt-")) {
    event.preventDefault();
    showPrompt(id);
  } else if (id) {
    reveal(id);
  }
});

if (location.hash) reveal(location.hash.slice(1))?.scrollIntoView();
