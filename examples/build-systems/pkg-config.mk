# Finds an installation that is not on PATH, and uses it as a compiler launcher.
PROFCTL := $(shell pkg-config --variable=profctl profctl)
CPPFLAGS += $(shell pkg-config --cflags profctl)
override CC := $(PROFCTL) cc --dir .profctl --list coverage.list $(CC)

coverage: clamp_test
	$(PROFCTL) run -- ./clamp_test
	$(PROFCTL) report

clamp_test: clamp_test.o clamp.o
clamp_test.o clamp.o: clamp.h coverage.list

.PHONY: coverage
