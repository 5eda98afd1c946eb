// Makes a textarea fit for code. Every change goes through the browser, so that undo works.

const INDENT = "    ";

class Editor {
  #area; #copy; #tabLeaves = false;

  constructor(element) {
    this.#area = element.querySelector("textarea");
    this.#copy = element.querySelector("pre");
    this.#area.addEventListener("input", () => this.#draw());
    this.#area.addEventListener("keydown", (event) => this.#onKey(event));
    this.#area.addEventListener("beforeinput", (event) => this.#onTyping(event));
    this.#area.addEventListener("blur", () => (this.#tabLeaves = false));
  }

  get text() {
    return this.#area.value;
  }

  // Shows another text, which undo cannot go back from.
  open(text) {
    this.#area.value = text;
    this.#draw();
  }

  replaceAll(text) {
    this.#area.focus();
    this.#area.select();
    this.#type(text);
    this.#area.setSelectionRange(0, 0);
  }

  // The mark goes as soon as the text changes.
  markLine(number) {
    this.#copy.querySelector(".at-fault")?.classList.remove("at-fault");
    const line = this.#copy.children[number - 1];
    line?.classList.add("at-fault");
    const frame = this.#area.closest("#editor");
    if (line) frame.scrollTop += line.getBoundingClientRect().top - frame.getBoundingClientRect().top - frame.clientHeight / 2;
  }

  #draw() {
    this.#copy.replaceChildren(...colouredLines(this.text));
    this.#area.scrollTop = 0;
  }

  #type(text) {
    document.execCommand(text ? "insertText" : "delete", false, text);
  }

  #onKey(event) {
    if (event.key === "Tab" && !this.#tabLeaves && !(event.ctrlKey || event.altKey || event.metaKey)) {
      event.preventDefault();
      this.#onTab(event.shiftKey);
    }
    if (event.key !== "Shift") this.#tabLeaves = event.key === "Escape";
  }

  // A phone's keyboard does not say which key was pressed, only what it is about to do.
  #onTyping(event) {
    const { selectionStart: start, selectionEnd: end } = this.#area;
    const before = this.text.slice(this.#startOfLine(start), start);
    if (event.inputType === "insertLineBreak") {
      event.preventDefault();
      const opensABlock = /^[^#]*[:{]\s*$/.test(before);
      this.#type("\n" + before.match(/^[ \t]*/)[0] + (opensABlock ? INDENT : ""));
    } else if (event.inputType === "deleteContentBackward" && start === end && /^ +$/.test(before)) {
      event.preventDefault();
      this.#area.setSelectionRange(start - (before.length % INDENT.length || INDENT.length), start);
      this.#type("");
    }
  }

  #onTab(isBack) {
    const { selectionStart: start, selectionEnd: end } = this.#area;
    const first = this.#startOfLine(start);
    if (start === end && !isBack) return this.#type(INDENT.slice((start - first) % INDENT.length));
    const last = (this.text + "\n").indexOf("\n", start === end ? end : end - 1);
    const old = this.text.slice(first, last);
    const shifted = isBack ? old.replace(/^( {1,4}|\t)/gm, "") : old.replace(/^(?=.)/gm, INDENT);
    if (shifted === old) return;
    this.#area.setSelectionRange(first, last);
    this.#type(shifted);
    const caret = Math.max(first, start + shifted.length - old.length);
    if (start === end) this.#area.setSelectionRange(caret, caret);
    else this.#area.setSelectionRange(first, first + shifted.length);
  }

  #startOfLine(position) {
    return this.text.slice(0, position).lastIndexOf("\n") + 1;
  }
}
