#include "test.h"

TEST(empty, checksum("") == 0)
TEST(one_byte, checksum("a") == 0x6161)
TEST(order, checksum("ab") != checksum("ba"))
TEST(wraps, checksum("abcde") == 0xc8f0)
