import { type HeldOrder, Order } from "./commands.js";
import { Resource, call } from "./core.js";
import type { Game } from "./game.js";
import { type Transport, WebSocketTransport } from "./transport.js";
import type { Event, EventKind, Player, Progress, Seat, Statistics, Tick } from "./types.js";
import { type View, WorldView, lend } from "./view.js";
import type { World } from "./world.js";

/** Times are in milliseconds. */
export interface Settings {
  /** By default, a WebSocket to `ws://` and the invite's address. */
  transport?: Transport;
  /** How many ticks it may predict. 0 is lockstep. */
  predictionWindow?: number;
  /** How many ticks after it is sent an order runs. */
  inputDelay?: number;
  /** If this is more than `inputDelay`, the delay follows the ping between the two. */
  maxInputDelay?: number;
  /** How long the relay may be silent before the match is lost. */
  timeout?: number;
  /** The match ends on this tick at the latest. */
  lastTick?: Tick;
  /** How long a tick takes, if not what the rules say. */
  tickTime?: number;
  /** The kinds of event that `confirmed` carries. */
  confirmedEvents?: readonly EventKind[];
  /** Whether a peer that is out of step loads another's state, and plays on. */
  resync?: boolean;
}

export type SessionEvent =
  | { kind: "started" | "unpaused" | "reconnecting" | "reconnected" | "other" }
  | { kind: "confirmed"; tick: Tick; checksum: bigint; events: Event[] }
  | { kind: "interrupted" | "resumed" | "kicked"; player: Player }
  | { kind: "disconnected" | "rejoined" | "out_of_step"; player: Player; tick: Tick }
  | { kind: "joined_late" | "loaded"; tick: Tick }
  | { kind: "chat"; player: Player; bytes: Uint8Array }
  | { kind: "paused"; player?: Player }
  | { kind: "backlog"; ticks: Tick }
  | { kind: "unplayed"; orders: Order[]; messages: Uint8Array[] };

/**
 * A seat at a relay, with rollback. Call `advance` at the rules' tick rate, and `poll` on the frames
 * between. If either throws for the match's sake, every later call does too.
 */
export class Session extends Resource {
  /** Its last ticks may be predictions. */
  readonly world = new WorldView(this);
  readonly game: Game | undefined;
  readonly #transport: Transport;

  private constructor(handle: number, game: Game | undefined, transport: Transport) {
    super(handle);
    this.game = game;
    this.#transport = transport;
  }

  /** Joins with the text of an invite. The match starts from a copy of `world`, with its game. */
  static join(world: World, invite: string, settings: Settings = {}): Session {
    const handle = call<number>("new_session", "join", world, invite, settings);
    const transport = settings?.transport ?? new WebSocketTransport(`ws://${call("new_session", "address", invite)}/`);
    return new Session(handle, world.game, transport);
  }

  /**
   * Corrects what was mispredicted, and runs the next tick if it may. `now` is in milliseconds, as
   * from `performance.now()`. `observe` sees every tick that runs, again or for the first time.
   */
  advance(now: number, observe?: (world: View) => void): Progress {
    return this.#exchange(() => call("session", "advance", this, now, observe && (() => lend(observe))));
  }

  /** Sends and receives, without running a tick. */
  poll(now: number): void {
    this.#exchange(() => call("session", "poll", this, now));
  }

  #exchange<Result>(run: () => Result): Result {
    call("session", "deliver", this, this.#transport.receive());
    try {
      return run();
    } finally {
      call<Uint8Array[]>("session", "take_outgoing", this).forEach((datagram) => this.#transport.send(datagram));
    }
  }

  /** Takes what has happened since the last call. Events are kept until they are taken. */
  takeEvents(): SessionEvent[] {
    const events = call<{ orders?: HeldOrder[] }[]>("session", "take_events", this);
    return events.map((event) => (event.orders ? { ...event, orders: event.orders.map(Order.held) } : event) as SessionEvent);
  }

  /** Gives the local player's order, and says the earliest tick on which it can run. */
  send(order: Order): Tick {
    return call("session", "send", this, order);
  }

  /** Gives bytes of the game's own, which every peer's `beforeTick` gets. */
  sendMessage(bytes: Uint8Array): Tick {
    return call("session", "send_message", this, bytes);
  }

  /** Sends bytes that wait for no tick. */
  chat(bytes: Uint8Array): void {
    call("session", "chat", this, bytes);
  }

  pause(): void {
    call("session", "pause", this);
  }

  resume(): void {
    call("session", "resume", this);
  }

  /** Votes to put a player out. */
  kick(player: Player): void {
    call("session", "kick", this, player);
  }

  /** The local player. For a spectator it is the count of players, which is nobody. */
  get player(): Player {
    return call("session", "player", this);
  }

  /** The last tick that will not be run again. */
  get confirmedTick(): Tick {
    return call("session", "confirmed_tick", this);
  }

  get inputDelay(): Tick {
    return call("session", "input_delay", this);
  }

  /** How far it has yet to catch up with the relay. */
  get ticksBehind(): Tick {
    return call("session", "ticks_behind", this);
  }

  seats(): Seat[] {
    return call("session", "seats", this);
  }

  statistics(): Statistics {
    return call("session", "statistics", this);
  }

  /** Tells the others, closes the transport, and frees the session with its world. */
  leave(): void {
    call<Uint8Array[]>("leave_session", "leave", this).forEach((datagram) => this.#transport.send(datagram));
    this.#transport.close?.();
  }
}
