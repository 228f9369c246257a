#include <profctl.h>

__attribute__((constructor)) static void reset_everything(void) {
    profctl_reset();
}
