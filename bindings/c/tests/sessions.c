// Two peers over UDP on loopback, each with a game whose state must be rolled back.
#include "check.h"

enum { LAST_TICK = 24, SHOTS = 3 };

static void count_tick(void *user, const LockcastWorld *world) {
  uint64_t checksum;
  OK(lockcast_world_checksum(world, &checksum));
  ++*(int *)user;
}

static void connect_pair(Duel duels[2], LockcastSession *sessions[2]) {
  LockcastTransport *transports[2];
  uint16_t ports[2];
  for (int at = 0; at < 2; at++) {
    duel_start(&duels[at]);
    OK(lockcast_transport_udp("127.0.0.1:0", &transports[at]));
    OK(lockcast_transport_port(transports[at], &ports[at]));
  }
  for (uint16_t at = 0; at < 2; at++) {
    char address[32];
    snprintf(address, sizeof address, "127.0.0.1:%d", ports[1 - at]);
    LockcastSettings settings = lockcast_settings_new(at, 2);
    settings.last_tick = LAST_TICK;
    settings.input_delay = 0;
    FAILS(MISUSE, "no address for player",
          lockcast_session_new(duels[at].world, transports[at], &settings, &sessions[at]));
    OK(lockcast_transport_set_address(transports[at], (uint16_t)(1 - at), address));
    OK(lockcast_session_new(duels[at].world, transports[at], &settings, &sessions[at]));
    FAILS(MEANINGLESS, "taken", lockcast_transport_port(transports[at], &ports[at]));
    OK(lockcast_transport_free(transports[at]));
  }
}

void test_sessions(void) {
  Duel duels[2];
  LockcastSession *sessions[2];
  const LockcastWorld *worlds[2];
  connect_pair(duels, sessions);
  OK(lockcast_session_world(sessions[0], &worlds[0]));
  OK(lockcast_session_world(sessions[1], &worlds[1]));
  OK(lockcast_session_chat(sessions[0], (const uint8_t *)"glhf", 4));

  LockcastProgress progress[2] = {LOCKCAST_PROGRESS_CONNECTING, LOCKCAST_PROGRESS_CONNECTING};
  int ticks_run = 0, sent = 0, chats = 0;
  for (uint64_t round = 0;
       progress[0] != LOCKCAST_PROGRESS_FINISHED || progress[1] != LOCKCAST_PROGRESS_FINISHED;
       round++) {
    CHECK(round < 2000);
    OK(lockcast_session_advance(sessions[0], round * 50000, count_tick, &ticks_run, &progress[0]));
    // Player 0 has already run this tick, so each of these orders makes it roll back.
    if (progress[0] == LOCKCAST_PROGRESS_ADVANCED && sent < SHOTS) {
      LockcastOrder order = activate(duels[1].rival, duels[1].shoot, duels[1].hero);
      uint32_t tick;
      OK(lockcast_session_send(sessions[1], &order, &tick));
      sent++;
    }
    OK(lockcast_session_advance(sessions[1], round * 50000, NULL, NULL, &progress[1]));

    LockcastSessionEvent events[32];
    size_t count;
    OK(lockcast_session_take_events(sessions[1], events, COUNT(events), &count));
    for (size_t at = 0; at < count; at++) {
      chats += events[at].kind == LOCKCAST_SESSION_EVENT_KIND_CHAT && events[at].byte_count == 4 &&
               memcmp(events[at].bytes, "glhf", 4) == 0;
    }
  }

  LockcastStatistics statistics;
  OK(lockcast_session_statistics(sessions[0], &statistics));
  CHECK(statistics.rollbacks > 0 && ticks_run > LAST_TICK && chats == 1);
  CHECK(checksum_of(worlds[0]) == checksum_of(worlds[1]));
  CHECK(duels[0].game.shots == SHOTS && duels[1].game.shots == SHOTS);
  CHECK(health_of(worlds[0], &duels[0], duels[0].hero) == 100 - SHOTS * 10.5);
  FAILS(BORROWED, "session", lockcast_world_step((LockcastWorld *)worlds[0]));
  GIVES(BORROWED, lockcast_world_free((LockcastWorld *)worlds[0]));

  OK(lockcast_session_leave(sessions[0]));
  OK(lockcast_session_free(sessions[1]));
  duel_end(&duels[0]);
  duel_end(&duels[1]);
}
