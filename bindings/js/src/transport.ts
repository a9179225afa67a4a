/** Carries datagrams to and from a relay. They may be lost, repeated or reordered. */
export interface Transport {
  send(datagram: Uint8Array): void;
  /** Takes those that have arrived. */
  receive(): Uint8Array[];
  close?(): void;
}

/** In milliseconds. A relay sends several times a second, so a connection that is silent for long is dead. */
const [REDIAL_INTERVAL, SILENCE] = [500, 4000];
/** A hidden tab takes nothing in, and a stalled socket sends nothing. Neither may fill memory. */
const [MAX_WAITING_DATAGRAMS, MAX_WAITING_BYTES] = [4096, 65536];

/** One binary message for each datagram. It connects when it first sends, and again whenever the connection fails. */
export class WebSocketTransport implements Transport {
  readonly #url: string;
  readonly #Socket: typeof WebSocket;
  #socket: WebSocket | undefined;
  #arrived: Uint8Array[] = [];
  #lastHeard = -Infinity;

  /** Node has no `WebSocket` before version 22, so pass one, such as that of the `ws` package. */
  constructor(url: string | URL, Socket: new (url: string) => unknown = WebSocket) {
    this.#url = String(url);
    this.#Socket = Socket as typeof WebSocket;
  }

  send(datagram: Uint8Array): void {
    const socket = this.#socket;
    const patience = socket && socket.readyState <= socket.OPEN ? SILENCE : REDIAL_INTERVAL;
    if (performance.now() - this.#lastHeard > patience) this.#dial();
    else if (socket && socket.readyState === socket.OPEN && socket.bufferedAmount < MAX_WAITING_BYTES) socket.send(datagram);
  }

  receive(): Uint8Array[] {
    return this.#arrived.splice(0);
  }

  close(): void {
    this.#socket?.close();
    this.#socket = undefined;
  }

  #dial(): void {
    this.close();
    this.#lastHeard = performance.now();
    const socket = (this.#socket = new this.#Socket(this.#url));
    socket.binaryType = "arraybuffer";
    // The session notices the silence, and `send` dials again.
    socket.onerror = () => {};
    socket.onmessage = ({ data }) => {
      this.#lastHeard = performance.now();
      if (data instanceof ArrayBuffer && this.#arrived.length < MAX_WAITING_DATAGRAMS) this.#arrived.push(new Uint8Array(data));
    };
  }
}
