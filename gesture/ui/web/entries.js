// The list of entered gestures. The tab's storage keeps it through other pages, a reload and a restart.

const MOST_ENTERED = 200;
const HEADINGS = { cameras: "Entered so far", samples: "Entered by the samples", video: "Entered in the video" };

class Entries {
  #key = null;
  #labels = [];
  #held = "";

  constructor(card) {
    this.card = card;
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
    this.card.dataset.list = name;
    this.card.querySelector(".caption").textContent = this.list.ariaLabel = HEADINGS[name];
    [this.#labels, this.#held] = JSON.parse(sessionStorage.getItem(this.#key)) ?? [[], ""];
    this.list.replaceChildren(...this.#labels.map((label) => this.#chip(label)));
    this.#changed();
  }

  // The last entry, if its gesture is still up: a new connection must not enter it again.
  get held() {
    return this.#held;
  }

  // The steps of a slide or dial are no entries.
  follow({ restarted, events, held }) {
    if (restarted) this.clear();
    const entered = events.filter(({ move }) => !move);
    if (!entered.length && (held ?? "") === this.#held) return;
    for (const { label } of entered) {
      this.#labels.push(label);
      this.list.append(this.#chip(label));
      if (this.#labels.length > MOST_ENTERED) {
        this.#labels.shift();
        this.list.firstChild.remove();
      }
    }
    this.#held = held ?? "";
    this.#changed();
  }

  release() {
    this.#held = "";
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
