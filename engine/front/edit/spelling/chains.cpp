#include "engine/front/edit/spelling/layout.h"
#include "engine/pipeline/algorithm/rejection.h"

namespace lw::edit {
namespace {

using front::Expression;

uint32_t dot_of(const Text& text, const Link& link) {
    return text.tokens()[text.token_starting(link.span.begin) - 1].span.begin;
}

/// From the dot of each link to its end, with neighbours joined.
std::vector<Span> stretches_of(const Text& text, const Links& links) {
    std::vector<Span> stretches;
    for (const Link* link : links) {
        const uint32_t dot = dot_of(text, *link);
        if (!stretches.empty() && text.code_after(stretches.back().end) == dot) {
            stretches.back().end = link->span.end;
        } else {
            stretches.push_back({link->span.file, dot, link->span.end});
        }
    }
    return stretches;
}

/// Each call once, in the order of the text, under a step of its statement.
std::map<int, Links> by_statement(const Script& script, Links links) {
    std::ranges::stable_sort(links, {}, [](const Link* link) { return link->span.begin; });
    const auto repeats = std::ranges::unique(links, {}, &Link::span);
    links.erase(repeats.begin(), repeats.end());
    std::map<const Statement*, int> steps;
    std::map<int, Links> groups;
    for (const Link* link : links) {
        groups[steps.try_emplace(script.step(link->step).statement, link->step).first->second].push_back(link);
    }
    return groups;
}

/// Whether the statement would do nothing without these links.
bool is_only(const Script& script, int step, const Links& links) {
    const auto* statement = script.as<Statement::Evaluate>(step);
    if (!statement || !script.is_block(script.step(step).parent) || !script.text()[script.span(step)].ends_with(';')) {
        return false;
    }
    const Expression* e = statement->expression;
    for (; e->kind == Expression::Kind::Call && e->operands[0]->kind == Expression::Kind::Member;
         e = e->operands[0]->operands[0]) {
        const front::NamePart& name = e->operands[0]->name.last();
        const auto is_it = [&](const Link* link) { return link->span.begin == name.span.begin; };
        const bool is_link = std::ranges::any_of(script.links(), [&](const Link& link) { return is_it(&link); });
        const bool only_selects = !is_link && assist::is_listed(name.text, "update in clone_in specialize");
        if (!only_selects && std::ranges::none_of(links, is_it)) {
            return false;
        }
    }
    return e->kind != Expression::Kind::Binary &&
           (e->kind != Expression::Kind::Call || script.text()[e->operands[0]->span].ends_with("Func"));
}

void erase_stretch(const Text& text, Span stretch, TextEdit& edit) {
    const uint32_t before = text.code_before(stretch.begin);
    const std::vector<Span> remarks = text.comments(before, stretch.end);
    if (remarks.empty()) {
        edit.replace(before, stretch.end, "");
        return;
    }
    // Something must follow the last comment on a line of its own, unless a semicolon can move in front of them all.
    const uint32_t after = text.code_after(stretch.end);
    const bool ends_statement = after == stretch.end && text.all()[after] == ';' && text.ends_line(after + 1);
    std::string kept = ends_statement ? ";" : "";
    for (const Span remark : remarks) {
        kept += text.starts_line(remark.begin) || remark != remarks.front()
                    ? text.newline() + text.indent_at(stretch.begin)
                    : " ";
        kept += text[remark];
    }
    if (!ends_statement && !text.ends_line(stretch.end)) {
        kept += text.newline() + text.indent_at(stretch.begin);
    }
    edit.replace(before, ends_statement ? after + 1 : stretch.end, kept);
}

void comment_out_span(const Text& text, Span span, TextEdit& edit) {
    if (text.starts_line(span.begin) && text.ends_line(span.end)) {
        const size_t column = text.indent_at(span.begin).size();
        for (uint32_t line = text.line_start(span.begin); line < span.end; line = text.next_line(line)) {
            edit.insert(line + static_cast<uint32_t>(std::min(column, text.indent_at(line).size())), "// ");
        }
    } else if (text[span].find("*/") == std::string_view::npos) {
        edit.insert(span.begin, "/* ");
        edit.insert(span.end, " */");
    } else {
        throw Rejection({}, "this holds a comment, so it must be on lines of its own to become one");
    }
}

/// What stands between a link and one that is put after it.
std::string link_gap(const Script& script, const Link& link, size_t added_length) {
    const Text& text = script.text();
    const uint32_t dot = dot_of(text, link);
    const uint32_t next = text.code_after(link.span.end);
    if (text.starts_line(dot)) {
        return text.newline() + text.indent_at(dot);
    }
    if (text.all()[next] == '.' && text.starts_line(next)) {
        return text.newline() + text.indent_at(next);
    }
    const size_t length = link.span.end - text.line_start(link.span.end) + added_length + 1;
    return length > text.width() ? text.newline() + text.indent_at(script.span(link.step).begin) + text.indent() : "";
}

std::string chained(std::span<const SpeltCall> calls, std::string_view gap) {
    std::string all;
    for (const SpeltCall& call : calls) {
        all += fmt::format("{}.{}", gap, call.text());
    }
    return all;
}

void replace_arguments(const Text& text, const Link& link, const SpeltCall& call, TextEdit& edit) {
    const size_t common = std::min(link.arguments.size(), call.arguments.size());
    for (size_t i = 0; i < common; i++) {
        if (const Span old = link.arguments[i].span; text[old] != call.arguments[i]) {
            edit.replace(old.begin, old.end, call.arguments[i]);
        }
    }
    const uint32_t close = link.span.end - 1;
    const uint32_t kept_end = common > 0               ? link.arguments[common - 1].span.end
                              : link.arguments.empty() ? close
                                                       : link.arguments[0].span.begin;
    std::string rest;
    for (size_t i = common; i < call.arguments.size(); i++) {
        rest.append(i > 0 ? ", " : "").append(call.arguments[i]);
    }
    const uint32_t dropped_end = common < link.arguments.size() ? link.arguments.back().span.end : kept_end;
    for (const Span remark : text.comments(kept_end, dropped_end)) {
        rest += fmt::format(" {}{}", text[remark],
                            text[remark].starts_with("//") ? text.newline() + text.indent_at(close) : "");
    }
    if (!rest.empty() || dropped_end > kept_end) {
        edit.replace(kept_end, dropped_end, rest);
    }
}

} // namespace

bool avoids_chains(const Script& script) {
    bool repeats_subject = false;
    const std::vector<Link>& links = script.links();
    for (size_t i = 1; i < links.size(); i++) {
        if (links[i].stage == links[i - 1].stage && !script.gives<Wrap, Specialize, RFactor>(links[i])) {
            if (links[i].step == links[i - 1].step) {
                return false;
            }
            repeats_subject |= script.step(links[i].step).parent == script.step(links[i - 1].step).parent &&
                               !script.gives<Wrap, Specialize, RFactor, Bound>(links[i - 1]);
        }
    }
    return repeats_subject;
}

Lines chain_statement(const Script& script, Slot slot, std::string_view subject, const SpeltCalls& calls) {
    const Text& text = script.text();
    const std::string whole = fmt::format("{}{};", subject, chained(calls, ""));
    if (text.indent_at(script.span(slot.step).begin).size() + whole.size() <= text.width()) {
        return {whole};
    }
    Lines lines;
    for (const SpeltCall& call : calls) {
        lines.push_back(fmt::format("{}.{}", lines.empty() ? subject : text.indent(), call.text()));
    }
    lines.back() += ';';
    return lines;
}

void extend_chain(const Script& script, const Link& after, const SpeltCalls& calls, TextEdit& edit) {
    const Text& text = script.text();
    const uint32_t end = after.span.end;
    const std::string gap = link_gap(script, after, chained(calls, "").size());
    const bool ends_statement = text.all()[end] == ';' && text.ends_line(end + 1);
    // A comment stays beside the link that it speaks of.
    if (!gap.empty() && ends_statement && !text.comments(end, text.line_end(end)).empty()) {
        edit.replace(end, end + 1, "");
        edit.insert(text.line_end(end), chained(calls, gap) + ";");
    } else {
        edit.insert(gap.empty() ? end : text.end_of_remarks(end), chained(calls, gap));
    }
}

void replace_link(const Script& script, const Link& link, const SpeltCalls& calls, TextEdit& edit) {
    const Text& text = script.text();
    // Where the call itself is to stay, the others go round it.
    const auto same = std::ranges::find(calls, link.name, &SpeltCall::name);
    const auto main = same == calls.end() ? calls.begin() : same;
    const uint32_t dot = dot_of(text, link);
    const Span statement = script.span(link.step);
    std::string gap = text.starts_line(dot) ? text.newline() + text.indent_at(dot) : "";
    if (avoids_chains(script) && is_only(script, link.step, {&link}) &&
        script.is_braced(script.step(link.step).parent)) {
        gap = fmt::format(";{}{}{}", text.newline(), text.indent_at(statement.begin), text.slice(statement.begin, dot));
    }
    for (auto call = calls.begin(); call != main; ++call) {
        edit.insert(link.span.begin, fmt::format("{}{}.", call->text(), gap));
    }
    if (main->name != link.name) {
        edit.replace(link.span.begin, link.span.begin + static_cast<uint32_t>(link.name.size()), main->name);
    }
    replace_arguments(text, link, *main, edit);
    if (main + 1 != calls.end()) {
        edit.insert(link.span.end, chained({main + 1, calls.end()}, gap));
    }
}

void erase_links(const Script& script, const Links& links, TextEdit& edit) {
    for (const auto& [step, group] : by_statement(script, links)) {
        if (is_only(script, step, group)) {
            erase_statement(script, step, edit);
            continue;
        }
        for (const Span stretch : stretches_of(script.text(), group)) {
            erase_stretch(script.text(), stretch, edit);
        }
    }
}

void comment_out(const Script& script, const Links& links, TextEdit& edit) {
    const Text& text = script.text();
    for (const auto& [step, group] : by_statement(script, links)) {
        const Span whole = script.span(step);
        if (!is_only(script, step, group)) {
            for (const Span stretch : stretches_of(text, group)) {
                comment_out_span(text, stretch, edit);
            }
        } else if (script.is_braced(script.step(step).parent)) {
            comment_out_span(text, whole, edit);
        } else {
            edit.insert(text.code_before(whole.begin), " {");
            comment_out_span(text, whole, edit);
            edit.insert(text.end_of_remarks(whole.end),
                        text.starts_line(whole.begin) && text.ends_line(whole.end)
                            ? fmt::format("{}{}}}", text.newline(), text.indent_at(text.code_before(whole.begin) - 1))
                            : " }");
        }
    }
}

void erase_argument(const Text& text, const std::vector<Span>& arguments, size_t index, TextEdit& edit) {
    const Span gone = arguments[index];
    if (index > 0) {
        const uint32_t comma = text.code_before(gone.begin) - 1;
        const bool has_remark = !text.comments(comma, gone.begin).empty();
        edit.replace(comma, has_remark ? comma + 1 : gone.begin, "");
        edit.replace(gone.begin, gone.end, "");
    } else {
        const uint32_t comma = text.code_after(gone.end);
        const bool has_remark = !text.comments(gone.end, arguments[1].begin).empty();
        edit.replace(gone.begin, gone.end, "");
        edit.replace(comma, has_remark ? comma + 1 : arguments[1].begin, "");
    }
}

} // namespace lw::edit
