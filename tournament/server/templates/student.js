// The student's page: their draft, the file that they chose, and the two buttons.

const { owner, mostBytes } = find("main").dataset;
const editor = new Editor(find("#editor"));
const language = find("#language");
let chosenFile = null;
let tried = recall("tried"); // The text or the file of the latest try.

// Each student has their own drafts, even on a shared computer. A browser may refuse to keep any.
function recall(name) {
  try {
    return localStorage.getItem(`${owner} ${name}`);
  } catch {
    return null;
  }
}

function remember(name, value) {
  try {
    localStorage.setItem(`${owner} ${name}`, value);
    return true;
  } catch {
    return false;
  }
}

const currentWork = () => chosenFile ?? editor.text;
const textFor = (kind) => find(`[data-${kind}="${language.value}"]`).value;
const isInEditor = (file) => [...language.options].some((option) => option.value === file);

function openSheet(file) {
  if (isInEditor(file)) language.value = file;
  editor.open(recall(language.value) ?? textFor("latest"));
  choose(null);
}

function choose(file) {
  chosenFile = file;
  find("#editor").hidden = Boolean(file);
  find("#chosen").hidden = !file;
  find("#chosen b").textContent = file?.name ?? "";
  if (!file) find("#upload").value = "";
  showTry();
}

function replaceText(text, what) {
  choose(null);
  if (text === editor.text || !confirm(`Replace the text in the editor with ${what}?`)) return;
  editor.replaceAll(text);
}

async function contentsToSend() {
  if (!chosenFile) return new File([editor.text], language.value);
  if (chosenFile.size > Number(mostBytes)) throw new Error(`A file may be ${mostBytes / 2 ** 20} MB, and that is larger.`);
  const bytes = await chosenFile.arrayBuffer().catch(() => {
    throw new Error("That file has changed since you chose it. Upload it again.");
  });
  return new File([bytes], chosenFile.name);
}

// Says whether the server took it.
async function send(button, address, results) {
  if (button.disabled) return false;
  button.disabled = true;
  try {
    const body = new FormData();
    body.append("file", await contentsToSend());
    await ask(address, { method: "POST", body });
    await refreshAll();
    const { top } = find(results).getBoundingClientRect();
    if (top < 0 || top > innerHeight - 160) find(results).scrollIntoView({ behavior: "smooth" });
    return true;
  } catch (error) {
    toast(error.message);
    return false;
  } finally {
    button.disabled = false;
    showProgress();
  }
}

async function tryIt() {
  const work = currentWork();
  if (!(await send(find("#try"), "/try", "#latest-try"))) return;
  tried = work;
  remember("tried", work instanceof File ? work.name : work);
  showTry();
}

// A score, or a line at fault, holds only for the very work that was tried.
function showTry() {
  const isCurrent = tried === currentWork();
  find("#latest-try").classList.toggle("outdated", !isCurrent);
  if (isCurrent && !chosenFile) editor.markLine(Number(find("#failure")?.dataset.line ?? 0));
}

function showProgress() {
  find("#submit").disabled = "closed" in find("#entry").dataset;
  for (const button of document.querySelectorAll("[data-edit]")) button.hidden = !isInEditor(button.dataset.file);
}

async function editVersion({ edit, file }) {
  try {
    const text = await (await ask(`/versions/${edit}/text`)).text();
    if (file !== language.value) openSheet(file);
    remember("language", file);
    replaceText(text, "that version");
  } catch (error) {
    toast(error.message);
  }
}

const warnBeforeLeaving = (event) => event.preventDefault();

find("#code").addEventListener("input", () => {
  if (!remember(language.value, editor.text)) addEventListener("beforeunload", warnBeforeLeaving);
  showTry();
});
// Another tab has changed the draft. A key pressed here would otherwise save the old one over it.
addEventListener("storage", ({ key, newValue }) => {
  if (key !== `${owner} ${language.value}` || newValue === null) return;
  editor.open(newValue);
  showTry();
});
language.addEventListener("change", () => {
  remember("language", language.value);
  openSheet(language.value);
});
find("#start-again").addEventListener("click", () => replaceText(textFor("starter"), "the starter"));
find("#upload").addEventListener("click", (event) => (event.target.value = "")); // So the same file can be chosen again.
find("#upload").addEventListener("change", (event) => choose(event.target.files[0] ?? null));
find("#back").addEventListener("click", () => choose(null));
find("#try").addEventListener("click", tryIt);
find("#submit").addEventListener("click", () => send(find("#submit"), "/api/submissions", "#progress"));
find("#latest-try").addEventListener("drawn", showTry);
find("#progress").addEventListener("drawn", showProgress);
find("#progress").addEventListener("click", ({ target }) => target.dataset.edit && editVersion(target.dataset));
find("#rules").addEventListener("toggle", ({ target }) => remember("rules", target.open ? "open" : "closed"));
document.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  tryIt();
});

find("#rules").open = recall("rules") !== "closed";
openSheet(recall("language"));
showProgress();
