#include "test.h"

TEST(seconds, duration_seconds("45s") == 45)
TEST(combined, duration_seconds("1h30m") == 5400)
TEST(unknown_unit, duration_seconds("3y") == -1)
TEST(no_number, duration_seconds("h") == -1)
