// The report formats. Each writes a whole verdict to a stream, whose owner checks it for errors.
#ifndef PROFCTL_CLI_FORMATS_FORMATS_H
#define PROFCTL_CLI_FORMATS_FORMATS_H

#include "cli/verdict/verdict.h"

#include <stdio.h>

void write_text(const struct verdict *verdict, FILE *out);
void write_lcov(const struct verdict *verdict, FILE *out);
void write_cobertura(const struct verdict *verdict, FILE *out);
void write_json(const struct verdict *verdict, FILE *out);
void write_markdown(const struct verdict *verdict, FILE *out);
void write_github(const struct verdict *verdict, FILE *out);
void write_html(const struct verdict *verdict, FILE *out);

#endif
