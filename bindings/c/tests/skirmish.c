// The skirmish, against what the Rust crate made of it.
#include <inttypes.h>

#include "check.h"

// It leaves a NUL after the bytes.
static uint8_t *read_fixture(const char *folder, const char *name, size_t *count) {
  char path[1024];
  snprintf(path, sizeof path, "%s/%s", folder, name);
  FILE *file = fopen(path, "rb");
  CHECK(file && fseek(file, 0, SEEK_END) == 0);
  *count = (size_t)ftell(file);
  rewind(file);
  uint8_t *bytes = (uint8_t *)calloc(*count + 1, 1);
  CHECK(bytes && fread(bytes, 1, *count, file) == *count);
  fclose(file);
  return bytes;
}

static void run(const LockcastScenario *scenario, LockcastWorld *world, int ticks) {
  LockcastOutcome outcome;
  while (ticks-- &&
         lockcast_scenario_outcome(scenario, world, &outcome) == LOCKCAST_STATUS_ABSENT) {
    OK(lockcast_scenario_submit(scenario, world));
    OK(lockcast_world_step(world));
  }
}

void test_skirmish(const char *fixtures) {
  size_t count;
  uint8_t *text = read_fixture(fixtures, "skirmish.checksum", &count);
  uint64_t native = strtoull((const char *)text, NULL, 16), seed;
  free(text);
  uint8_t *from_rust = read_fixture(fixtures, "skirmish.snapshot", &count);

  LockcastScenario *scenario;
  LockcastRules *rules;
  LockcastWorld *world, *loaded;
  OK(lockcast_scenario_load("definitions/scenarios/skirmish.toml", &scenario));
  OK(lockcast_scenario_seed(scenario, &seed));
  OK(lockcast_scenario_rules(scenario, &rules));
  OK(lockcast_scenario_world(scenario, seed, NULL, &world));
  run(scenario, world, 100);

  // Rust took its snapshot on this tick.
  LockcastBuffer snapshot;
  OK(lockcast_world_snapshot(world, &snapshot));
  CHECK(snapshot.length == count && memcmp(snapshot.bytes, from_rust, count) == 0);
  lockcast_buffer_free(&snapshot);
  OK(lockcast_world_from_snapshot(rules, from_rust, count, NULL, &loaded));
  free(from_rust);
  CHECK(checksum_of(loaded) == checksum_of(world));

  // A misprediction, and the way back from it.
  LockcastCheckpoint checkpoint;
  OK(lockcast_world_checkpoint(world, &checkpoint));
  ZEROED(LockcastAction, despawn);
  despawn.kind = LOCKCAST_ACTION_KIND_DESPAWN;
  OK(lockcast_scenario_entity(scenario, "red_mage", &despawn.to));
  OK(lockcast_world_submit_action(world, &despawn));
  run(scenario, world, 8);
  run(scenario, loaded, 8);
  CHECK(checksum_of(loaded) != checksum_of(world));
  OK(lockcast_world_restore(world, checkpoint));
  OK(lockcast_world_forget_checkpoints(world));
  run(scenario, world, 8);
  CHECK(checksum_of(loaded) == checksum_of(world));

  LockcastOutcome outcome;
  run(scenario, world, 1000000);
  OK(lockcast_scenario_outcome(scenario, world, &outcome));
  CHECK(checksum_of(world) == native);
  printf("The skirmish ends on tick %" PRIu32 " with the native checksum, %016" PRIx64 "\n",
         outcome.tick, native);

  OK(lockcast_world_free(loaded));
  OK(lockcast_world_free(world));
  lockcast_rules_free(rules);
  lockcast_scenario_free(scenario);
}
