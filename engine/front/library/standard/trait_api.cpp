// <type_traits>. The types that we keep are neither const nor references, so the traits that strip those change
// nothing.

#include "engine/front/host/interpreter.h"
#include "engine/front/library/standard/standard.h"

#include <algorithm>

namespace lw::front {
namespace {

struct Trait {
    std::string_view name;
    size_t arity = 1;
    bool (*holds)(Interpreter&, const HostType*, const HostType*) = nullptr;
};

bool is_number_type(const HostType* type) {
    return type->is(Kind::Number);
}

constexpr Trait traits[] = {
    {"is_same_v", 2, [](Interpreter&, const HostType* a, const HostType* b) { return a == b; }},
    {"is_base_of_v", 2, [](Interpreter&, const HostType* a, const HostType* b) { return distance_to_base(b, a) >= 0; }},
    {"is_convertible_v", 2,
     [](Interpreter& interpreter, const HostType* a, const HostType* b) {
         return interpreter.rank(interpreter.make(a, {}), b) != Rank::None;
     }},
    {"is_arithmetic_v", 1, [](Interpreter&, const HostType* a, const HostType*) { return is_number_type(a); }},
    {"is_integral_v", 1,
     [](Interpreter&, const HostType* a, const HostType*) { return is_number_type(a) && !a->number.is_float(); }},
    {"is_floating_point_v", 1,
     [](Interpreter&, const HostType* a, const HostType*) { return is_number_type(a) && a->number.is_float(); }},
    {"is_signed_v", 1,
     [](Interpreter&, const HostType* a, const HostType*) {
         return is_number_type(a) && (a->number.is_int() || a->number.is_float());
     }},
    {"is_unsigned_v", 1,
     [](Interpreter&, const HostType* a, const HostType*) {
         return is_number_type(a) && !a->number.is_int() && !a->number.is_float();
     }},
    {"is_enum_v", 1, [](Interpreter&, const HostType* a, const HostType*) { return a->is(Kind::Enum); }},
    {"is_class_v", 1,
     [](Interpreter&, const HostType* a, const HostType*) {
         return a->is(Kind::Class) || (!a->owners.empty() && !a->is(Kind::Enum));
     }},
    {"is_array_v", 1, [](Interpreter&, const HostType* a, const HostType*) { return a->is_c_array(); }},
    {"is_scalar_v", 1,
     [](Interpreter&, const HostType* a, const HostType*) {
         return is_number_type(a) || a->is(Kind::Enum) || a->is(Kind::Pointer);
     }},
    {"is_void_v", 1, [](Interpreter&, const HostType* a, const HostType*) { return a->is(Kind::Void); }},
    {"is_pointer_v", 1,
     [](Interpreter&, const HostType* a, const HostType*) { return a->is(Kind::Pointer) || a->is(Kind::Text); }},
};

Value test_trait(Call& c) {
    const Trait& trait = *std::ranges::find(traits, c.entry.name, &Trait::name);
    const TemplateArguments& arguments = c.template_arguments;
    if (arguments.size() != trait.arity || !std::ranges::all_of(arguments, &TemplateArgument::type)) {
        throw Rejection(c.name_span, "'std::{}' needs {} between its angle brackets", trait.name,
                        trait.arity == 1 ? "a type" : "two types");
    }
    return c.give_bool(trait.holds(c.interpreter, arguments.front().type, arguments.back().type));
}

Value length_of_tuple(Call& c) {
    const HostType* type = c.template_arguments.size() == 1 ? c.template_arguments[0].type : nullptr;
    if (!type || (!type->is(Kind::Pair) && !type->is(Kind::Array))) {
        throw Rejection(c.name_span, "'std::tuple_size' needs a pair, a tuple or an array");
    }
    return c.give_size(type->is(Kind::Array) ? type->length : std::ssize(type->arguments));
}

const HostType* same_type(const TypeRequest& r) {
    return r.type_at(0);
}

const HostType* inner_type(const TypeRequest& r) {
    const HostType* type = r.type_at(0);
    if (r.entry.name == "remove_pointer_t") {
        return type->is(Kind::Text) ? char_type() : type->is(Kind::Pointer) ? type->element() : type;
    }
    return type->is_c_array() ? type->element() : type;
}

const HostType* tuple_element_type(const TypeRequest& r) {
    const HostType* tuple = r.type_at(1);
    const int64_t index = tuple->is(Kind::Array) ? 0 : r.arguments[0].number;
    if (index < 0 || index >= std::ssize(tuple->arguments)) {
        throw Rejection(r.span, "'{}' has no element {}", tuple->name, index);
    }
    return tuple->arguments[index];
}

const HostType* integer_type_for(const TypeRequest& r) {
    const HostType* type = r.type_at(0);
    if ((!type->is(Kind::Number) && !type->is(Kind::Enum)) || type->number.is_float() || type->number.is_bool()) {
        throw Rejection(r.span, "'{}' needs an integer or an enum, not '{}'", r.entry.name, type->name);
    }
    const int bits = type->number.bits;
    return number_type(r.entry.name == "make_signed_t"     ? Type::signed_int(bits)
                       : r.entry.name == "make_unsigned_t" ? Type::unsigned_int(bits)
                                                           : type->number);
}

const HostType* common_type_for(const TypeRequest& r) {
    const HostType* common = r.type_at(0);
    for (size_t i = 1; i < r.arguments.size(); i++) {
        const HostType* next = r.type_at(i);
        if (next != common && !(next->is_arithmetic() && common->is_arithmetic())) {
            throw unsupported(r.span, fmt::format("the common type of '{}' and '{}'", common->name, next->name));
        }
        common = next == common ? common : common_type(common, next);
    }
    return common;
}

constexpr ApiEntry trait_type_rows[] = {
    {"std", "decay_t", "<T>", "", nullptr, same_type},
    {"std", "remove_reference_t", "<T>", "", nullptr, same_type},
    {"std", "remove_const_t", "<T>", "", nullptr, same_type},
    {"std", "remove_cv_t", "<T>", "", nullptr, same_type},
    {"std", "remove_pointer_t", "<T>", "", nullptr, inner_type},
    {"std", "remove_extent_t", "<T>", "", nullptr, inner_type},
    {"std", "make_signed_t", "<T>", "", nullptr, integer_type_for},
    {"std", "make_unsigned_t", "<T>", "", nullptr, integer_type_for},
    {"std", "underlying_type_t", "<T>", "", nullptr, integer_type_for},
    {"std", "common_type_t", "<T...>", "", nullptr, common_type_for},
};

constexpr SourceRow trait_classes[] = {
    {"integral_constant", R"(template <class T, T n> struct integral_constant {
        static constexpr T value = n;
        using value_type = T;
        operator T() const { return n; }
        T operator()() const { return n; }
    };)"},
    {"bool_constant", "template <bool b> using bool_constant = integral_constant<bool, b>;"},
    {"true_type", "using true_type = integral_constant<bool, true>;"},
    {"false_type", "using false_type = integral_constant<bool, false>;"},
    {"tuple_size", "template <class T> struct tuple_size : integral_constant<size_t, tuple_size_v<T>> {};"},
    {"enable_if", R"(template <bool b, class T = void> struct enable_if {};
        template <class T> struct enable_if<true, T> { using type = T; };)"},
    {"enable_if_t", "template <bool b, class T = void> using enable_if_t = typename enable_if<b, T>::type;"},
    {"conditional", R"(template <bool b, class T, class F> struct conditional { using type = F; };
        template <class T, class F> struct conditional<true, T, F> { using type = T; };)"},
    {"conditional_t", "template <bool b, class T, class F> using conditional_t = typename conditional<b, T, F>::type;"},
    {"tuple_element", "template <size_t n, class T> struct tuple_element { using type = tuple_element_t<n, T>; };"},
    {"invoke_result_t",
     "template <class F, class... A> using invoke_result_t = decltype(declval<F>()(declval<A>()...));"},
    {"conjunction", "template <class... T> struct conjunction : bool_constant<(T::value && ...)> {};"},
    {"disjunction", "template <class... T> struct disjunction : bool_constant<(T::value || ...)> {};"},
    {"conjunction_v", "template <class... T> constexpr bool conjunction_v = (T::value && ...);"},
    {"disjunction_v", "template <class... T> constexpr bool disjunction_v = (T::value || ...);"},
    {"void_t", "template <class... T> using void_t = void;"},
    {"integer_sequence", R"(template <class T, T... i> struct integer_sequence {
        static size_t size() { return sizeof...(i); }
    };)"},
    {"index_sequence", "template <size_t... i> struct index_sequence : integer_sequence<size_t, i...> {};"},
    {"__indices", R"(template <size_t n, size_t... i> struct __indices : __indices<n - 1, n - 1, i...> {};
        template <size_t... i> struct __indices<0, i...> {
            using type = index_sequence<i...>;
            template <class T> using of = integer_sequence<T, i...>;
        };)"},
    {"make_index_sequence", "template <size_t n> using make_index_sequence = typename __indices<n>::type;"},
    {"make_integer_sequence",
     "template <class T, size_t n> using make_integer_sequence = typename __indices<n>::template of<T>;"},
    {"index_sequence_for", "template <class... T> using index_sequence_for = make_index_sequence<sizeof...(T)>;"},
};

} // namespace

ApiRows trait_api() {
    static const std::vector<ApiEntry> rows = [] {
        std::vector<ApiEntry> all(std::begin(trait_type_rows), std::end(trait_type_rows));
        for (const Trait& trait : traits) {
            all.push_back({"std", trait.name, "", "", test_trait});
        }
        all.push_back({"std", "tuple_size_v", "", "", length_of_tuple});
        all.push_back({"std", "tuple_element_t", "<N, T>", "", nullptr, tuple_element_type});
        return all;
    }();
    return rows;
}

/// Beside each `name_v` and `name_t` stands the class `name`.
SourceRows trait_sources() {
    static std::deque<std::string> texts;
    static const std::vector<SourceRow> rows = [] {
        std::vector<SourceRow> all(std::begin(trait_classes), std::end(trait_classes));
        const auto add = [&](std::string_view suffixed, std::string_view definition) {
            const std::string_view name = suffixed.substr(0, suffixed.size() - 2);
            all.push_back({name, texts.emplace_back(fmt::format(fmt::runtime(definition), name))});
        };
        for (const Trait& trait : traits) {
            add(trait.name, "template <class... T> struct {0} : bool_constant<{0}_v<T...>> {{}};");
        }
        for (const ApiEntry& row : trait_type_rows) {
            add(row.name, "template <class... T> struct {0} {{ using type = {0}_t<T...>; }};");
        }
        return all;
    }();
    return rows;
}

} // namespace lw::front
