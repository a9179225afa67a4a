import { Resource, call } from "./core.js";
import type { AbilityFacts, Diagnostic, EffectFacts, Json } from "./types.js";

/** The tables of the rules whose definitions have names. */
type Section = "attributes" | "effects" | "abilities" | "damage" | "projectiles" | "units" | "cues";

/** Compiled rules, which never change. Whatever loads them throws `load`, with every error as a diagnostic. */
export class Rules extends Resource {
  static fromToml(text: string): Rules {
    return new Rules(call("new_rules", "from_toml", text));
  }

  static fromJson(text: string): Rules {
    return new Rules(call("new_rules", "from_json", text));
  }

  /** Reads what `toBytes` wrote. */
  static fromBytes(bytes: Uint8Array): Rules {
    return new Rules(call("new_rules", "from_bytes", bytes));
  }

  /** Starts rules that are merged from several files. */
  static builder(): RulesBuilder {
    return new RulesBuilder();
  }

  /** A hash of their names and meaning. Peers must agree on it. */
  get fingerprint(): bigint {
    return call("rules", "fingerprint", this);
  }

  /** Ticks in a second. */
  get tickRate(): number {
    return call("rules", "tick_rate", this);
  }

  /** The attribute that is `game.life`. */
  get life(): string | undefined {
    return call("rules", "life", this);
  }

  /** The attribute that is `game.speed`. */
  get speed(): string | undefined {
    return call("rules", "speed", this);
  }

  warnings(): Diagnostic[] {
    return call("rules", "warnings", this);
  }

  toBytes(): Uint8Array {
    return call("rules", "to_bytes", this);
  }

  attributes(): string[] {
    return call("rules", "attributes", this);
  }

  tags(): string[] {
    return call("rules", "tags", this);
  }

  effects(): string[] {
    return call("rules", "effects", this);
  }

  abilities(): string[] {
    return call("rules", "abilities", this);
  }

  damageTypes(): string[] {
    return call("rules", "damage_types", this);
  }

  projectiles(): string[] {
    return call("rules", "projectiles", this);
  }

  units(): string[] {
    return call("rules", "units", this);
  }

  /** The calcs that a game must supply. */
  calcs(): string[] {
    return call("rules", "calcs", this);
  }

  /** A definition's `meta`, as in `meta("abilities", "Fireball")`. */
  meta(section: Section, name: string): { [key: string]: Json } | undefined {
    return call("rules", "meta", this, section, name);
  }

  /** What is true of an ability for every caster. */
  abilityFacts(ability: string): AbilityFacts {
    return call("rules", "ability_facts", this, ability);
  }

  effectFacts(effect: string): EffectFacts {
    return call("rules", "effect_facts", this, effect);
  }
}

/** Merges files into one set of rules. Errors give each `name` as its file. */
export class RulesBuilder {
  readonly #steps: [string, [string, string]][] = [];

  toml(name: string, text: string): this {
    this.#steps.push(["toml", [name, text]]);
    return this;
  }

  json(name: string, text: string): this {
    this.#steps.push(["json", [name, text]]);
    return this;
  }

  /** Hands over a sheet. `name` is its `file`, as the rules write it. */
  sheet(name: string, text: string): this {
    this.#steps.push(["sheet", [name, text]]);
    return this;
  }

  /** Lays a file over the rules and the earlier patches. */
  patchToml(name: string, text: string): this {
    this.#steps.push(["patch_toml", [name, text]]);
    return this;
  }

  patchJson(name: string, text: string): this {
    this.#steps.push(["patch_json", [name, text]]);
    return this;
  }

  /** Overrides one key, as in `set("abilities.Nova.cooldown", "2s")`. */
  set(path: string, value: string): this {
    this.#steps.push(["set", [path, value]]);
    return this;
  }

  build(): Rules {
    return new Rules(call("new_rules", "build", this.#steps));
  }
}
