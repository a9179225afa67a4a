// Run from the project's root, with the folder that the `fixtures` example wrote.
#include "check.h"

int main(int argc, char **argv) {
  CHECK(argc == 2);
  CHECK(strcmp(lockcast_version(), LOCKCAST_VERSION) == 0);
  test_world();
  test_bad_arguments();
  test_sessions();
  test_skirmish(argv[1]);
  return 0;
}
