// The component: plays the source that the page chose. viewer.py puts the other scripts before it.

const ORIGINS = { samples: "Rendered samples", realsense: "RealSense", camera: "Network camera" };
const FACING_THE_USER = ["webcam", "realsense", "camera"];
const LOST = "The connection to the app was lost. Check that it is still running; this page reconnects by itself.";
const MARGIN_BELOW = 12; // pixels
const STORED_SETTINGS = "gesture.settings";

class Viewer {
  #data = {};
  #camera = null;
  #link = null;
  #vigil = null;
  #playing = null; // differs from the chosen source while the samples stand in for a webcam
  #cameraProblem = null;
  #stopped = false;
  #sentZone = null;
  #restoring = null; // the token of the session that was handed the stored settings
  #resumes = false; // whether the samples go on from where they were

  constructor(root) {
    this.root = root;
    this.display = new Display(root);
    this.entries = new Entries(root.querySelector(".entry"));
    this.moves = new Moves(root);
    this.zones = new ZonePicker(root, () => this.#sendZone());
    this.display.find(".retry").onclick = () => (this.#cameraProblem ? this.#camera.open() : this.#start());
    this.display.find(".pause").onclick = () => (this.#stopped ? this.#start() : this.#pause());
    this.display.find(".cameras").onchange = (event) => this.#camera.choose(event.target.value);
  }

  // `page` has rerun(), setZone(zone) and restore(stored).
  update(data, page) {
    if (!data.compact && !this.#settled(data, page)) return;
    const before = this.#data;
    this.#data = data;
    this.page = page;
    this.root.classList.toggle("compact", data.compact);
    this.root.classList.toggle("with-moves", Boolean(data.settings.moves));
    if (data.source !== before.source || data.video?.id !== before.video?.id) {
      this.#playing = null;
      this.#openEntries(data.source);
      this.#start({ resumes: !before.source });
    } else if (data.token !== before.token && !this.#stopped) {
      this.#start();
    }
    this.display.labels(data.labels);
    this.#mirror();
    this.#sendZone();
    requestAnimationFrame(() => this.#fit());
  }

  close() {
    this.#camera?.close();
    this.#link?.close();
    this.#vigil?.close();
    this.#camera = this.#link = this.#vigil = this.#cameraProblem = null;
  }

  // After the user's own Stop, whatever they show is meant anew.
  #pause() {
    this.#stop("Stopped", "Start");
    this.entries.release();
  }

  #stop(text, button) {
    if (!this.display.find(".recording").hidden) this.page.rerun(); // to show what the take has so far
    this.close();
    this.#stopped = true;
    this.display.idle(text);
    this.display.notice(null);
    this.display.cameras([]);
    this.display.say(".origin", null);
    this.display.say(".pause", button);
  }

  #start({ resumes = false } = {}) {
    const { source, video } = this.#data;
    if (source === "video" && !video) return this.#stop("Upload a video to play it here.", null);
    this.#stop("Starting…", "Stop");
    this.#stopped = false;
    this.#resumes = resumes;
    if (source !== "webcam") return this.#play(source);
    this.display.cover("Allow the camera when your browser asks. Frames go only to this app.");
    this.#camera = new Camera(this.display.find("video"), {
      opened: () => {
        this.#cameraProblem = null;
        this.#play("webcam");
      },
      listed: (cameras, id) => this.display.cameras(cameras, id),
      failed: (sentence) => this.#cameraFailed(sentence),
    });
    this.#camera.open();
  }

  #cameraFailed(sentence) {
    // With no camera from the start, the samples show what the page does. They never interrupt a user's entry.
    const standIn = !this.#data.compact && this.#playing !== "webcam";
    this.#cameraProblem = standIn ? `${sentence} Until then, the samples are replayed.` : sentence;
    if (!standIn) {
      this.#link?.close();
      this.display.idle("No camera");
    } else if (!this.#link) {
      this.#play("samples");
    }
    this.display.notice(this.#cameraProblem);
  }

  #play(source) {
    const { display } = this;
    this.#playing = source;
    this.#openEntries(source);
    if (source === "video" && !this.#data.compact) this.entries.clear(); // even if this one won't play
    this.#mirror();
    display.idle("Starting…", "starting");
    display.notice(this.#cameraProblem);
    display.say(".origin", source === "video" ? this.#data.video.name : ORIGINS[source]);
    // Animation frames stop in a hidden tab, and so does the work.
    const whenVisible = () => new Promise((resolve) => requestAnimationFrame(() => resolve("next")));
    const next = source === "webcam" ? () => this.#camera?.take() : whenVisible;
    const parameters = () => ({ token: this.#data.token, source, held: this.entries.held, resumes: this.#resumes });
    this.#link?.close();
    this.#link = new Link(parameters, next, {
      answered: (reply) => this.#answered(reply),
      stalled: (byTheApp) => {
        if (byTheApp) display.idle("No answer from the app. Waiting for it…");
        else if (FACING_THE_USER.includes(source)) display.idle("No picture from the camera. Waiting for it…");
      },
      failed: (sentence) => {
        display.idle(null);
        display.notice(sentence);
      },
      // After a restart or a long sleep, Streamlit reconnects but runs no script, so we'd get no new token.
      forgotten: () => {
        display.idle("Reconnecting…");
        this.page.rerun();
      },
      lost: () => {
        this.close();
        display.idle(null);
        display.notice(LOST, { retry: false });
        this.#vigil = new Vigil(() => this.#start({ resumes: true }));
      },
    });
  }

  #answered(reply) {
    if (reply.waiting) return this.display.cover(reply.waiting);
    if (reply.ended) {
      if (!this.#data.compact) this.entries.follow(reply);
      this.moves.follow(reply.events);
      return this.#stop("The video has ended.", "Play again");
    }
    this.display.show(reply);
    this.display.notice(this.#cameraProblem ?? reply.message, { retry: Boolean(this.#cameraProblem) });
    this.zones.fit(reply.size);
    this.moves.follow(reply.events);
    if (!this.#data.compact) this.entries.follow(reply);
    if (reply.recorded || reply.new_kind) this.page.rerun();
  }

  #openEntries(source) {
    this.entries.open(FACING_THE_USER.includes(source) ? "cameras" : source);
  }

  // A new session gets the tab's stored settings first, or a gesture that is held might be entered as another.
  #settled({ token, settings, restored }, page) {
    const stored = JSON.parse(sessionStorage.getItem(STORED_SETTINGS));
    if (restored || !stored || stored.token === token || JSON.stringify(stored.settings) === JSON.stringify(settings)) {
      sessionStorage.setItem(STORED_SETTINGS, JSON.stringify({ token, settings }));
      return true;
    }
    this.display.idle("Starting…");
    if (this.#restoring !== token) page.restore({ token, settings: stored.settings });
    this.#restoring = token;
    return false;
  }

  // The tab's storage owns the zone, so a restarted app is told it again.
  #sendZone() {
    const { zone } = this.zones;
    const message = `${this.#data.token} ${zone}`;
    if (this.#data.compact || message === this.#sentZone) return;
    if (this.#sentZone || String(zone) !== String(this.#data.zone)) this.page.setZone(zone);
    this.#sentZone = message;
  }

  #mirror() {
    this.root.classList.toggle("mirrored", this.#data.mirror && FACING_THE_USER.includes(this.#playing));
  }

  // Picture, answer and entries take what is left of the window.
  #fit() {
    const scrolled = document.querySelector('[data-testid="stMain"]')?.scrollTop ?? 0;
    const above = this.root.getBoundingClientRect().top + scrolled + MARGIN_BELOW;
    this.root.style.setProperty("--above", `${Math.round(above)}px`);
  }
}

// Streamlit calls this again on every update, and the function it returns when the page is left.
export default function ({ data, parentElement, setTriggerValue, setStateValue }) {
  const viewer = (parentElement.viewer ??= new Viewer(parentElement.querySelector(".viewer")));
  viewer.update(data, {
    rerun: () => setTriggerValue("rerun", true),
    setZone: (zone) => setStateValue("zone", zone ?? []),
    restore: (stored) => setStateValue("stored", stored),
  });
  return () => {
    viewer.close();
    delete parentElement.viewer;
  };
}
