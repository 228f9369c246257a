#include "test.h"

TEST(same, !version_is_older("1.2", "1.2"))
TEST(older, version_is_older("1.2", "1.3"))
TEST(numeric, version_is_older("1.9", "1.10"))
TEST(longer, version_is_older("1.2", "1.2.1"))
