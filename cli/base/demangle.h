// C++ symbols as people read them.
#ifndef PROFCTL_CLI_BASE_DEMANGLE_H
#define PROFCTL_CLI_BASE_DEMANGLE_H

// As c++filt prints it; NULL if the symbol is not mangled. The caller frees it.
char *symbol_demangle(const char *symbol);
// For a reviewer: with no return type, default template arguments or inline namespaces, as in
// "find(std::vector<std::string> const&)". A name that is still long has "..." between brackets.
// A symbol that is not mangled is copied. The caller frees it.
char *symbol_short_name(const char *symbol);

#endif
