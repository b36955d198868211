// The page works without this. It only saves steps: it opens what a link points into,
// and puts a prompt together from its numbered messages.
const dialog = document.querySelector("dialog");
const promptTitle = dialog?.querySelector("h2").textContent;

function reveal(id) {
  const target = document.getElementById(id);
  const fold = target?.closest("details");
  if (fold) fold.open = true;
  return target;
}

function show(title, ids) {
  const list = dialog.querySelector("ol");
  dialog.querySelector("h2").textContent = title;
  list.replaceChildren();
  for (const id of ids) {
    const message = document.getElementById(id).cloneNode(true);
    message.removeAttribute("id");
    list.append(message);
  }
  dialog.showModal();
  list.scrollTop = 0;
}

function* messagesOf(id) {
  for (const range of document.getElementById(id).children) {
    const [first, last = first] = range.textContent.split("–").map(Number);
    for (let number = first; number <= last; number++) yield `m${number}`;
  }
}

document.addEventListener("click", (event) => {
  if (event.target === dialog || event.target.closest("dialog button")) return dialog.close();
  const id = event.target.closest("a")?.getAttribute("href").slice(1);
  if (id?.startsWith("prompt-")) {
    event.preventDefault();
    show(promptTitle, messagesOf(id));
  } else if (id?.startsWith("summary-")) {
    event.preventDefault();
    show("The summary that the model wrote", [id]);
  } else if (id) {
    reveal(id);
  }
});

if (location.hash) reveal(location.hash.slice(1))?.scrollIntoView();
