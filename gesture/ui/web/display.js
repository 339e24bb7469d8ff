// Draws the route's replies. Labels are users' text, so they only ever go into textContent.

const RATE_WINDOW_MS = 1000;
const MOST_ENTERED = 200;
const VERDICTS = {
  unknown: ["?", "Not a gesture it knows"],
  unsure: ["–", "Hold it"],
  no_hand: ["–", "Raise a hand"],
  error: ["–", ""],
};

class Display {
  #labels = []; // the model's, for bars at rest
  #barred = "";
  #frames = 0;
  #windowStart = 0;

  constructor(root) {
    this.root = root;
    this.find = (selector) => root.querySelector(selector);
    this.find(".clear").onclick = () => this.clearEntered();
    this.find(".undo").onclick = () => {
      this.find(".entered").lastChild?.remove();
      this.#enableEntryButtons();
    };
  }

  // Hides the element when there is no text.
  say(selector, text) {
    const element = this.find(selector);
    element.hidden = !text;
    if (element.textContent !== (text ?? "")) element.textContent = text ?? "";
  }

  notice(sentence, { retry = true } = {}) {
    this.find(".notice").hidden = !sentence;
    this.find(".retry").hidden = !retry;
    this.say(".sentence", sentence);
  }

  cover(text, style = "") {
    this.say(".cover", text);
    this.find(".cover").className = `cover ${style}`;
  }

  cameras(cameras, id) {
    const select = this.find(".cameras");
    select.hidden = cameras.length < 2;
    select.replaceChildren(...cameras.map((camera, n) => new Option(camera.label || `Camera ${n + 1}`, camera.deviceId)));
    if (id) select.value = id;
  }

  // Forgets the last frame, so that nothing stale passes for an answer.
  idle(text, style) {
    this.root.dataset.status = "idle";
    this.cover(text, style);
    this.find("img").hidden = true;
    this.#verdict("–", "");
    this.#hand(null);
    this.#bars([]);
    this.say(".rate", null);
    this.say(".recording", null);
    this.#windowStart = 0;
  }

  labels(labels) {
    this.#labels = labels;
    if (this.root.dataset.status === "idle") this.#bars([]);
  }

  show(reply) {
    this.root.dataset.status = reply.status;
    const image = this.find("img");
    image.hidden = !reply.picture;
    if (reply.picture) image.src = `data:image/jpeg;base64,${reply.picture}`;
    this.find(".outline").setAttribute("viewBox", `-0.5 -0.5 ${reply.size.join(" ")}`);
    this.#hand(reply.hand);
    const confidence = new Map(reply.probabilities).get(reply.label);
    this.#verdict(...(VERDICTS[reply.status] ?? [reply.label, `${Math.round(confidence * 100)}% confident`]));
    this.#bars(reply.probabilities, reply.label);
    if (reply.entered !== null) this.#enter(reply.entered);
    this.cover(reply.recording?.countdown?.toString(), "countdown");
    this.say(".recording", reply.recording?.text);
    this.#rate();
  }

  clearEntered() {
    this.find(".entered").replaceChildren();
    this.#enableEntryButtons();
  }

  #verdict(label, hint) {
    const wide = label.match(/[^\u0000-\u2e7f]/gu)?.length ?? 0; // a CJK letter is as wide as two others
    this.find(".label").style.setProperty("--letters", label.length + wide);
    this.say(".label", label);
    this.find(".hint").textContent = hint;
  }

  #hand(hand) {
    this.find("polygon").setAttribute("points", hand?.outline.join(" ") ?? "");
    const canvas = this.find(".patch");
    const pixels = new ImageData(canvas.width, canvas.height);
    // White on the canvas's black background, with the patch as its opacity.
    pixels.data.fill(255);
    const grey = atob(hand?.patch ?? "");
    for (let i = 0; i < canvas.width * canvas.height; i++) pixels.data[4 * i + 3] = grey.charCodeAt(i);
    canvas.getContext("2d").putImageData(pixels, 0, 0);
  }

  #bars(probabilities, chosen) {
    if (!probabilities.length) probabilities = this.#labels.map((label) => [label, 0]);
    const bars = this.find(".bars");
    const labels = JSON.stringify(probabilities.map(([label]) => label));
    if (labels !== this.#barred) {
      this.#barred = labels;
      bars.replaceChildren(...probabilities.map(() => this.find(".bar").content.cloneNode(true)));
    }
    probabilities.forEach(([label, probability], n) => {
      const row = bars.children[n];
      row.classList.toggle("chosen", label === chosen);
      row.querySelector(".name").textContent = label;
      row.querySelector("i").style.transform = `scaleX(${probability})`;
      row.querySelector(".share").textContent = `${Math.round(probability * 100)}%`;
    });
  }

  #enter(label) {
    const entered = this.find(".entered");
    entered.appendChild(document.createElement("span")).textContent = label;
    if (entered.children.length > MOST_ENTERED) entered.firstChild.remove();
    entered.scrollLeft = entered.scrollWidth;
    this.#enableEntryButtons();
  }

  #enableEntryButtons() {
    this.find(".clear").disabled = this.find(".undo").disabled = !this.find(".entered").firstChild;
  }

  #rate() {
    const now = performance.now();
    const elapsed = now - this.#windowStart;
    this.#frames += 1;
    if (this.#windowStart && elapsed < RATE_WINDOW_MS) return;
    if (this.#windowStart) this.say(".rate", `${Math.round((1000 * this.#frames) / elapsed)} frames/s`);
    this.#frames = 0;
    this.#windowStart = now;
  }
}
