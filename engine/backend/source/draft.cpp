#include "engine/backend/source/draft.h"

namespace lw::source {

Value Draft::symbol(std::string name, Type type) {
    return nodes_.add({.type = type, .name = std::move(name), .stmt = stmt});
}

Value Draft::local(std::string name, Type type) {
    const Value value = symbol(std::move(name), type);
    nodes_[value].scope = current_;
    return value;
}

Value Draft::add(Type type, Binding binding, std::string pattern, std::vector<Value> operands) {
    Node node{std::move(pattern), std::move(operands), type, binding};
    node.stmt = stmt;
    node.origin = origin;
    for (const Value operand : node.operands) {
        if (const int scope = nodes_[operand].scope; scopes_[scope].depth > scopes_[node.scope].depth) {
            node.scope = scope;
        }
    }
    return nodes_.add(std::move(node));
}

Value Draft::pure(Type type, Binding binding, std::string pattern, std::vector<Value> operands) {
    Value& known = known_[{pattern, operands, -1}];
    if (!known) {
        known = add(type, binding, std::move(pattern), std::move(operands));
    }
    return known;
}

Value Draft::read(Type type, Binding binding, std::string pattern, std::vector<Value> operands,
                  std::optional<int> version) {
    Value& known = known_[{pattern, operands, version.value_or(-1)}];
    if (known && lifted(here(), scopes_[nodes_[known].scope].depth).scope == nodes_[known].scope) {
        return known;
    }
    known = add(type, binding, std::move(pattern), std::move(operands));
    Node& node = nodes_[known];
    int scope = current_;
    while (!version && scope != node.scope && scopes_[scope].nesting == Nesting::NonEmptyLoop) {
        scope = scopes_[scope].parent.scope;
    }
    node.scope = scope;
    if (version) {
        node.pin = here();
    }
    return known;
}

void Draft::suggest(Value value, std::string_view name) {
    if (nodes_[value].name.empty()) {
        nodes_[value].name = name;
    }
}

void Draft::name(Value value, std::string_view name) {
    Node& node = nodes_[value];
    if (!node.operands.empty() && !node.must_be_named) {
        node.name = name;
        node.must_be_named = true;
        node.stmt = stmt;
    }
}

void Draft::line(std::string pattern, std::vector<Value> operands) {
    scopes_[current_].lines.push_back({std::move(pattern), std::move(operands), stmt});
}

void Draft::comment(std::string text) {
    scopes_[current_].lines.push_back({.stmt = stmt, .comment = std::move(text)});
}

void Draft::enter(std::string pattern, std::vector<Value> operands, Position parent, Nesting nesting) {
    line(std::move(pattern), std::move(operands));
    const auto inner = static_cast<int>(scopes_.size());
    scopes_[current_].lines.back().opens = inner;
    scopes_.push_back({parent, scopes_[current_].depth + 1, nesting});
    current_ = inner;
}

void Draft::open(std::string pattern, std::vector<Value> operands, Nesting nesting, Value variable) {
    enter(std::move(pattern), std::move(operands), here(), nesting);
    if (variable) {
        nodes_[variable].scope = current_;
    }
}

void Draft::copy_outer_values(int line_of_pattern) {
    scopes_[scopes_[current_].parent.scope].lines.back().copies_values = line_of_pattern;
}

void Draft::open_else() {
    // Nothing can be declared between the two sides, so both stand where the `if` does.
    const Position parent = scopes_[current_].parent;
    current_ = parent.scope;
    enter("} else {", {}, parent, Nesting::Branch);
}

void Draft::close() {
    const Position parent = scopes_[current_].parent;
    current_ = parent.scope;
    stmt = scopes_[current_].lines[parent.line].stmt;
    line("}");
}

Draft::Position Draft::lifted(Position position, int depth) const {
    while (scopes_[position.scope].depth > depth) {
        position = scopes_[position.scope].parent;
    }
    return position;
}

} // namespace lw::source
