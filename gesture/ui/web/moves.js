// Flashes each move on the picture, and lets slides and turns work a slider and a dial.

// Directions are the person's own, so they hold on the screen that the person faces, mirrored or not.
const SWIPES = new Map([
  ["swipe_left", { arrow: "⇐", text: "Swipe left" }],
  ["swipe_right", { arrow: "⇒", text: "Swipe right" }],
]);
const STEPS = {
  up: { arrow: "↑", text: "Up", slide: 1 },
  down: { arrow: "↓", text: "Down", slide: -1 },
  left: { arrow: "←", text: "Left", slide: -1 },
  right: { arrow: "→", text: "Right", slide: 1 },
  clockwise: { arrow: "↻", text: "Clockwise", turn: 1 },
  anticlockwise: { arrow: "↺", text: "Anticlockwise", turn: -1 },
};
const FLASH_MS = 900;
const SLIDER_STEPS = 10;
const DIAL_STEP_DEGREES = 30;

class Moves {
  #level = SLIDER_STEPS / 2;
  #turns = 0;

  constructor(root) {
    this.root = root;
    [this.flash, this.slider, this.dial] = [".flash", ".slider", ".dial"].map((part) => root.querySelector(part));
    this.#draw();
  }

  follow(events) {
    if (!this.root.classList.contains("with-moves")) return;
    for (const { label, move } of events) {
      const kind = move ? STEPS[move] : SWIPES.get(label);
      if (!kind) continue;
      const { arrow, text, slide = 0, turn = 0 } = kind;
      this.#level = Math.min(Math.max(this.#level + slide, 0), SLIDER_STEPS);
      this.#turns += turn;
      this.#draw();
      this.flash.firstElementChild.textContent = arrow;
      this.flash.lastElementChild.textContent = text;
      this.flash.animate({ opacity: [1, 1, 0] }, FLASH_MS);
    }
  }

  #draw() {
    this.slider.querySelector("i").style.transform = `scaleX(${this.#level / SLIDER_STEPS})`;
    this.slider.querySelector("b").textContent = this.#level;
    this.dial.querySelector("svg").style.rotate = `${this.#turns * DIAL_STEP_DEGREES}deg`;
    this.dial.querySelector("b").textContent = this.#turns;
  }
}
