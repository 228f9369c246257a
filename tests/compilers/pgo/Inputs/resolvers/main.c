int measure(void);

int main(void) {
    return measure() != 10;
}
