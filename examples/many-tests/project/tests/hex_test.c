#include "test.h"

TEST(digit, hex_value('7') == 7)
TEST(lower, hex_value('a') == 10)
TEST(upper, hex_value('F') == 15)
TEST(invalid, hex_value('g') == -1)
