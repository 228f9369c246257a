lib_LTLIBRARIES = libclamp.la
libclamp_la_SOURCES = clamp.c clamp.h
check_PROGRAMS = clamp_test
clamp_test_LDADD = libclamp.la
TESTS = clamp_test
