// The classes of the standard library that need nothing from the interpreter but C++.

#include "engine/front/library/standard/standard.h"

#include <fmt/format.h>

#include <deque>

namespace lw::front {
namespace {

constexpr SourceRow class_texts[] = {

    {"reverse_iterator", R"(template <class I> struct reverse_iterator {
            I __at;
            I base() const { return __at; }
            auto& operator*() const { return *(__at - 1); }
            I operator->() const { return __at - 1; }
            auto& operator[](ptrdiff_t n) const { return *(__at - n - 1); }
            reverse_iterator& operator++() { return --__at, *this; }
            reverse_iterator& operator--() { return ++__at, *this; }
            reverse_iterator operator++(int) { return {__at--}; }
            reverse_iterator operator--(int) { return {__at++}; }
            reverse_iterator operator+(ptrdiff_t n) const { return {__at - n}; }
            reverse_iterator operator-(ptrdiff_t n) const { return {__at + n}; }
            ptrdiff_t operator-(reverse_iterator other) const { return other.__at - __at; }
            bool operator==(reverse_iterator other) const { return __at == other.__at; }
            bool operator!=(reverse_iterator other) const { return __at != other.__at; }
            bool operator<(reverse_iterator other) const { return other.__at < __at; }
            bool operator>(reverse_iterator other) const { return other < *this; }
            bool operator<=(reverse_iterator other) const { return !(other < *this); }
            bool operator>=(reverse_iterator other) const { return !(*this < other); }
            reverse_iterator& operator+=(ptrdiff_t n) { return __at -= n, *this; }
            reverse_iterator& operator-=(ptrdiff_t n) { return __at += n, *this; }
        };)"},
    {"make_reverse_iterator", "template <class I> reverse_iterator<I> make_reverse_iterator(I at) { return {at}; }"},
    {"back_insert_iterator", R"(template <class C> struct back_insert_iterator {
            C* __all;
            void operator=(const typename C::value_type& value) { __all->push_back(value); }
            back_insert_iterator& operator*() { return *this; }
            back_insert_iterator& operator++() { return *this; }
            back_insert_iterator& operator++(int) { return *this; }
        };)"},
    {"back_inserter", "template <class C> back_insert_iterator<C> back_inserter(C& all) { return {&all}; }"},

    {"negate",
     R"(template <class T = void> struct negate { template <class A> auto operator()(const A& a) const { return -a; } };)"},
    {"logical_not",
     R"(template <class T = void> struct logical_not { template <class A> auto operator()(const A& a) const { return !a; } };)"},
    {"bit_not",
     R"(template <class T = void> struct bit_not { template <class A> auto operator()(const A& a) const { return ~a; } };)"},
    {"not_fn", "template <class F> auto not_fn(F f) { return [f](auto&&... a) mutable { return !f(a...); }; }"},
    {"front_inserter", R"(template <class C> struct __front_inserter {
            C* __all;
            template <class T> void operator=(const T& value) { __all->push_front(value); }
            __front_inserter& operator*() { return *this; }
            __front_inserter& operator++() { return *this; }
        };
        template <class C> __front_inserter<C> front_inserter(C& all) { return {&all}; })"},
    {"make_move_iterator", "template <class I> I make_move_iterator(I at) { return at; }"},
    {"iterator_traits", R"(template <class I> struct iterator_traits {
            using value_type = decay_t<decltype(*declval<I>())>;
            using difference_type = ptrdiff_t;
        };)"},
    {"istream_iterator", R"(template <class T> struct istream_iterator {
            istream* __in = nullptr;
            T __value{};
            istream_iterator() {}
            istream_iterator(istream& in) : __in(&in) { ++*this; }
            const T& operator*() const { return __value; }
            istream_iterator& operator++() {
                if (!(*__in >> __value)) __in = nullptr;
                return *this;
            }
            bool operator==(const istream_iterator& other) const { return __in == other.__in; }
            bool operator!=(const istream_iterator& other) const { return __in != other.__in; }
        };)"},

    {"cout", "ostream cout = stdout;"},
    {"cerr", "ostream cerr = stderr;"},
    {"clog", "ostream clog = stderr;"},
    {"ios", R"(struct ios {
        static constexpr int app = 1, ate = 2, binary = 4, in = 8, out = 16, trunc = 32, beg = 0, cur = 1, end = 2;
        // As libstdc++ numbers them, since they go to its streams.
        using fmtflags = int;
        static constexpr int boolalpha = 1, dec = 2, fixed = 4, hex = 8, internal = 16, left = 32, oct = 64, right = 128,
            scientific = 256, showbase = 512, showpoint = 1024, showpos = 2048, skipws = 4096, uppercase = 16384,
            adjustfield = left | right | internal, basefield = dec | oct | hex, floatfield = scientific | fixed;
     };)"},
    {"ios_base", "using ios_base = ios;"},
    {"streamsize", "using streamsize = int64_t;"},
    {"__manipulator", R"(struct __manipulator {
            const char* name;
            int amount;
            friend ostream& operator<<(ostream& out, __manipulator m) { return out.__set(m.name, m.amount); }
            friend istream& operator>>(istream& in, __manipulator m) { return in.__set(m.name, m.amount); }
        };)"},
    {"setw", R"(__manipulator setw(int amount) { return {"setw", amount}; })"},
    {"setprecision", R"(__manipulator setprecision(int amount) { return {"setprecision", amount}; })"},
    {"setbase", R"(__manipulator setbase(int base) { return base == 16 ? hex : base == 8 ? oct : dec; })"},
    {"setfill", R"(__manipulator setfill(int amount) { return {"setfill", amount}; })"},
    {"ws", R"(class __blanks {
            friend istream& operator>>(istream& in, __blanks) {
                while (!in.eof() && isspace(in.peek())) in.get();
                return in;
            }
        };
        const __blanks ws;)"},
    {"quoted", R"(string quoted(string text) {
            string escaped;
            for (char each : text) escaped += string(each == '"' || each == '\\', '\\') + each;
            return '"' + escaped + '"';
        })"},
};

constexpr SourceRow class_families[] = {
    {"fixed scientific hexfloat defaultfloat hex oct dec showpos noshowpos showpoint noshowpoint showbase noshowbase "
     "uppercase nouppercase boolalpha noboolalpha skipws noskipws left right internal",
     R"(const __manipulator {0}{{"{0}"}};)"},
    {"mutex recursive_mutex shared_mutex",
     "struct {0} {{ void lock() {{}} void unlock() {{}} bool try_lock() {{ return true; }} }};"},
    {"lock_guard unique_lock shared_lock scoped_lock",
     "template <class M> struct {0} {{ {0}(M&) {{}} void lock() {{}} void unlock() {{}} }};"},
    {"underflow_error", "struct {0} : runtime_error {{ using runtime_error::runtime_error; }};"},
    {"bad_alloc bad_cast bad_any_cast bad_function_call", "struct {0} : exception {{ using exception::exception; }};"},
    {"input_iterator_tag output_iterator_tag forward_iterator_tag bidirectional_iterator_tag "
     "random_access_iterator_tag",
     "struct {0} {{}};"},
};

constexpr std::pair<std::string_view, std::string_view> operator_classes[] = {
    {"less", "<"},        {"greater", ">"},       {"less_equal", "<="}, {"greater_equal", ">="},
    {"equal_to", "=="},   {"not_equal_to", "!="}, {"plus", "+"},        {"minus", "-"},
    {"multiplies", "*"},  {"divides", "/"},       {"modulus", "%"},     {"logical_and", "&&"},
    {"logical_or", "||"}, {"bit_and", "&"},       {"bit_or", "|"},      {"bit_xor", "^"}};

std::vector<SourceRow> operator_rows() {
    std::vector<SourceRow> rows;
    for (const auto& [name, op] : operator_classes) {
        rows.push_back(made_row(name, fmt::format(R"(
            template <class T = void> struct {0} {{ auto operator()(const T& a, const T& b) const {{ return a {1} b; }} }};
            template <> struct {0}<void> {{
                template <class A, class B> auto operator()(const A& a, const B& b) const {{ return a {1} b; }}
            }};)",
                                                  name, op)));
    }
    return rows;
}

} // namespace

SourceRow made_row(std::string_view name, std::string source, std::string_view owner) {
    static std::deque<std::string> texts;
    return {texts.emplace_back(name), texts.emplace_back(std::move(source)), owner};
}

std::vector<SourceRow> rows_of_families(SourceRows families) {
    std::vector<SourceRow> rows;
    for (const SourceRow& family : families) {
        for (std::string_view rest = family.name; !rest.empty();) {
            const std::string_view name = rest.substr(0, rest.find(' '));
            rest.remove_prefix(std::min(rest.size(), name.size() + 1));
            rows.push_back(made_row(name, fmt::format(fmt::runtime(family.source), name), family.owner));
        }
    }
    return rows;
}

SourceRows class_sources() {
    static const std::vector<SourceRow> rows =
        joined_rows<SourceRow>({class_texts, rows_of_families(class_families), operator_rows(), c_sources(),
                                clock_sources(), holder_sources(), math_sources(), utility_sources()});
    return rows;
}

} // namespace lw::front
