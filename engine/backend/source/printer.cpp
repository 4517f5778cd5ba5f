#include "engine/backend/source/printer.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <ranges>

namespace lw::source {
namespace {

/// How many operators and operands fit on a line. Counting letters would let names decide the shape of the code.
constexpr int most_parts_on_a_line = 12;
constexpr size_t longest_name = 48;
constexpr size_t longest_comment = 100;

bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

bool is_word_letter(char c) {
    return is_digit(c) || c == '_' || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

bool is_placeholder(char c) {
    return c == '$' || c == '@';
}

/// Takes the number off a text that starts with a placeholder.
size_t take_operand_number(std::string_view& text) {
    size_t number = 0;
    text.remove_prefix(std::from_chars(text.data() + 1, text.data() + text.size(), number).ptr - text.data());
    return number;
}

/// The string literal that a text starts with, or else nothing. What is in one is neither a placeholder nor a call.
std::string_view leading_string(std::string_view text) {
    if (!text.starts_with('"')) {
        return {};
    }
    size_t end = 1;
    while (end < text.size() && text[end] != '"') {
        end += text[end] == '\\' ? 2 : 1;
    }
    return text.substr(0, end + 1);
}

/// The name or number that a text starts with, or else nothing.
std::string_view leading_word(std::string_view text) {
    const bool is_number = is_digit(text[0]);
    size_t end = 0;
    for (; end < text.size(); ++end) {
        const bool is_exponent_sign = end > 0 && text[end - 1] == 'e' && (text[end] == '-' || text[end] == '+');
        if (!is_word_letter(text[end]) && !(is_number && (text[end] == '.' || is_exponent_sign))) {
            break;
        }
    }
    return text.substr(0, end);
}

Binding needed_inside(Binding outer, bool is_first) {
    switch (outer) {
    case Binding::Lanes:
        return Binding::Or;
    case Binding::Or:
        return is_first ? Binding::Or : Binding::Compare;
    case Binding::And:
        return is_first ? Binding::And : Binding::Compare;
    case Binding::Compare:
        return Binding::Sum;
    case Binding::Sum:
        return is_first ? Binding::Sum : Binding::Product;
    case Binding::Product:
        return is_first ? Binding::Product : Binding::Unary;
    case Binding::Bits:
        return Binding::Unary;
    default:
        return Binding::Atom;
    }
}

} // namespace

Binding binding_of(std::string_view symbol) {
    if (symbol == "+" || symbol == "-") {
        return Binding::Sum;
    }
    if (symbol == "*" || symbol == "/" || symbol == "%") {
        return Binding::Product;
    }
    if (symbol == "&&" || symbol == "||") {
        return symbol == "&&" ? Binding::And : Binding::Or;
    }
    const bool compares = symbol.ends_with('=') || symbol == "<" || symbol == ">";
    return compares ? Binding::Compare : Binding::Bits;
}

std::string identifier_from(std::string_view wanted) {
    std::string name;
    for (const char c : wanted.substr(0, longest_name)) {
        if (is_word_letter(c) && c != '_') {
            name += c;
        } else if (!name.empty() && name.back() != '_') {
            name += '_';
        }
    }
    if (name.ends_with('_')) {
        name.pop_back();
    }
    // Languages keep such beginnings for themselves.
    const bool needs_prefix = name.empty() || is_digit(name[0]) || name == "gl" || name == "GL" ||
                              name.starts_with("gl_") || name.starts_with("GL_");
    return needs_prefix ? "t" + name : name;
}

std::vector<std::string_view> calls_in(std::string_view text) {
    std::vector<std::string_view> calls;
    while (!text.empty()) {
        const std::string_view word = leading_word(text);
        text.remove_prefix(std::max({word.size(), leading_string(text).size(), size_t{1}}));
        if (!word.empty() && text.starts_with('(')) {
            calls.push_back(word);
        }
    }
    return calls;
}

std::string as_comment(std::string_view text) {
    size_t length = std::min(text.size(), longest_comment);
    while (length < text.size() && (text[length] & 0xC0) == 0x80) {
        ++length;
    }
    std::string comment(text.substr(0, length));
    // A backslash at the end would take the next line into the comment.
    std::ranges::replace_if(comment, [](unsigned char c) { return c < ' ' || c == '\\'; }, ' ');
    // So would the trigraph of one.
    for (size_t at = comment.find("??"); at != std::string::npos; at = comment.find("??", at)) {
        comment.insert(at + 1, " ");
    }
    return length < text.size() ? comment + "..." : comment;
}

Printer::Printer(const Ir& ir, const Draft& draft, const Language& language, bool is_anonymous)
    : ir_(ir), draft_(draft), language_(language), is_anonymous_(is_anonymous), uses_(draft.size()),
      names_(draft.size()) {
    for (Draft::Position at; at.scope < std::ssize(draft.scopes()); ++at.scope) {
        const auto& lines = draft.scopes()[at.scope].lines;
        for (at.line = 0; at.line < std::ssize(lines); ++at.line) {
            const Draft::Line& line = lines[at.line];
            const bool repeats = draft.scopes()[line.opens].nesting != Draft::Nesting::Branch;
            note_uses(line.pattern, line.operands, at, repeats ? 2 : 1);
        }
    }
    // Operands are older than their users, so this meets each value after all its uses.
    for (Value value{draft.size() - 1}; value; --value.index) {
        if (is_used(value)) {
            place(value);
        }
    }
    choose_named();
    functions_ = called_;
}

void Printer::note_uses(std::string_view pattern, const std::vector<Value>& operands, Draft::Position at, int times) {
    for (std::string_view rest = pattern; !rest.empty();) {
        if (is_placeholder(rest[0])) {
            Uses& uses = uses_[operands[take_operand_number(rest)].index];
            uses.first = uses.count == 0 ? at : earlier(uses.first, at);
            uses.count += times;
        } else {
            rest.remove_prefix(std::max<size_t>(leading_string(rest).size(), 1));
        }
    }
    for (const std::string_view call : calls_in(pattern)) {
        called_.emplace(call);
    }
}

/// The last position that comes before both and that both can see.
Draft::Position Printer::earlier(Draft::Position a, Draft::Position b) const {
    for (int depth = std::min(draft_.scopes()[a.scope].depth, draft_.scopes()[b.scope].depth); a.scope != b.scope;
         --depth) {
        a = draft_.lifted(a, depth);
        b = draft_.lifted(b, depth);
    }
    return std::min(a, b);
}

void Printer::place(Value value) {
    const Draft::Node& node = draft_[value];
    Uses& uses = uses_[value.index];
    if (node.is_repeated && !node.must_be_named) {
        note_uses(node.pattern, node.operands, uses.first, std::min(uses.count, 2));
        return;
    }
    Draft::Position at = node.pin.value_or(uses.first);
    for (int scope = at.scope; scope != node.scope && scope != 0; scope = draft_.scopes()[scope].parent.scope) {
        if (draft_.scopes()[scope].nesting != Draft::Nesting::Branch) {
            at = draft_.scopes()[scope].parent;
        }
    }
    uses.is_named =
        !node.operands.empty() && (uses.count > 1 || at != uses.first || node.must_be_named || node.is_exact);
    uses.first = at;
    note_uses(node.pattern, node.operands, at, 1);
}

void Printer::choose_named() {
    std::vector<int> parts(draft_.size(), 1);
    for (Value value{0}; value.index < draft_.size(); ++value.index) {
        if (!is_used(value)) {
            continue;
        }
        for (const Value operand : draft_[value].operands) {
            parts[value.index] += parts[operand.index];
        }
        Uses& uses = uses_[value.index];
        uses.is_named = uses.is_named || parts[value.index] > most_parts_on_a_line;
        if (uses.is_named) {
            parts[value.index] = 1;
            declared_at_[uses.first].push_back(value);
        }
    }
}

void Printer::print_scope(int scope, int depth) {
    const size_t outer = in_scope_.size();
    Draft::Position at{scope};
    for (const Draft::Line& next : draft_.scopes()[scope].lines) {
        if (const auto found = declared_at_.find(at); found != declared_at_.end()) {
            for (const Value value : found->second) {
                declare(value, depth);
            }
        }
        print_line(next, depth);
        ++at.line;
    }
    for (; in_scope_.size() > outer; in_scope_.pop_back()) {
        taken_.erase(names_[in_scope_.back().index]);
    }
}

void Printer::print_line(const Draft::Line& next, int depth) {
    // A counter that an earlier line has declared outlives its loop.
    std::vector<Value> declared_here = next.operands;
    std::erase_if(declared_here, [&](Value operand) { return !names_[operand.index].empty(); });
    if (next.pattern.empty() && !is_anonymous_) {
        comment(depth, next.stmt, next.comment);
    }
    const size_t first_line = listing_.lines.size();
    for (const auto part : std::views::split(next.pattern, '\n')) {
        line(depth, next.stmt, {part.begin(), part.end()}, next.operands);
    }
    if (next.opens == 0) {
        return;
    }
    const size_t first_mention = mentions_.size();
    print_scope(next.opens, depth + 1);
    // The next loop may call its counter the same.
    for (const Value operand : declared_here) {
        if (draft_[operand].scope == next.opens && std::erase(in_scope_, operand) > 0) {
            taken_.erase(names_[operand.index]);
        }
    }
    if (next.copies_values) {
        add_copied_values(first_line + *next.copies_values, first_mention);
    }
}

/// clang reads a shared variable again after each store, as that might have changed it.
void Printer::add_copied_values(size_t pragma, size_t first_mention) {
    const std::set<Value> mentioned(mentions_.begin() + static_cast<ptrdiff_t>(first_mention), mentions_.end());
    std::vector<std::string> rows;
    for (const Value value : in_scope_) {
        if (!mentioned.contains(value) || draft_[value].is_storage) {
            continue;
        }
        if (rows.empty() || rows.back().size() > longest_comment) {
            rows.emplace_back(rows.empty() ? "firstprivate(" : "    ");
        }
        rows.back() += names_[value.index] + ", ";
    }
    if (rows.empty()) {
        return;
    }
    rows.back().replace(rows.back().size() - 2, 2, ")");
    Listing::Line model = listing_.lines[pragma];
    listing_.lines[pragma].text += " \\";
    listing_.lines[pragma].starts_folded = true;
    model.tokens.clear();
    ++model.depth;
    for (const std::string& row : rows) {
        model.text = &row == &rows.back() ? row : row + '\\';
        listing_.lines.insert(listing_.lines.begin() + static_cast<ptrdiff_t>(++pragma), model);
    }
}

void Printer::declare(Value value, int depth) {
    const Draft::Node& node = draft_[value];
    const Phrase definition = expand(node.pattern, node.operands, node.binding);
    const std::string plain = fmt::format("{}{} ", node.is_exact ? language_.exact() : "", language_.type(node.type));
    Phrase phrase = expand(node.declaration.empty() ? plain : node.declaration, {}, Binding::Atom);
    phrase << name_of(value) << " = " << definition << ";";
    Listing::Line& added = add(depth, node.stmt, std::move(phrase));
    if (node.origin && !node.must_be_named) {
        added.span = ir_.span(node.origin);
    }
}

Listing::Line& Printer::line(int depth, StmtId stmt, std::string_view pattern, const std::vector<Value>& operands) {
    for (const std::string_view call : calls_in(pattern)) {
        functions_.emplace(call);
    }
    return add(depth, stmt, expand(pattern, operands, Binding::Atom));
}

Listing::Line& Printer::comment(int depth, StmtId stmt, std::string_view text) {
    Phrase phrase;
    phrase << Phrase::comment(is_anonymous_ ? "//" : "// " + as_comment(text));
    return add(depth, stmt, std::move(phrase));
}

Listing::Line& Printer::add(int depth, StmtId stmt, Phrase phrase) {
    const Site& site = ir_[stmt].site;
    return listing_.lines.emplace_back(Listing::Line{.depth = depth,
                                                     .text = std::move(phrase.text),
                                                     .tokens = std::move(phrase.tokens),
                                                     .stmt = stmt,
                                                     .place = site.place,
                                                     .stage = site.stage,
                                                     .span = ir_.span(site.origin)});
}

Phrase Printer::expand(std::string_view pattern, const std::vector<Value>& operands, Binding binding) {
    Phrase phrase{.binding = binding};
    for (std::string_view rest = pattern; !rest.empty();) {
        if (is_placeholder(rest[0])) {
            const Binding needed = rest[0] == '$' ? Binding::Lanes : needed_inside(binding, phrase.text.empty());
            const Phrase operand = phrase_of(operands[take_operand_number(rest)]);
            // Compilers warn of a conjunction that stands bare in a disjunction.
            const bool is_doubtful = needed == Binding::Or && binding == Binding::Or && operand.binding == Binding::And;
            phrase.operand(operand, is_doubtful ? Binding::Atom : needed);
            continue;
        }
        if (const std::string_view string = leading_string(rest); !string.empty()) {
            phrase << Phrase::number(string);
            rest.remove_prefix(string.size());
            continue;
        }
        if (rest.starts_with("//")) {
            phrase << Phrase::comment(rest);
            break;
        }
        const std::string_view word = rest.substr(0, std::max<size_t>(leading_word(rest).size(), 1));
        rest.remove_prefix(word.size());
        if (is_anonymous_ || !is_word_letter(word[0])) {
            phrase << word;
            continue;
        }
        if (is_digit(word[0])) {
            phrase << Phrase::number(word);
        } else if (language_.is_type(word)) {
            phrase << Phrase::type(word);
        } else if (language_.is_keyword(word)) {
            phrase << Phrase::keyword(word);
        } else if (rest.starts_with('(')) {
            phrase << Phrase::call(word);
        } else {
            phrase << word;
        }
    }
    return phrase;
}

Phrase Printer::phrase_of(Value value) {
    const Draft::Node& node = draft_[value];
    if (!node.pattern.empty() && !uses_[value.index].is_named) {
        return expand(node.pattern, node.operands, node.binding);
    }
    mentions_.push_back(value);
    Phrase phrase;
    return node.is_buffer ? phrase << Phrase::stage(name_of(value)) : phrase << name_of(value);
}

const std::string& Printer::name_of(Value value) {
    std::string& name = names_[value.index];
    if (!name.empty()) {
        return name;
    }
    const Draft::Node& node = draft_[value];
    std::string stem = identifier_from(is_anonymous_ ? "" : node.name);
    if (!node.qualifier.empty() && taken_.contains(stem)) {
        stem = identifier_from(node.qualifier + '_' + stem);
    }
    const bool is_reserved = !is_anonymous_ && (language_.is_keyword(stem) || language_.is_type(stem) ||
                                                language_.is_reserved(stem) || functions_.contains(stem));
    const std::string plain = is_reserved ? stem + "_" : stem;
    name = plain;
    while (taken_.contains(name)) {
        name = fmt::format("{}{}{}{}", stem, stem == "t" ? "" : "_", ++taken_[plain], is_reserved ? "_" : "");
    }
    taken_[name] = 1;
    in_scope_.push_back(value);
    return name;
}

} // namespace lw::source
