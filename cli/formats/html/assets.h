// The text of page.css and page.js, which CMake embeds. Neither holds any of the user's text.
#ifndef PROFCTL_CLI_FORMATS_HTML_ASSETS_H
#define PROFCTL_CLI_FORMATS_HTML_ASSETS_H

extern const char html_style[];
extern const char html_script[];

#endif
