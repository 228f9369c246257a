#include "gcc-plugin/filter_mode.h"

namespace profctl {

void start_filter_mode(const char *) {}

} // namespace profctl
