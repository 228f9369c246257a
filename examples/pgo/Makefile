CFLAGS ?= -O2

wordfreq: wordfreq.o

install: wordfreq
	install -D wordfreq $(DESTDIR)/usr/bin/wordfreq

clean:
	rm -f wordfreq wordfreq.o
