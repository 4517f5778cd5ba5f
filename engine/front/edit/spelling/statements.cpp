#include "engine/front/edit/spelling/layout.h"

namespace lw::edit {
namespace {

/// Where lines that follow a statement go, and what parts them from it.
struct Sequel {
    uint32_t offset = 0;
    bool after_blank_line = false;
};

/// A schedule's first statement goes below a comment that announces it, and otherwise stands apart from the algorithm.
Sequel sequel_of(const Script& script, int step) {
    const Text& text = script.text();
    const uint32_t end = text.line_end(script.span(step).end);
    if (script.schedules(step)) {
        return {end};
    }
    const uint32_t next = text.code_after(end);
    const std::vector<Span> remarks = text.comments(end, next);
    const bool ends_block = next == text.all().size() || text.all()[next] == '}';
    auto last = std::ranges::find_if(
        remarks, [&](Span remark) { return ends_block || text[remark].find("chedul") != std::string_view::npos; });
    if (last == remarks.end()) {
        return {end, !script.as<Statement::Variables>(step) || script.defines(step)};
    }
    while (last + 1 != remarks.end() &&
           (ends_block || text.line_start((last + 1)->begin) == text.next_line(last->end))) {
        ++last;
    }
    return {text.end_of_remarks(last->end)};
}

/// Gives the indentation that the statement then has.
std::string open_braces(const Script& script, int step, TextEdit& edit) {
    const Text& text = script.text();
    const uint32_t begin = script.span(step).begin;
    if (text.starts_line(begin)) {
        edit.insert(text.code_before(begin), " {");
        return text.indent_at(begin);
    }
    std::string indent = text.indent_at(begin) + text.indent();
    edit.insert(begin, fmt::format("{{{}{}", text.newline(), indent));
    return indent;
}

void close_braces(const Script& script, int step, TextEdit& edit) {
    const Text& text = script.text();
    const int owner = script.step(script.step(step).parent).parent;
    edit.insert(text.end_of_remarks(script.span(step).end),
                fmt::format("{}{}}}", text.newline(), text.indent_at(script.span(owner).begin)));
}

std::string on_one_line(const Lines& lines) {
    std::string all;
    for (const std::string_view line : lines) {
        all.append(all.empty() ? "" : " ").append(line.substr(std::min(line.find_first_not_of(" \t"), line.size())));
    }
    return all;
}

void insert_first(const Script& script, int block, const Lines& lines, TextEdit& edit) {
    const Text& text = script.text();
    const uint32_t open = script.span(block).begin;
    const uint32_t next = text.code_after(open + 1);
    const bool is_empty = text.all()[next] == '}';
    if (text.starts_line(next)) {
        const std::string indent = text.indent_at(next) + (is_empty ? text.indent() : "");
        edit.insert(text.line_start(next), indent + joined(text, lines, indent) + text.newline());
    } else if (is_empty) {
        const std::string outer = text.indent_at(open);
        const std::string indent = outer + text.indent();
        const auto blank = static_cast<uint32_t>(text.all().find_last_not_of(" \t", next - 1) + 1);
        edit.replace(blank, next,
                     fmt::format("{0}{1}{2}{0}{3}", text.newline(), indent, joined(text, lines, indent), outer));
    } else {
        edit.insert(next, on_one_line(lines) + " ");
    }
}

} // namespace

std::string joined(const Text& text, const Lines& lines, std::string_view indent) {
    std::string all;
    for (size_t i = 0; i < lines.size(); i++) {
        if (i > 0) {
            all.append(text.newline()).append(lines[i].empty() ? "" : indent);
        }
        all.append(lines[i]);
    }
    return all;
}

Lines braced(const Text& text, std::string_view head, const Lines& lines) {
    Lines all{fmt::format("{} {{", head)};
    for (const std::string& line : lines) {
        all.push_back(line.empty() ? line : text.indent() + line);
    }
    all.emplace_back("}");
    return all;
}

void indent_lines(const Text& text, uint32_t begin, uint32_t end, TextEdit& edit) {
    for (uint32_t line = begin; line < end; line = text.next_line(line)) {
        const auto first = static_cast<uint32_t>(line + text.indent_at(line).size());
        if (first < text.line_end(line) && text.all()[first] != '#') {
            edit.insert(line, text.indent());
        }
    }
}

void insert_at(const Script& script, Slot slot, const Lines& lines, TextEdit& edit) {
    const Text& text = script.text();
    if (slot.inside) {
        insert_first(script, slot.step, lines, edit);
        return;
    }
    const Span span = script.span(slot.step);
    if (!script.is_braced(script.step(slot.step).parent)) {
        const std::string indent = open_braces(script, slot.step, edit);
        edit.insert(text.end_of_remarks(span.end), text.newline() + indent + joined(text, lines, indent));
        close_braces(script, slot.step, edit);
    } else if (text.ends_line(span.end)) {
        const Sequel sequel = sequel_of(script, slot.step);
        const std::string indent = text.indent_at(span.begin);
        edit.insert(sequel.offset, fmt::format("{}{}{}{}", sequel.after_blank_line ? text.newline() : "",
                                               text.newline(), indent, joined(text, lines, indent)));
    } else {
        edit.insert(span.end, fmt::format(" {}", on_one_line(lines)));
    }
}

void insert_before(const Script& script, int step, const Lines& lines, TextEdit& edit) {
    const Text& text = script.text();
    const uint32_t begin = script.span(step).begin;
    const bool is_braced = script.is_braced(script.step(step).parent);
    if (is_braced && !text.starts_line(begin)) {
        edit.insert(begin, on_one_line(lines) + " ");
        return;
    }
    const std::string indent = is_braced ? text.indent_at(begin) : open_braces(script, step, edit);
    edit.insert(begin, joined(text, lines, indent) + text.newline() + indent);
    if (!is_braced) {
        close_braces(script, step, edit);
    }
}

void erase_statement(const Script& script, int step, TextEdit& edit) {
    const Text& text = script.text();
    const Span span = script.span(step);
    const std::string indent = text.indent_at(span.begin);
    const bool is_alone = text.starts_line(span.begin) && text.ends_line(span.end);
    Lines kept;
    for (const Span remark : text.comments(span.begin, is_alone ? text.line_end(span.end) : span.end)) {
        kept.emplace_back(text[remark]);
    }
    if (!script.is_braced(script.step(step).parent)) {
        kept.emplace_back("{}");
    } else if (!is_alone && !kept.empty()) {
        kept.emplace_back(" ");
    }
    if (!kept.empty()) {
        edit.replace(span.begin, is_alone ? text.line_end(span.end) : span.end, joined(text, kept, indent));
    } else if (is_alone) {
        edit.replace(text.line_start(span.begin), text.next_line(span.end), "");
    } else if (text.ends_line(span.end)) {
        edit.replace(span.begin - (text.all()[span.begin - 1] == ' ' ? 1 : 0), span.end, "");
    } else {
        edit.replace(span.begin, span.end, "");
    }
}

} // namespace lw::edit
