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

bool is_trivially_copyable(const HostType* type) {
    if (const Class* of = type->definition; of && type->is(Kind::Class)) {
        return !of->copy_constructor && !of->move_constructor && !of->destructor &&
               std::ranges::all_of(of->fields, is_trivially_copyable, &Class::Field::type);
    }
    return type->is(Kind::Array) ? is_trivially_copyable(type->element())
                                 : type->is_arithmetic() || type->is(Kind::Enum) || type->is(Kind::Pointer) ||
                                       type->is(Kind::Text) || type->is(Kind::Type);
}

constexpr Trait traits[] = {
    {"is_trivially_copyable_v", 1,
     [](Interpreter&, const HostType* a, const HostType*) { return is_trivially_copyable(a); }},
    {"__is_lambda_v", 1,
     [](Interpreter&, const HostType* a, const HostType*) { return a == plain_type(Kind::Callable); }},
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

/// Whether the other types suit the parameters of the first, if that is a `std::function`.
Value suit_signature(Call& c) {
    const TemplateArguments& given = c.template_arguments;
    if (given.empty() || !given[0].type || !given[0].type->is(Kind::Callable)) {
        return c.give_bool(true);
    }
    const std::vector<const HostType*>& signature = given[0].type->arguments;
    bool suits = signature.size() == given.size();
    for (size_t i = 1; suits && i < given.size(); i++) {
        suits = given[i].type && c.interpreter.rank(c.interpreter.make(given[i].type, {}), signature[i]) != Rank::None;
    }
    return c.give_bool(suits);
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
    {"std", "remove_volatile_t", "<T>", "", nullptr, same_type},
    {"std", "add_const_t", "<T>", "", nullptr, same_type},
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
    {"negation", "template <class T> struct negation : bool_constant<!T::value> {};"},
    {"negation_v", "template <class T> constexpr bool negation_v = !T::value;"},
    {"invoke_result",
     "template <class F, class... A> struct invoke_result { using type = invoke_result_t<F, A...>; };"},
    {"__callable", R"(template <class V, class F, class... A> struct __callable : false_type {};
        template <class F, class... A> struct __callable<void_t<invoke_result_t<F, A...>>, F, A...> : true_type {};)"},
    {"__takes", R"(template <class R, class F, class... A> bool __takes() {
            if constexpr (__is_lambda_v<F>) return true;
            else if constexpr (!__callable<void, F, A...>::value) return false;
            else return __suit_v<F, A...> && (is_void_v<R> || is_convertible_v<invoke_result_t<F, A...>, R>);
        })"},
    {"is_invocable_v", "template <class F, class... A> constexpr bool is_invocable_v = __takes<void, F, A...>();"},
    {"is_invocable_r_v",
     "template <class R, class F, class... A> constexpr bool is_invocable_r_v = __takes<R, F, A...>();"},
    {"is_fundamental_v",
     R"(template <class T> constexpr bool is_fundamental_v = is_arithmetic_v<T> || is_void_v<T> || is_null_pointer_v<T>;)"},
    {"is_null_pointer_v", "template <class T> constexpr bool is_null_pointer_v = is_same_v<T, nullptr_t>;"},
    {"rank_v", "template <class T> constexpr size_t rank_v = __shape<T>::rank;"},
    {"extent_v", "template <class T, size_t d = 0> constexpr size_t extent_v = __shape<T>::extent(d);"},
    {"remove_all_extents_t", "template <class T> using remove_all_extents_t = typename __shape<T>::type;"},
    {"__shape", R"(template <class T, bool = is_array_v<T>> struct __shape {
            using type = T;
            static constexpr size_t rank = 0;
            static size_t extent(size_t) { return 0; }
        };
        template <class T> struct __shape<T, true> {
            using inner = __shape<remove_extent_t<T>>;
            using type = typename inner::type;
            static constexpr size_t rank = inner::rank + 1;
            static size_t extent(size_t d) { return d == 0 ? sizeof(T) / sizeof(remove_extent_t<T>) : inner::extent(d - 1); }
        };)"},
    {"add_pointer_t", "template <class T> using add_pointer_t = T*;"},
    {"alignment_of_v", "template <class T> constexpr size_t alignment_of_v = alignof(T);"},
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
        all.push_back({"std", "__suit_v", "", "", suit_signature});
        all.push_back({"std", "tuple_size_v", "", "", length_of_tuple});
        all.push_back({"std", "tuple_element_t", "<N, T>", "", nullptr, tuple_element_type});
        return all;
    }();
    return rows;
}

/// Beside each `name_v` and `name_t` stands the class `name`.
SourceRows trait_sources() {
    static const std::vector<SourceRow> rows = [] {
        std::vector<SourceRow> all(std::begin(trait_classes), std::end(trait_classes));
        const auto add = [&](std::string_view suffixed, std::string_view definition) {
            const std::string_view name = suffixed.substr(0, suffixed.size() - 2);
            all.push_back(made_row(name, fmt::format(fmt::runtime(definition), name)));
        };
        for (const Trait& trait : traits) {
            add(trait.name, "template <class... T> struct {0} : bool_constant<{0}_v<T...>> {{}};");
        }
        for (const std::string_view name :
             {"is_invocable_v", "is_invocable_r_v", "is_fundamental_v", "is_null_pointer_v"}) {
            add(name, "template <class... T> struct {0} : bool_constant<{0}_v<T...>> {{}};");
        }
        for (const ApiEntry& row : trait_type_rows) {
            add(row.name, "template <class... T> struct {0} {{ using type = {0}_t<T...>; }};");
        }
        return all;
    }();
    return rows;
}

} // namespace lw::front
