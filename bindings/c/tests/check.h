// Assertions and set-up for the tests. Like them, it is both C99 and C++11.
#ifndef CHECK_H
#define CHECK_H

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "lockcast.h"

#define CHECK(condition) check((condition), #condition, __FILE__, __LINE__)
#define GIVES(status, call) CHECK((call) == LOCKCAST_STATUS_##status)
#define OK(call) GIVES(OK, call)
#define FAILS(status, words, call)                                                                 \
  (GIVES(status, call), CHECK(strstr(lockcast_error_message(), words) != NULL))
#define ZEROED(type, name)                                                                         \
  type name;                                                                                       \
  memset(&name, 0, sizeof name)
#define COUNT(array) (sizeof array / sizeof array[0])
#define RULES_PATH "bindings/c/tests/rules.toml"

static inline void check(bool holds, const char *text, const char *file, int line) {
  if (!holds) {
    fprintf(stderr, "%s:%d: %s\nThe last error was: %s\n", file, line, text,
            lockcast_error_message());
    exit(1);
  }
}

// The game of the small rules: `Wind` adds a half, and `Loose` deals its amount.
typedef struct Archery {
  uint32_t shots;
  // If it is set, the hook tries to use it, and fails.
  LockcastWorld *misused;
} Archery;

// Two mages of the small rules, one for each of two players.
typedef struct Duel {
  Archery game;
  LockcastRules *rules;
  LockcastWorld *world;
  LockcastEntity hero, rival;
  LockcastAttributeId health;
  LockcastAbilityId fireball, shoot;
} Duel;

void duel_start(Duel *duel);
void duel_end(Duel *duel);
LockcastGame duel_game(Archery *archery);
LockcastOrder activate(LockcastEntity unit, LockcastAbilityId ability, LockcastEntity target);
double health_of(const LockcastWorld *world, const Duel *duel, LockcastEntity entity);
uint64_t checksum_of(const LockcastWorld *world);

void test_skirmish(const char *fixtures);
void test_world(void);
void test_sessions(void);
void test_bad_arguments(void);

#endif
