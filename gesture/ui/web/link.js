// The connection to the frame route. One frame is in flight at a time, so a slow machine drops frames
// instead of falling behind.

const RECONNECT_MS = 1500;
const STALLED_MS = 1500;
const UNKNOWN_TOKEN = 1008;
const STREAMLIT_DIALOG_CLOSE = '[data-testid="stDialog"] button[aria-label="Close"]';

class Link {
  #socket = null;
  #retry = 0;
  #stall = 0;

  // `parameters()` gives the query, and `next()` promises what to send. `events` has answered(reply),
  // stalled(byTheApp), failed(sentence), forgotten() and lost().
  constructor(parameters, next, events) {
    this.parameters = parameters;
    this.next = next;
    this.events = events;
    this.#connect();
  }

  close() {
    clearTimeout(this.#retry);
    clearTimeout(this.#stall);
    this.#socket.onopen = this.#socket.onmessage = this.#socket.onclose = null;
    this.#socket.close();
  }

  #connect() {
    const parameters = this.parameters();
    const url = new URL(`api/frames?${new URLSearchParams(parameters)}`, location.href);
    url.protocol = location.protocol.replace("http", "ws");
    const socket = (this.#socket = new WebSocket(url));
    let problem = null;
    let asked = false;
    const send = async () => {
      asked = false;
      const message = await this.next();
      asked = true;
      if (socket.readyState === WebSocket.OPEN) socket.send(message);
    };
    socket.onopen = send;
    socket.onmessage = ({ data }) => {
      const reply = JSON.parse(data);
      clearTimeout(this.#stall);
      if (reply.problem) {
        problem = reply.problem;
        return;
      }
      if (reply.ended) this.close();
      else if (!reply.waiting) {
        this.#stall = setTimeout(() => this.events.stalled(asked), STALLED_MS);
        if (reply.stalled) return this.events.stalled(false);
        send();
      }
      this.events.answered(reply);
    };
    socket.onclose = ({ code }) => {
      clearTimeout(this.#stall);
      if (!problem && code !== UNKNOWN_TOKEN) return this.events.lost();
      // A camera may come back. A file that can't be read stays so.
      if (!problem || parameters.source !== "video") this.#retry = setTimeout(() => this.#connect(), RECONNECT_MS);
      if (problem) this.events.failed(problem);
      else this.events.forgotten();
    };
  }
}

// Waits for the app to come back. Meanwhile it shuts Streamlit's own dialog, which would cover our notice.
class Vigil {
  #dialogs = new MutationObserver(() => this.#shutDialog());
  #asking = new AbortController();
  #retry = 0;

  constructor(back) {
    this.back = back;
    this.#dialogs.observe(document.body, { childList: true, subtree: true });
    this.#shutDialog();
    this.#wait();
  }

  close() {
    clearTimeout(this.#retry);
    this.#asking.abort();
    this.#dialogs.disconnect();
  }

  #shutDialog() {
    document.querySelector(STREAMLIT_DIALOG_CLOSE)?.click();
  }

  #wait() {
    this.#retry = setTimeout(async () => {
      const { signal } = this.#asking;
      const health = await fetch("_stcore/health", { signal, cache: "no-store" }).catch(() => null);
      if (signal.aborted) return;
      if (health?.ok) this.back();
      else this.#wait();
    }, RECONNECT_MS);
  }
}
