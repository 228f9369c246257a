#include "gcc-plugin/operand_lines.h"

namespace profctl {
namespace {

// Without its comment and the white space around it.
std::string code_of(std::string line) {
    line.resize(std::min({line.find("//"), line.find("/*"), line.size()}));
    line.erase(line.find_last_not_of(" \t\r") + 1);
    return line.erase(0, line.find_first_not_of(" \t"));
}

const std::vector<std::string> &lines_of(const Source *source) {
    static std::map<const Source *, std::vector<std::string>> known;
    auto [place, is_new] = known.try_emplace(source);
    std::string text;
    if (is_new && read_whole_file(source->path, text)) {
        for (size_t start = 0, end; start < text.size(); start = end + 1) {
            end = std::min(text.find('\n', start), text.size());
            place->second.push_back(code_of(text.substr(start, end - start)));
        }
    }
    return place->second;
}

bool has(const std::string &text, const char *part) {
    return text.find(part) != std::string::npos;
}

size_t leading_operator(const std::string &code) {
    if (code.compare(0, 2, "&&") == 0 || code.compare(0, 2, "||") == 0)
        return 2;
    return code.compare(0, 2, ": ") == 0 || code.compare(0, 1, "?") == 0;
}

size_t trailing_operator(const std::string &code) {
    std::string end = code.substr(code.size() - std::min<size_t>(code.size(), 2));
    if (end == "&&" || end == "||")
        return 2;
    return end == " ?" || (end == " :" && has(code, "?"));
}

// As in `ready) start();`
bool goes_on_after_operand(const std::string &code) {
    int depth = 0;
    bool ended = false;
    for (char character : code) {
        if (ended && ISALNUM(character))
            return true;
        depth += (character == '(') - (character == ')');
        ended |= depth < 0 || (depth == 0 && (character == ';' || character == ','));
    }
    return false;
}

} // namespace

bool awaits_operand(Line line) {
    const std::vector<std::string> &lines = lines_of(line.source);
    return line.number <= lines.size() && trailing_operator(lines[line.number - 1]) == 2;
}

bool holds_one_operand(Line line) {
    const std::vector<std::string> &lines = lines_of(line.source);
    if (line.number < 2 || line.number > lines.size())
        return false;
    std::string code = lines[line.number - 1];
    if (!leading_operator(code) && !trailing_operator(lines[line.number - 2]))
        return false;
    code.erase(0, leading_operator(code));
    code.resize(code.size() - trailing_operator(code));
    return !has(code, "&&") && !has(code, "||") && !has(code, "?") && !has(code, " : ") &&
           !goes_on_after_operand(code);
}

} // namespace profctl
