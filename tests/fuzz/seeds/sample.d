a.o: a.c dir\ name/b.h \
 c$$.h
b.h:
