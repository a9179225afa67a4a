// Each is an error with a message, and leaves the world as it was.
#include "check.h"

static void refuses_bad_rules(void) {
  LockcastRules *rules;
  FAILS(LOAD, "nowhere.toml", lockcast_rules_load("nowhere.toml", &rules));
  FAILS(BAD_ARGUMENT, "not UTF-8", lockcast_rules_from_toml("\xff", &rules));
  FAILS(NULL_POINTER, "`text`", lockcast_rules_from_toml(NULL, &rules));
  FAILS(LOAD, "duratoin", lockcast_rules_from_toml("[effects.Burn]\nduratoin = '1s'", &rules));
  CHECK(rules == NULL);

  LockcastDiagnostics *diagnostics;
  LockcastDiagnostic found;
  size_t count;
  OK(lockcast_error_diagnostics(&diagnostics));
  OK(lockcast_diagnostics_items(diagnostics, &found, 1, &count));
  CHECK(strcmp(found.code, "unknown_key") == 0 && strcmp(found.suggestion, "duration") == 0);
  CHECK(found.line == 2 && found.column == 1 && found.end_column == 9 && !found.is_warning);
  lockcast_diagnostics_free(diagnostics);
}

static void refuses_short_buffers(const Duel *duel) {
  // On the heap, where valgrind sees a write past the end.
  LockcastEntity *one = (LockcastEntity *)malloc(sizeof *one);
  char *text = (char *)malloc(8);
  size_t count;
  FAILS(SHORT_BUFFER, "2 are needed", lockcast_world_entities(duel->world, one, 1, &count));
  CHECK(count == 2);
  GIVES(NULL_POINTER, lockcast_world_entities(duel->world, NULL, 1, &count));
  GIVES(NULL_POINTER, lockcast_world_entities(duel->world, one, 1, NULL));
  GIVES(BAD_ARGUMENT, lockcast_world_entities(duel->world, one, (size_t)-1, &count));

  LockcastSubject fireball = {LOCKCAST_SUBJECT_KIND_ABILITY, duel->fireball.bits};
  GIVES(SHORT_BUFFER, lockcast_rules_name(duel->rules, fireball, text, 8, &count));
  CHECK(count == 8 && text[0] == '\0');
  GIVES(SHORT_BUFFER, lockcast_rules_name(duel->rules, fireball, NULL, 0, &count));
  free(one);
  free(text);
}

static void refuses_wrong_ids(const Duel *duel, LockcastEntity stale) {
  LockcastWorld *world = duel->world;
  LockcastEntity none = {0};
  LockcastAttributeId unset = {0}, foreign = {999};
  LockcastNum number = {0};
  size_t count;
  bool exists = true;
  FAILS(NO_SUCH_ENTITY, "not in the world",
        lockcast_world_current(world, stale, duel->health, &number));
  GIVES(NO_SUCH_ENTITY, lockcast_world_current(world, none, duel->health, &number));
  GIVES(NO_SUCH_ENTITY, lockcast_world_effects(world, stale, NULL, 0, &count));
  GIVES(NO_SUCH_ENTITY, lockcast_world_set_facing(world, stale, number));
  OK(lockcast_world_exists(world, stale, &exists));
  CHECK(!exists);
  FAILS(BAD_ARGUMENT, "no attribute", lockcast_world_current(world, duel->hero, unset, &number));
  GIVES(OTHER_RULES, lockcast_world_current(world, duel->hero, foreign, &number));
  GIVES(OTHER_RULES, lockcast_world_currents(world, foreign, NULL, 0, &count));
  FAILS(UNKNOWN_NAME, "did you mean `Health`",
        lockcast_rules_attribute(duel->rules, "Helth", &unset));

  LockcastEntity entities[2] = {duel->hero, stale};
  LockcastPoint points[2] = {lockcast_point_from_ints(1, 1), lockcast_point_from_ints(2, 2)};
  GIVES(NO_SUCH_ENTITY, lockcast_world_set_positions(world, entities, points, 2));
}

static void refuses_bad_commands(const Duel *duel) {
  LockcastWorld *world = duel->world;
  LockcastOrder order = activate(duel->hero, duel->fireball, duel->rival);
  order.target_count = 3;
  FAILS(NULL_POINTER, "`targets`", lockcast_world_submit_order(world, &order));
  order.target_count = 0;
  order.kind = LOCKCAST_ORDER_KIND_MOVE_ALONG;
  FAILS(MEANINGLESS, "waypoint", lockcast_world_submit_order(world, &order));
  order.kind = LOCKCAST_ORDER_KIND_MOVE_TO;
  order.point.x.bits = INT64_MIN;
  GIVES(OUT_OF_BOUNDS, lockcast_world_submit_order(world, &order));
  order.kind = LOCKCAST_ORDER_KIND_FROM_BYTES;
  order.bytes = (const uint8_t *)"junk";
  order.byte_count = 4;
  GIVES(MALFORMED, lockcast_world_submit_order(world, &order));
  order.kind = (LockcastOrderKind)1000;
  FAILS(BAD_ARGUMENT, "1000 is no LockcastOrderKind", lockcast_world_submit_order(world, &order));

  ZEROED(LockcastAction, action);
  action.kind = LOCKCAST_ACTION_KIND_HEAL;
  FAILS(MEANINGLESS, "recipient", lockcast_world_submit_action(world, &action));
  action.to = duel->hero;
  action.kind = LOCKCAST_ACTION_KIND_MODIFY;
  action.attribute = duel->health;
  action.operation = (LockcastOperation)5;
  GIVES(BAD_ARGUMENT, lockcast_world_submit_action(world, &action));
  action.kind = LOCKCAST_ACTION_KIND_COMPILED;
  GIVES(NULL_POINTER, lockcast_world_submit_action(world, &action));
}

static void refuses_bad_states(const Duel *duel) {
  LockcastBuffer snapshot;
  LockcastReplay *replay;
  LockcastWorld *gameless;
  LockcastCheckpoint forged = {1, 2, 3};
  GIVES(UNKNOWN_CHECKPOINT, lockcast_world_restore(duel->world, forged));
  OK(lockcast_world_snapshot(duel->world, &snapshot));
  FAILS(SNAPSHOT, "truncated",
        lockcast_world_load(duel->world, snapshot.bytes, snapshot.length - 1));
  GIVES(REPLAY, lockcast_replay_from_bytes(snapshot.bytes, snapshot.length, &replay));
  OK(lockcast_world_from_snapshot(duel->rules, snapshot.bytes, snapshot.length, NULL, &gameless));
  FAILS(MISSING_CALC, "Wind", lockcast_world_step(gameless));
  OK(lockcast_world_free(gameless));
  lockcast_buffer_free(&snapshot);
  lockcast_buffer_free(&snapshot);
}

static void drops_the_commands_of_a_hook_that_fails(Duel *duel) {
  LockcastOrder order = activate(duel->hero, duel->shoot, duel->rival);
  duel->game.misused = duel->world;
  OK(lockcast_world_submit_order(duel->world, &order));
  FAILS(GAME, "`Loose`", lockcast_world_step(duel->world));
  OK(lockcast_world_step(duel->world));
  CHECK(health_of(duel->world, duel, duel->rival) == 100);
}

// The rest of a call's arguments are all zeros, so it has to stop at the first that it needs.
static void refuses_null_in_every_call(void) {
  int calls = 0;
#include "null_calls.inc"
  CHECK(calls > 150);
}

void test_bad_arguments(void) {
  Duel duel;
  duel_start(&duel);
  ZEROED(LockcastSpawn, spawn);
  ZEROED(LockcastAction, despawn);
  despawn.kind = LOCKCAST_ACTION_KIND_DESPAWN;
  OK(lockcast_world_spawn(duel.world, &spawn, &despawn.to));
  OK(lockcast_world_submit_action(duel.world, &despawn));
  OK(lockcast_world_step(duel.world));

  uint64_t before = checksum_of(duel.world);
  GIVES(NULL_POINTER, lockcast_world_spawn(duel.world, &spawn, NULL));
  refuses_null_in_every_call();
  refuses_bad_rules();
  refuses_short_buffers(&duel);
  refuses_wrong_ids(&duel, despawn.to);
  refuses_bad_commands(&duel);
  refuses_bad_states(&duel);
  CHECK(checksum_of(duel.world) == before);
  drops_the_commands_of_a_hook_that_fails(&duel);
  duel_end(&duel);
}
