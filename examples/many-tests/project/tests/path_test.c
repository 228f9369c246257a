#include "test.h"

TEST(nested, strcmp(path_base_name("a/b/c"), "c") == 0)
TEST(bare, strcmp(path_base_name("c"), "c") == 0)
TEST(root, strcmp(path_base_name("/c"), "c") == 0)
TEST(trailing, strcmp(path_base_name("a/"), "") == 0)
