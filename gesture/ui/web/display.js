// Draws the route's replies. Labels are users' text, so they only ever go into textContent.

const RATE_WINDOW_MS = 1000;
const VERDICTS = {
  unknown: ["?", "Not a gesture it knows"],
  unsure: ["–", "Hold it"],
  ignored: ["–", "Show it to the camera"],
  no_hand: ["–", "Raise a hand"],
  error: ["–", ""],
};

class Display {
  #labels = []; // the model's, for bars at rest
  #frames = 0;
  #windowStart = 0;

  constructor(root) {
    this.root = root;
    this.find = (selector) => root.querySelector(selector);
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
    this.#hands([], []);
    this.#trails([]);
    this.#bars([]);
    this.say(".rate", null);
    this.say(".recording", null);
    this.say(".advice", null);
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
    this.#hands(reply.hands, reply.ignored);
    this.#trails(reply.trails);
    this.#verdict(...(VERDICTS[reply.status] ?? [reply.label, `${Math.round(reply.confidence * 100)}% confident`]));
    this.#bars(reply.readings);
    this.say(".advice", reply.advice);
    this.cover(reply.recording?.countdown?.toString(), "countdown");
    this.say(".recording", reply.recording?.text);
    this.#rate();
  }

  #verdict(label, hint) {
    const wide = label.match(/[^\u0000-\u2e7f]/gu)?.length ?? 0; // a CJK letter is as wide as two others
    this.find(".label").style.setProperty("--letters", label.length + wide);
    this.say(".label", label);
    this.find(".hint").textContent = hint;
  }

  // Gives `parent` as many children as `count`, and one at least, by copying its first.
  #copies(parent, count) {
    while (parent.children.length < count) parent.append(parent.firstElementChild.cloneNode(true));
    while (parent.children.length > Math.max(count, 1)) parent.lastElementChild.remove();
    return [...parent.children];
  }

  #hands(hands, ignored) {
    this.#copies(this.find(".hands"), hands.length).forEach((polygon, n) => {
      polygon.setAttribute("points", hands[n]?.outline.join(" ") ?? "");
    });
    this.find(".ignored").setAttribute("d", ignored.map((outline) => `M${outline.join(" ")}Z`).join(""));
    this.#copies(this.find(".patches"), hands.length).forEach((canvas, n) => {
      const pixels = new ImageData(canvas.width, canvas.height);
      // White on the canvas's black background, with the patch as its opacity.
      pixels.data.fill(255);
      const grey = atob(hands[n]?.patch ?? "");
      for (let i = 0; i < canvas.width * canvas.height; i++) pixels.data[4 * i + 3] = grey.charCodeAt(i);
      canvas.getContext("2d").putImageData(pixels, 0, 0);
    });
  }

  #trails(trails) {
    this.find(".trail").setAttribute("d", trails.map((points) => `M${points.join(" ")}`).join(""));
  }

  #bars(readings) {
    this.#copies(this.find(".bars"), readings.length).forEach((group, hand) => {
      const probabilities = readings[hand]?.probabilities ?? this.#labels.map((label) => [label, 0]);
      const rows = this.#copies(group, probabilities.length);
      group.hidden = !probabilities.length;
      probabilities.forEach(([label, probability], n) => {
        const [name, track, share] = rows[n].children;
        rows[n].classList.toggle("chosen", label === readings[hand]?.label);
        if (name.textContent !== label) name.textContent = label;
        track.firstChild.style.transform = `scaleX(${probability})`;
        share.textContent = `${Math.round(probability * 100)}%`;
      });
    });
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
