#include "shapes.h"

int unused() {
    return 1;
}

int main() {
    return geo::twice(geo::area(2, 3)) - 12;
}
