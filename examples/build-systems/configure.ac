# Nothing here names profctl: `profctl cover` finds the compiler calls.
AC_INIT([clamp], [1])
AM_INIT_AUTOMAKE([foreign])
AC_PROG_CC
LT_INIT
AC_CONFIG_FILES([Makefile])
AC_OUTPUT
