// What every page does: keep its live parts fresh, and send its forms.
"use strict";

const FIRST_WAIT = 60; // Milliseconds. While a part is busy, each wait is longer than the last.
const USUAL_SECONDS = 4;
const PATIENCE_MILLISECONDS = 30_000; // A dropped connection may otherwise never answer.
const TOAST_MILLISECONDS = 7000;
const UNREACHABLE = "The server cannot be reached.";

const find = (selector) => document.querySelector(selector);
const pageOf = find("[data-page-of]")?.dataset.pageOf;
let toastTimer;

function toast(words) {
  Object.assign(find("#toast"), { textContent: words, hidden: false });
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (find("#toast").hidden = true), TOAST_MILLISECONDS);
}

// Gives the response, or throws an error that has words for the reader.
async function ask(address, options) {
  const headers = pageOf ? { "Page-Of": pageOf } : {};
  const response = await fetch(address, { headers, ...options }).catch(() => null);
  if (response?.ok) return response;
  const refusal = await response?.json().catch(() => null);
  throw new Error(refusal?.error ?? (response?.status === 413 ? "That is too large." : UNREACHABLE));
}

function showLocalTimes(within) {
  const style = { weekday: "short", day: "numeric", month: "short", hour: "numeric", minute: "2-digit" };
  const thisYear = new Intl.DateTimeFormat(undefined, style);
  const otherYear = new Intl.DateTimeFormat(undefined, { ...style, year: "numeric" });
  for (const time of within.querySelectorAll("time")) {
    const moment = new Date(time.dateTime);
    const format = moment.getFullYear() === new Date().getFullYear() ? thisYear : otherYear;
    time.textContent = format.format(moment);
  }
}

// A part of the page that the server draws afresh. It fires "drawn" each time that it changes.
class LivePart {
  #element; #html; #timer; #wait = FIRST_WAIT; #requests = 0;

  constructor(element) {
    this.#element = element;
    this.#planNext();
  }

  async refresh({ eagerly = false } = {}) {
    clearTimeout(this.#timer);
    if (eagerly) this.#wait = FIRST_WAIT;
    const request = ++this.#requests;
    try {
      const signal = AbortSignal.timeout(PATIENCE_MILLISECONDS);
      const html = await (await ask(this.#element.dataset.live, { signal })).text();
      if (request === this.#requests) this.#draw(html);
      find("#connection").hidden = true;
    } catch (error) {
      Object.assign(find("#connection"), { textContent: error.message, hidden: false });
    }
    if (request === this.#requests) this.#planNext();
  }

  #draw(html) {
    if (html === this.#html) return;
    this.#html = html;
    const focused = this.#element.contains(document.activeElement) && document.activeElement.outerHTML;
    this.#element.innerHTML = html;
    showLocalTimes(this.#element);
    this.#element.dispatchEvent(new Event("drawn"));
    if (focused) [...this.#element.querySelectorAll("a, button")].find((each) => each.outerHTML === focused)?.focus();
  }

  #planNext() {
    const { seconds = USUAL_SECONDS, onlyWhileBusy } = this.#element.dataset;
    const isBusy = this.#element.querySelector("[data-busy]");
    if (!isBusy && onlyWhileBusy !== undefined) return;
    this.#wait = isBusy ? Math.min(this.#wait * 1.25, 1000 * seconds) : 1000 * seconds;
    this.#timer = setTimeout(() => document.hidden || this.refresh(), this.#wait);
  }
}

const liveParts = [...document.querySelectorAll("[data-live]")].map((element) => new LivePart(element));
const refreshAll = () => Promise.all(liveParts.map((part) => part.refresh({ eagerly: true })));
document.addEventListener("visibilitychange", () => document.hidden || refreshAll());
showLocalTimes(document);

async function save(response, name) {
  const link = Object.assign(document.createElement("a"), { download: name });
  link.href = URL.createObjectURL(await response.blob());
  link.click();
}

// A form's values go in its address. It is sent from here, so that a refusal is only a toast.
document.addEventListener("submit", async (event) => {
  event.preventDefault();
  const form = event.target;
  if (form.dataset.confirm && !confirm(form.dataset.confirm)) return;
  const button = form.querySelector("button");
  button.classList.add("busy");
  try {
    const values = new URLSearchParams(new FormData(form));
    const response = await ask(`${form.getAttribute("action")}?${values}`, { method: form.method });
    if (form.dataset.download) await save(response, form.dataset.download);
    else if ("stay" in form.dataset) await refreshAll();
    else location.reload();
  } catch (error) {
    toast(error.message);
  }
  button.classList.remove("busy");
});

// A link is hidden, as the page may be on a projector. Plain HTTP has no navigator.clipboard.
document.addEventListener("click", (event) => {
  if (!event.target.matches("[data-copy]")) return;
  const link = event.target.previousElementSibling;
  link.classList.remove("secret");
  link.select();
  if (document.execCommand("copy")) {
    link.classList.add("secret");
    toast("The link is copied.");
  }
});
