# Plain make, with the flags that `profctl flags` prints. Link flags go after the objects.
CFLAGS += $(shell profctl flags --cc $(CC) --list coverage.list --compile)
LDLIBS += $(shell profctl flags --cc $(CC) --list coverage.list --link)

check: clamp_test
	./clamp_test

clamp_test: clamp_test.o clamp.o
clamp_test.o clamp.o: clamp.h coverage.list

.PHONY: check
