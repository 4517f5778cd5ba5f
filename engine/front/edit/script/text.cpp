#include "engine/front/edit/script/text.h"

#include <algorithm>
#include <map>

namespace lw::edit {
namespace {

constexpr std::string_view blanks = " \t";
constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
constexpr size_t least_width = 100;
constexpr size_t most_width = 120;

} // namespace

Text::Text(std::string_view all, FileId file)
    : all_(all), file_(file), tokens_(all), newline_(all.find("\r\n") == std::string_view::npos ? "\n" : "\r\n"),
      indent_(usual_indent()), width_(least_width) {
    for (const std::string_view line : assist::pieces_of(all, "\n")) {
        width_ = std::clamp(line.size(), width_, most_width);
    }
}

std::string Text::usual_indent() const {
    std::map<std::string, int> votes;
    for (int index = 1; index + 1 < tokens_.size(); index++) {
        if (!tokens_[index].is("{") || !tokens_.is_among(index - 1, ") else") || !tokens_[index + 1].starts_line) {
            continue;
        }
        const std::string outer = indent_at(tokens_[index].span.begin);
        const std::string inner = indent_at(tokens_[index + 1].span.begin);
        if (inner.size() > outer.size() && inner.starts_with(outer)) {
            votes[inner.substr(outer.size())]++;
        }
    }
    const auto most = std::ranges::max_element(votes, {}, [](const auto& vote) { return vote.second; });
    return most == votes.end() ? "    " : most->first;
}

uint32_t Text::code_after(uint32_t offset) const {
    const int next = tokens_.before(offset) + 1;
    return next < tokens_.size() ? tokens_[next].span.begin : static_cast<uint32_t>(all_.size());
}

std::vector<Span> Text::arguments(Span call) const {
    const int close = token_ending(call.end);
    std::vector<Span> found;
    if (!owns(call) || !tokens_.is_among(close, ") }") || tokens_.start_of(close) < 0) {
        return found;
    }
    for (const assist::Stretch argument : tokens_.arguments(tokens_.start_of(close), close)) {
        if (argument.first <= argument.last) {
            found.push_back(span_of(argument.first, argument.last));
        }
    }
    return found;
}

std::vector<int> Text::uses(std::string_view word, uint32_t begin, uint32_t end) const {
    std::vector<int> found;
    for (int index = tokens_.before(begin) + 1; index < tokens_.size() && tokens_[index].span.end <= end; index++) {
        if (tokens_[index].is(word)) {
            found.push_back(index);
        }
    }
    return found;
}

std::vector<std::string_view> Text::names_in(Span span) const {
    std::vector<std::string_view> found;
    for (int index = token_starting(span.begin); index <= token_ending(span.end); index++) {
        if (tokens_.is_word(index) && !tokens_.is_among(index - 1, ". ->")) {
            found.push_back(tokens_[index].text);
        }
    }
    return found;
}

std::vector<Span> Text::comments(uint32_t begin, uint32_t end) const {
    std::vector<Span> found;
    for (size_t at = all_.find('/', begin); at < end; at = all_.find('/', at)) {
        const auto offset = static_cast<uint32_t>(at);
        const std::string_view opener = all_.substr(at, 2);
        if (const uint32_t code_end = tokens_[token_starting(offset)].span.end; code_end > offset) {
            at = code_end;
        } else if (opener == "//" || opener == "/*") {
            at = opener == "//" ? line_end(offset) : std::min(all_.find("*/", at + 2), all_.size() - 2) + 2;
            found.push_back({file_, offset, static_cast<uint32_t>(at)});
        } else {
            at++;
        }
    }
    return found;
}

uint32_t Text::line_start(uint32_t offset) const {
    const size_t start = all_.substr(0, offset).rfind('\n') + 1;
    const bool has_mark = start == 0 && offset >= byte_order_mark.size() && all_.starts_with(byte_order_mark);
    return static_cast<uint32_t>(has_mark ? byte_order_mark.size() : start);
}

uint32_t Text::line_end(uint32_t offset) const {
    return static_cast<uint32_t>(std::min(all_.find_first_of("\r\n", offset), all_.size()));
}

uint32_t Text::next_line(uint32_t offset) const {
    return static_cast<uint32_t>(std::min(all_.find('\n', offset), all_.size() - 1) + 1);
}

std::string Text::indent_at(uint32_t offset) const {
    const std::string_view line = slice(line_start(offset), line_end(offset));
    return std::string(line.substr(0, line.find_first_not_of(blanks)));
}

bool Text::starts_line(uint32_t offset) const {
    return slice(line_start(offset), offset).find_first_not_of(blanks) == std::string_view::npos;
}

bool Text::ends_line(uint32_t offset) const {
    const uint32_t end = line_end(offset);
    const std::vector<Span> remarks = comments(offset, end);
    return code_after(offset) >= end && (remarks.empty() || remarks.back().end <= end);
}

std::vector<std::string> Text::lines_of(Span span) const {
    const std::string outer = indent_at(span.begin);
    std::vector<std::string> lines;
    for (std::string_view line : assist::pieces_of((*this)[span], "\n")) {
        line.remove_suffix(line.ends_with('\r') ? 1 : 0);
        line.remove_prefix(!lines.empty() && line.starts_with(outer) ? outer.size() : 0);
        lines.emplace_back(line);
    }
    return lines;
}

} // namespace lw::edit
