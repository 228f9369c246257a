// C++ symbols as people read them.
#ifndef PROFCTL_CLI_BASE_DEMANGLE_H
#define PROFCTL_CLI_BASE_DEMANGLE_H

// As c++filt prints it; NULL if the symbol is not mangled. The caller frees it.
char *symbol_demangle(const char *symbol);

#endif
