CFLAGS = -O2 -Wall -Wextra -Werror

codec: main.o digest.o steps.o
	$(CC) $(CFLAGS) $(PGO) $^ -o $@

%.o: %.c codec.h
	$(CC) $(CFLAGS) $(PGO) -c $< -o $@

clean:
	rm -f codec *.o
