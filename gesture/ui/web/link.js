// The connection to the frame route. One frame is in flight at a time, so a slow machine drops frames
// instead of falling behind.

const RECONNECT_MS = 1500;
const UNKNOWN_TOKEN = 1008;
const LOST = "The connection to the app was lost. Check that it is still running; this page reconnects by itself.";

class Link {
  #socket = null;
  #retry = 0;

  // `next()` promises what to send. `events` has answered(reply), failed(sentence) and forgotten().
  constructor(parameters, next, events) {
    this.url = new URL(`api/frames?${new URLSearchParams(parameters)}`, location.href);
    this.url.protocol = location.protocol.replace("http", "ws");
    this.next = next;
    this.events = events;
    this.#connect();
  }

  close() {
    clearTimeout(this.#retry);
    this.#socket.onopen = this.#socket.onmessage = this.#socket.onclose = null;
    this.#socket.close();
  }

  #connect() {
    const socket = (this.#socket = new WebSocket(this.url));
    let problem = LOST;
    const send = async () => {
      const message = await this.next();
      if (socket.readyState === WebSocket.OPEN) socket.send(message);
    };
    socket.onopen = send;
    socket.onmessage = ({ data }) => {
      const reply = JSON.parse(data);
      if (reply.problem) {
        problem = reply.problem;
        return;
      }
      if (reply.ended) this.close();
      else if (!reply.waiting) send();
      this.events.answered(reply);
    };
    socket.onclose = ({ code }) => {
      if (code === UNKNOWN_TOKEN) this.events.forgotten();
      // A camera or the app may come back. A file that can't be read stays so.
      const hopeless = problem !== LOST && this.url.searchParams.get("source") === "video";
      if (!hopeless) this.#retry = setTimeout(() => this.#connect(), RECONNECT_MS);
      this.events.failed(problem);
    };
  }
}
