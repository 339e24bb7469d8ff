// The browser's webcam: opening it, saying why it won't open, and getting it back.

const WANTED_SIZE = { width: 1280, height: 720 }; // enough for a hand across a room
const LONGEST_SIDE = 1280;
const JPEG_QUALITY = 0.85;
const BUSY_RETRY_MS = 3000;
const CHOSEN_CAMERA = "gesture.camera";

const CAMERA_PROBLEMS = {
  insecure:
    "Browsers give the camera only to localhost and HTTPS, and this address is plain HTTP. " +
    "Open the app at localhost, through an SSH tunnel if it runs elsewhere, or serve it over HTTPS.",
  denied:
    "Camera permission was denied. Allow the camera with the icon beside the address bar " +
    "(on a Mac, also in System Settings › Privacy & Security › Camera).",
  missing: "No camera was found. Plug one in, or choose another source.",
  busy: "The camera is in use elsewhere. Close the program or browser that has it.",
  unplugged: "The camera was unplugged or switched off. Plug it back in, or choose another source.",
};
const PROBLEM_OF_ERROR = {
  NotAllowedError: "denied",
  SecurityError: "denied",
  NotFoundError: "missing",
  OverconstrainedError: "missing",
};

class Camera {
  #canvas = document.createElement("canvas");
  #listening = new AbortController();
  #stream = null;
  #attempt = 0;
  #problem = null;
  #retry = 0;
  #fresh = false;
  #onFresh = null;

  // `events` has opened(), listed(cameras, id) and failed(sentence).
  constructor(video, events) {
    this.video = video;
    this.events = events;
    const { signal } = this.#listening;
    const recover = () => (this.#problem ? this.open() : this.#list());
    navigator.mediaDevices?.addEventListener("devicechange", recover, { signal });
    navigator.permissions
      ?.query({ name: "camera" })
      .then((permission) => permission.addEventListener("change", recover, { signal }))
      .catch(() => {}); // older browsers can't be asked; they have the "Try again" button
    this.#watchFrames();
  }

  async open(id = localStorage.getItem(CHOSEN_CAMERA)) {
    this.#release();
    if (!navigator.mediaDevices) return this.#fail("insecure");
    const attempt = this.#attempt;
    try {
      const stream = await this.#request(id);
      // The user may have left while the browser was asking for permission.
      if (attempt !== this.#attempt) return stream.getTracks().forEach((track) => track.stop());
      this.#stream = this.video.srcObject = stream;
      stream.getVideoTracks()[0].onended = () => this.#lost();
      await this.video.play();
      this.#problem = null;
      this.events.opened();
      this.#list();
    } catch (error) {
      if (attempt === this.#attempt) this.#fail(PROBLEM_OF_ERROR[error.name] ?? "busy");
    }
  }

  choose(id) {
    localStorage.setItem(CHOSEN_CAMERA, id);
    this.open(id);
  }

  // A JPEG of the first frame that has not been taken yet.
  async take() {
    if (!this.#fresh) await new Promise((resolve) => (this.#onFresh = resolve));
    this.#fresh = false;
    const { videoWidth, videoHeight } = this.video;
    if (!videoWidth) return this.take(); // the camera is being changed
    const scale = Math.min(1, LONGEST_SIDE / Math.max(videoWidth, videoHeight));
    const [width, height] = [videoWidth, videoHeight].map((side) => Math.round(side * scale));
    const canvas = this.#canvas;
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    canvas.getContext("2d", { alpha: false, willReadFrequently: true }).drawImage(this.video, 0, 0, width, height);
    // toBlob would wait for the browser to be idle, which a playing video can put off for several frames.
    const text = atob(canvas.toDataURL("image/jpeg", JPEG_QUALITY).split(",")[1]);
    const jpeg = new Uint8Array(text.length);
    for (let i = 0; i < text.length; i++) jpeg[i] = text.charCodeAt(i);
    return jpeg;
  }

  close() {
    this.#listening.abort();
    this.#release();
  }

  async #request(id) {
    if (id) {
      try {
        return await navigator.mediaDevices.getUserMedia({ video: { ...WANTED_SIZE, deviceId: { exact: id } } });
      } catch (error) {
        if (PROBLEM_OF_ERROR[error.name] !== "missing") throw error;
      }
    }
    return navigator.mediaDevices.getUserMedia({ video: { ...WANTED_SIZE, facingMode: "user" } });
  }

  #watchFrames() {
    this.video.requestVideoFrameCallback(() => {
      if (this.#listening.signal.aborted) return;
      this.#fresh = true;
      this.#onFresh?.();
      this.#watchFrames();
    });
  }

  async #list() {
    const devices = (await navigator.mediaDevices?.enumerateDevices()) ?? [];
    if (this.#listening.signal.aborted) return;
    const cameras = devices.filter((device) => device.kind === "videoinput" && device.deviceId);
    this.events.listed(cameras, this.#stream?.getVideoTracks()[0].getSettings().deviceId);
  }

  // A track ends in the same way whether its camera is pulled out or its permission withdrawn.
  async #lost() {
    const attempt = this.#attempt;
    const permission = await navigator.permissions?.query({ name: "camera" }).catch(() => null);
    if (attempt === this.#attempt) this.#fail(permission?.state === "denied" ? "denied" : "unplugged");
  }

  #fail(problem) {
    this.#release();
    const stillUnplugged = this.#problem === "unplugged" && problem === "missing";
    if (!stillUnplugged) this.#problem = problem;
    // No event tells us when another program lets go of the camera.
    if (problem === "busy") this.#retry = setTimeout(() => this.open(), BUSY_RETRY_MS);
    this.events.failed(CAMERA_PROBLEMS[this.#problem]);
    this.#list();
  }

  #release() {
    this.#attempt += 1;
    clearTimeout(this.#retry);
    this.#stream?.getTracks().forEach((track) => track.stop());
    this.#stream = this.video.srcObject = null;
    this.#fresh = false;
  }
}
