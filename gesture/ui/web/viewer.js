// The component: plays the source that the page chose. viewer.py puts camera.js, link.js and display.js before it.

const ORIGINS = { samples: "Rendered samples", realsense: "RealSense" };
const FACING_THE_USER = ["webcam", "realsense"];

class Viewer {
  #data = {};
  #camera = null;
  #link = null;
  #playing = null; // differs from the chosen source while the samples stand in for a webcam
  #cameraProblem = null;
  #stopped = false;

  constructor(root) {
    this.root = root;
    this.display = new Display(root);
    this.display.find(".retry").onclick = () => (this.#cameraProblem ? this.#camera.open() : this.#start());
    this.display.find(".pause").onclick = () => (this.#stopped ? this.#start() : this.#stop("Stopped", "Start"));
    this.display.find(".cameras").onchange = (event) => this.#camera.choose(event.target.value);
  }

  update(data, rerun) {
    const before = this.#data;
    this.#data = data;
    this.rerun = rerun;
    this.root.classList.toggle("compact", data.compact);
    if (data.source !== before.source || data.video?.id !== before.video?.id) {
      this.#playing = null;
      this.display.clearEntered();
      this.#start();
    } else if (data.token !== before.token && !this.#stopped) {
      this.#start();
    }
    this.display.labels(data.labels);
    this.#mirror();
  }

  close() {
    this.#camera?.close();
    this.#link?.close();
    this.#camera = this.#link = this.#cameraProblem = null;
  }

  #stop(text, button) {
    if (!this.display.find(".recording").hidden) this.rerun(); // to show what the take has so far
    this.close();
    this.#stopped = true;
    this.display.idle(text);
    this.display.notice(null);
    this.display.cameras([]);
    this.display.say(".origin", null);
    this.display.say(".pause", button);
  }

  #start() {
    const { source, video } = this.#data;
    if (source === "video" && !video) return this.#stop("Upload a video to play it here.", null);
    this.#stop("Starting…", "Stop");
    this.#stopped = false;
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
    if (source !== this.#playing) display.clearEntered();
    this.#playing = source;
    this.#mirror();
    display.idle("Starting…", "starting");
    display.notice(this.#cameraProblem);
    display.say(".origin", source === "video" ? this.#data.video.name : ORIGINS[source]);
    // Animation frames stop in a hidden tab, and so does the work.
    const whenVisible = () => new Promise((resolve) => requestAnimationFrame(() => resolve("next")));
    const next = source === "webcam" ? () => this.#camera?.take() : whenVisible;
    this.#link?.close();
    this.#link = new Link({ token: this.#data.token, source }, next, {
      answered: (reply) => this.#answered(reply),
      // After a restart or a long sleep, Streamlit reconnects but runs no script, so we'd get no new token.
      forgotten: () => this.rerun(),
      failed: (sentence) => {
        display.idle(null);
        display.notice(sentence);
      },
    });
  }

  #answered(reply) {
    if (reply.waiting) return this.display.cover(reply.waiting);
    if (reply.ended) this.#stop("The video has ended.", "Play again");
    else {
      this.display.show(reply);
      this.display.notice(this.#cameraProblem ?? reply.message, { retry: Boolean(this.#cameraProblem) });
    }
    if (reply.recorded) this.rerun();
  }

  #mirror() {
    this.root.classList.toggle("mirrored", this.#data.mirror && FACING_THE_USER.includes(this.#playing));
  }
}

// Streamlit calls this again on every update, and the function it returns when the page is left.
export default function ({ data, parentElement, setTriggerValue }) {
  const viewer = (parentElement.viewer ??= new Viewer(parentElement.querySelector(".viewer")));
  viewer.update(data, () => setTriggerValue("rerun", true));
  return () => {
    viewer.close();
    delete parentElement.viewer;
  };
}
