#include "views/listing/outline.h"

#include <algorithm>
#include <cctype>
#include <optional>

namespace lw {
namespace {

std::string_view word_before(std::string_view text, size_t end) {
    return text.substr(0, end).substr(text.find_last_of(" *(", end - 1) + 1);
}

/// In C, types stand before the name of a loop's variable or of a function.
std::optional<std::string> head_in_c(const Listing::Line& line) {
    const std::string_view text = line.text;
    if (const size_t equals = text.find(" = "); text.starts_with("for (") && equals != std::string_view::npos) {
        return "for " + std::string(word_before(text, equals));
    }
    const size_t bracket = text.rfind('(');
    const bool is_function =
        line.depth == 0 && (text.ends_with(") {") || text.ends_with('(')) && !text.starts_with("define ");
    return is_function && bracket != std::string_view::npos ? std::optional<std::string>(word_before(text, bracket))
                                                            : std::nullopt;
}

/// Two words that say what a line is and seldom change with an edit: `for x`, `produce grey`.
std::string head_of(const Listing::Line& line) {
    if (std::optional<std::string> head = head_in_c(line)) {
        return std::move(*head);
    }
    std::string_view text = line.text;
    // LLVM names a function only after its type.
    if (const size_t name = text.find('@'); text.starts_with("define ") && name != std::string_view::npos) {
        text.remove_prefix(name);
    }
    const size_t space = text.find(' ');
    const size_t end = space == std::string_view::npos ? space : text.find(' ', space + 1);
    return std::string(text.substr(0, std::min(end, text.find_first_of("(["))));
}

bool names_a_stage(const Listing::Line& line) {
    return std::ranges::find(line.tokens, Listing::Style::Stage, &Listing::Token::style) != line.tokens.end();
}

size_t mixed(size_t seed, size_t value) {
    return (seed ^ value) * 0x9E3779B97F4A7C15U + (seed >> 29);
}

} // namespace

void Outline::set_listing(std::shared_ptr<const Listing> listing) {
    listing_ = listing ? std::move(listing) : std::make_shared<Listing>();
    nodes_.assign(listing_->lines.size(), {});
    link_lines();
    assign_keys();
    for (int line = 0; line < size(); line++) {
        const auto chosen = user_folds_.find(key(line));
        nodes_[line].folded = can_fold(line) && (chosen != user_folds_.end() ? chosen->second : starts_folded(line));
    }
    for (int line = size() - 1; line >= 0; line--) {
        if (parent(line) >= 0 && (nodes_[line].holds_changes || (*this)[line].change != Listing::Change::None)) {
            nodes_[parent(line)].holds_changes = true;
        }
    }
}

bool Outline::starts_folded(int line) const {
    const bool is_wanted =
        detail_ == Detail::Everything || (detail_ == Detail::Bounds && (*this)[line].kind == Listing::Kind::Bounds);
    return (*this)[line].starts_folded && !is_wanted;
}

void Outline::link_lines() {
    int open = -1;
    for (int line = 0; line < size(); line++) {
        for (; open >= 0 && (*this)[open].depth >= (*this)[line].depth; open = parent(open)) {
            nodes_[open].end = line;
        }
        nodes_[line] = {.parent = open, .end = size()};
        open = line;
    }
}

void Outline::assign_keys() {
    // Only the nearest line that names a stage counts as context, so that a new outer loop changes no key inside it.
    std::vector<Key> contexts(nodes_.size());
    std::unordered_map<Key, size_t> earlier;
    for (int line = 0; line < size(); line++) {
        const Listing::Line& text = (*this)[line];
        const bool is_context = can_fold(line) && names_a_stage(text);
        const Key outer = parent(line) < 0 ? 0 : contexts[parent(line)];
        std::string name = head_of(text);
        std::ranges::copy_if(text.label, std::back_inserter(name), [](unsigned char c) { return !std::isdigit(c); });
        const Key kind = mixed(is_context ? 0 : outer, std::hash<std::string>()(name));
        nodes_[line].key = mixed(kind, earlier[kind]++);
        contexts[line] = is_context ? key(line) : outer;
    }
}

int Outline::shown_for(int line) const {
    for (int outer = parent(line); outer >= 0; outer = parent(outer)) {
        line = is_folded(outer) ? outer : line;
    }
    return line;
}

int Outline::line_with(Key key) const {
    const auto found = std::ranges::find(nodes_, key, &Node::key);
    return found != nodes_.end() ? static_cast<int>(found - nodes_.begin()) : -1;
}

void Outline::set_folded(int line, bool folded) {
    if (can_fold(line) && is_folded(line) != folded) {
        nodes_[line].folded = folded;
        user_folds_[key(line)] = folded;
    }
}

void Outline::expose(int line) {
    for (int outer = parent(line); outer >= 0; outer = parent(outer)) {
        set_folded(outer, false);
    }
}

void Outline::fold_all(bool folded) {
    for (int line = 0; line < size(); line++) {
        set_folded(line, folded && (line > 0 || end(line) < size()));
    }
}

void Outline::reset_folds(Detail detail) {
    detail_ = detail;
    user_folds_.clear();
    set_listing(listing_);
}

std::vector<std::string> Outline::path_to(int line) const {
    std::vector<std::string> path;
    for (int outer = parent(line); outer >= 0; outer = parent(outer)) {
        const Listing::Line& text = (*this)[outer];
        const bool conditional = text.text.starts_with("if ");
        path.emplace_back(conditional ? "if" : text.text.empty() ? text.label : head_of(text));
    }
    std::ranges::reverse(path);
    return path;
}

} // namespace lw
