// The zone, dragged on the picture: x, y, width and height in fractions of the frame as the camera gives it.

const STORED_ZONE = "gesture.zone";
const LEAST_ZONE_SIDE = 0.05; // a shorter drag is a click

class ZonePicker {
  zone = JSON.parse(sessionStorage.getItem(STORED_ZONE));
  #size = null;
  #corner = null;

  constructor(root, changed) {
    this.svg = root.querySelector(".outline");
    this.shade = root.querySelector(".zone");
    this.edge = root.querySelector(".zone-edge");
    this.button = root.querySelector(".unzone");
    this.changed = changed;
    this.button.onclick = () => this.#choose(null);
    this.svg.onpointerdown = (event) => {
      if (!this.#size || event.button) return;
      this.#corner = this.#point(event);
      this.svg.setPointerCapture(event.pointerId);
    };
    this.svg.onpointermove = (event) => this.#corner && this.#draw(this.#dragged(event));
    this.svg.onpointerup = (event) => {
      if (!this.#corner) return;
      const zone = this.#dragged(event);
      this.#corner = null;
      this.#choose(Math.min(zone[2], zone[3]) >= LEAST_ZONE_SIDE ? zone : this.zone);
    };
    this.svg.onpointercancel = () => {
      this.#corner = null;
      this.#draw(this.zone);
    };
    this.#draw(this.zone);
  }

  fit(size) {
    if (String(size) === String(this.#size)) return;
    this.#size = size;
    this.#draw(this.zone);
  }

  #choose(zone) {
    this.zone = zone;
    sessionStorage.setItem(STORED_ZONE, JSON.stringify(zone));
    this.#draw(zone);
    this.changed();
  }

  // In whole hundredths, so that the zone's edges add up exactly. The picture is letterboxed, and may be mirrored.
  #point({ clientX, clientY }) {
    const box = this.svg.getBoundingClientRect();
    const [width, height] = this.#size;
    const scale = Math.min(box.width / width, box.height / height);
    const way = this.svg.closest(".mirrored") ? -1 : 1;
    const x = (way * (clientX - box.left - box.width / 2)) / (scale * width);
    const y = (clientY - box.top - box.height / 2) / (scale * height);
    return [x, y].map((offset) => Math.round(100 * Math.min(Math.max(offset + 0.5, 0), 1)));
  }

  #dragged(event) {
    const [[x0, y0], [x1, y1]] = [this.#corner, this.#point(event)];
    return [Math.min(x0, x1), Math.min(y0, y1), Math.abs(x1 - x0), Math.abs(y1 - y0)].map((value) => value / 100);
  }

  #draw(zone) {
    this.button.hidden = !this.zone;
    let [frame, inner] = ["", ""];
    if (zone && this.#size) {
      const [x, y, width, height] = zone.map((fraction, n) => fraction * this.#size[n % 2]);
      frame = `M0 0H${this.#size[0]}V${this.#size[1]}H0Z`;
      inner = `M${x} ${y}h${width}v${height}h${-width}Z`;
    }
    this.shade.setAttribute("d", frame + inner);
    this.edge.setAttribute("d", inner);
  }
}
