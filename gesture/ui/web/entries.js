// The list of entered gestures. The tab's storage keeps it through other pages, a reload and a restart.

const MOST_ENTERED = 200;

class Entries {
  #key = null;
  #labels = [];
  #held = "";

  constructor(card) {
    this.list = card.querySelector(".entered");
    this.buttons = card.querySelectorAll("button");
    card.querySelector(".clear").onclick = () => this.clear();
    card.querySelector(".undo").onclick = () => {
      this.#labels.pop();
      this.list.lastChild.remove();
      this.#changed();
    };
    this.#changed();
  }

  // Cameras share one list. A recording has its own, so that playing one loses nothing that a user entered.
  open(name) {
    this.#key = `gesture.entered.${name}`;
    [this.#labels, this.#held] = JSON.parse(sessionStorage.getItem(this.#key)) ?? [[], ""];
    this.list.replaceChildren(...this.#labels.map((label) => this.#chip(label)));
    this.#changed();
  }

  // The last entry, if its gesture is still up: a new connection must not enter it again.
  get held() {
    return this.#held;
  }

  follow({ restarted, entered, held }) {
    if (restarted) this.clear();
    if (entered !== null) {
      this.#labels.push(entered);
      this.list.append(this.#chip(entered));
      if (this.#labels.length > MOST_ENTERED) {
        this.#labels.shift();
        this.list.firstChild.remove();
      }
    } else if ((held ?? "") === this.#held) return;
    this.#held = held ?? "";
    this.#changed();
  }

  clear() {
    this.#labels = [];
    this.#held = "";
    this.list.replaceChildren();
    this.#changed();
  }

  #chip(label) {
    return Object.assign(document.createElement("span"), { textContent: label });
  }

  #changed() {
    for (const button of this.buttons) button.disabled = !this.#labels.length;
    this.list.scrollLeft = this.list.scrollWidth;
    if (this.#key) sessionStorage.setItem(this.#key, JSON.stringify([this.#labels, this.#held]));
  }
}
