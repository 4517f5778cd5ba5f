// std::map and std::set. The unordered ones are the same, so they are walked in the order of their keys too.

#include "engine/front/host/interpreter.h"
#include "engine/front/library/standard/standard.h"

namespace lw::front {
namespace {

const HostType* map_type_for(const TypeRequest& r) {
    const bool is_map = r.entry.name.ends_with("map");
    const size_t count = is_map ? 2 : 1;
    const HostType* element = is_map ? r.types.tuple_of("pair", {r.type_at(0), r.type_at(1)}) : r.type_at(0);
    HostType type{.kind = Kind::Map,
                  .name = std::string(r.entry.name) + (is_map ? element->name.substr(4) : "<" + element->name + ">"),
                  .arguments = {element},
                  .owners = {is_map ? "map" : "set", "keyed", "sequence"}};
    if (r.arguments.size() > count && !r.entry.name.starts_with("unordered")) {
        if (!r.type_at(count)->is(Kind::Class)) {
            throw unsupported(r.span, "a comparison of keys that is no struct");
        }
        type.arguments.push_back(r.type_at(count));
    }
    return r.types.intern(std::move(type));
}

/// Searches and changes one map or set.
class Keyed {
public:
    Keyed(Interpreter& interpreter, Value map) : interpreter_(interpreter), map_(std::move(map)), span_(map_.span) {}
    explicit Keyed(const Call& c) : Keyed(c.interpreter, {c.self.object, c.span, true, c.self.is_const}) {}

    Value as_key(const Value& value) const {
        return interpreter_.convert(value, is_map() ? map_->type->element()->element() : map_->type->element());
    }
    /// The first element whose key is not less, or with `past_equal` the first whose key is greater.
    int64_t bound(const Value& key, bool past_equal = false) const {
        int64_t low = 0;
        for (int64_t high = size(); low < high;) {
            const int64_t middle = (low + high) / 2;
            if (past_equal ? !less(key, key_at(middle)) : less(key_at(middle), key)) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }
    /// The size, if it is not there.
    int64_t find(const Value& key) const {
        if (is_unordered(key)) {
            int64_t at = 0;
            while (at < size() && !interpreter_.truth(interpreter_.binary("==", key, key_at(at), span_))) {
                at++;
            }
            return at;
        }
        const int64_t at = bound(key);
        return at < size() && !less(key, key_at(at)) ? at : size();
    }
    /// Gives its index, and whether it is new.
    std::pair<int64_t, bool> insert(const Ref& element) const {
        const Value key{is_map() ? element->parts[0] : element, span_, true, true};
        const int64_t at = is_unordered(key) ? find(key) : bound(key, is_multiple());
        if (!is_multiple() && at < size() && (is_unordered(key) || !less(key, key_at(at)))) {
            return {at, false};
        }
        interpreter_.spend(span_, size() / 16);
        map_->parts.insert(map_->parts.begin() + std::min(at, size()), element);
        return {at, true};
    }
    /// How many elements have the key, from the first on.
    int64_t count(const Value& key) const {
        return is_multiple() ? bound(key, true) - bound(key) : find(key) < size() ? 1 : 0;
    }

    bool is_multiple() const { return map_->type->name.starts_with("multi"); }
    int64_t size() const { return std::ssize(map_->parts); }
    Value iterator(int64_t index) const { return interpreter_.make_pointer(map_.object, index, span_); }
    Value mapped(int64_t index) const { return interpreter_.element(map_, index, span_).part(1, span_); }

private:
    bool is_map() const { return map_->type->owners[0] == "map"; }
    /// Such keys need have no order, so they are kept as they come.
    bool is_unordered(const Value& key) const {
        return (key.kind() == Kind::Class || key.kind() == Kind::Pointer) && map_->type->name.starts_with("unordered");
    }

    Value key_at(int64_t index) const {
        const Value element = interpreter_.element(map_, index, span_);
        return is_map() ? element.part(0, span_) : element;
    }
    bool less(const Value& a, const Value& b) const {
        interpreter_.spend(span_);
        const std::vector<const HostType*>& arguments = map_->type->arguments;
        return interpreter_.truth(
            arguments.size() == 1 ? interpreter_.binary("<", a, b, span_)
                                  : interpreter_.call(interpreter_.construct(arguments[1], {}, span_), {a, b}, span_));
    }

    Interpreter& interpreter_;
    Value map_;
    Span span_;
};

Value make_map(Call& c) {
    Value map = c.interpreter.make(c.type, c.span);
    if (c.has(1)) {
        map->parts = copies_between(c, 0, 1);
        sort_map(c.interpreter, map);
    }
    return map;
}

Ref new_pair(const Call& c, const Value& key, Values args) {
    const HostType* pair = c.type->element();
    return c.interpreter
        .construct(pair, {key, c.interpreter.construct(pair->arguments[1], std::move(args), c.span)}, c.span)
        .object;
}

Value mapped_value(Call& c) {
    const Keyed map(c);
    const Value key = map.as_key(c.args[0]);
    const int64_t at = map.find(key);
    if (at < map.size()) {
        return map.mapped(at);
    }
    if (c.entry.name == "at") {
        const std::optional<std::string> text = streamed_text(key);
        c.interpreter.throw_standard("out_of_range", Rejection(c.span, "this map has no {}",
                                                               text ? fmt::format("key '{}'", *text) : "such key"));
    }
    return map.mapped(map.insert(new_pair(c, key, {})).first);
}

Value give_insertion(const Call& c, const Ref& element) {
    const auto [at, is_new] = Keyed(c).insert(element);
    if (!is_new && c.entry.name == "insert_or_assign") {
        c.interpreter.assign(Keyed(c).mapped(at), {element->parts[1], c.span}, c.span);
    }
    const Values parts{Keyed(c).iterator(at), c.give_bool(is_new)};
    if (Keyed(c).is_multiple()) {
        return parts[0];
    }
    return give_parts(c, parts);
}

Value insert_keyed(Call& c) {
    const bool is_hinted = c.has(1) && c.args[0]->type != c.args[1]->type;
    if (is_hinted || (!c.has(1) && c.interpreter.rank(c.args[0], c.type->element()) != Rank::None)) {
        const Value result =
            give_insertion(c, c.interpreter.own(c.interpreter.convert(c.args.back(), c.type->element())));
        return is_hinted && result.kind() == Kind::Pair ? result.part(0, c.span) : result;
    }
    const std::vector<Ref> elements =
        c.has(1) ? copies_between(c, 0, 1) : c.interpreter.own(c.interpreter.convert(c.args[0], c.type))->parts;
    for (const Ref& element : elements) {
        Keyed(c).insert(element);
    }
    return c.give_nothing();
}

Value emplace_keyed(Call& c) {
    const bool has_key = c.type->owners[0] == "map" && (c.has(1) || c.entry.name == "try_emplace");
    return give_insertion(c, has_key ? new_pair(c, c.args[0], Values(c.args.begin() + 1, c.args.end()))
                                     : c.interpreter.construct(c.type->element(), c.args, c.span).object);
}

Value erase_keyed(Call& c) {
    const Keyed map(c);
    std::vector<Ref>& parts = c.self->parts;
    if (c.args[0]->type == c.interpreter.types().iterator_of(c.type->element()) && c.args[0].kind() == Kind::Pointer) {
        const Slice slice = own_slice(c, 0, c.args.size() - 1);
        if (!c.has(1)) {
            c.interpreter.element(c.self, slice.begin, c.span);
        }
        parts.erase(parts.begin() + slice.begin, parts.begin() + slice.end + (c.has(1) ? 0 : 1));
        return map.iterator(slice.begin);
    }
    const Value key = map.as_key(c.args[0]);
    const int64_t count = map.count(key);
    const int64_t at = map.find(key);
    if (at + count > map.size()) {
        throw Rejection(c.span, "the comparison of these keys contradicts itself");
    }
    parts.erase(parts.begin() + at, parts.begin() + at + count);
    return c.give_size(count);
}

/// What the map already has stays in the other.
Value merge_keyed(Call& c) {
    if (c.args[0]->type != c.type) {
        throw Rejection(c.args[0].span, "'merge' takes a '{}', but this is '{}'", c.type->name, c.args[0]->type->name);
    }
    for (const Ref& element : std::exchange(c.args[0]->parts, {})) {
        if (!Keyed(c).insert(element).second) {
            c.args[0]->parts.push_back(element);
        }
    }
    return c.give_nothing();
}

Value search_keyed(Call& c) {
    const Keyed map(c);
    const Value key = map.as_key(c.args[0]);
    const std::string_view name = c.entry.name;
    if (name.ends_with("bound")) {
        return map.iterator(map.bound(key, name == "upper_bound"));
    }
    if (name == "equal_range") {
        return give_parts(c, {map.iterator(map.bound(key)), map.iterator(map.bound(key, true))});
    }
    const int64_t at = map.find(key);
    return name == "find"    ? map.iterator(at)
           : name == "count" ? c.give_size(map.count(key))
                             : c.give_bool(at < map.size());
}

constexpr ApiEntry map_rows[] = {
    {"std", "map", "<K, V>", "", nullptr, map_type_for},
    {"std", "unordered_map", "<K, V>", "", nullptr, map_type_for},
    {"std", "set", "<K>", "", nullptr, map_type_for},
    {"std", "unordered_set", "<K>", "", nullptr, map_type_for},
    {"std", "multimap", "<K, V>", "", nullptr, map_type_for},
    {"std", "multiset", "<K>", "", nullptr, map_type_for},
    {"keyed", "merge", "(any other)", "", merge_keyed},
    {"keyed", "reserve", "(size_t count)", "", [](Call& c) { return c.give_nothing(); }},
    {"keyed", "emplace_hint", "(any hint, any first, any... more)", "",
     [](Call& c) {
         c.args.erase(c.args.begin());
         const Value result = emplace_keyed(c);
         return result.kind() == Kind::Pair ? result.part(0, c.span) : result;
     }},
    {"keyed", "equal_range", "(any key)", "", search_keyed},
    {"map", "map", "()", "", make_map},
    {"map", "map", "(any first, any last)", "", make_map},
    {"set", "set", "()", "", make_map},
    {"set", "set", "(any first, any last)", "", make_map},
    {"map", "operator[]", "(any key)", "", mapped_value},
    {"map", "at", "(any key)", "", mapped_value},
    {"map", "try_emplace", "(any key, any... arguments)", "", emplace_keyed},
    {"map", "insert_or_assign", "(any key, any value)", "", emplace_keyed},
    {"keyed", "emplace", "(any first, any... more)", "", emplace_keyed},
    {"keyed", "insert", "(any value_or_first, any last = none)", "", insert_keyed},
    {"keyed", "erase", "(any key_or_first, any last = none)", "", erase_keyed},
    {"keyed", "find", "(any key)", "", search_keyed},
    {"keyed", "count", "(any key)", "", search_keyed},
    {"keyed", "contains", "(any key)", "", search_keyed},
    {"keyed", "lower_bound", "(any key)", "", search_keyed},
    {"keyed", "upper_bound", "(any key)", "", search_keyed},
    {"keyed", "clear", "()", "",
     [](Call& c) {
         c.self->parts.clear();
         return c.give_nothing();
     }},
};

} // namespace

void sort_map(Interpreter& interpreter, const Value& map) {
    for (const Ref& element : std::exchange(map->parts, {})) {
        Keyed(interpreter, map).insert(element);
    }
}

ApiRows map_api() {
    return map_rows;
}

} // namespace lw::front
