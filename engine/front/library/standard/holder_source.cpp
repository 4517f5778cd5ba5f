// The containers that are written in C++, and optional, any and atomic.

#include "engine/front/library/standard/standard.h"

namespace lw::front {
namespace {

constexpr SourceRow holder_texts[] = {
    {"nullopt_t", "struct nullopt_t { explicit nullopt_t(int) {} };"},
    {"nullopt", "const nullopt_t nullopt(0);"},
    {"in_place_t", "struct in_place_t {};"},
    {"in_place", "const in_place_t in_place;"},
    {"optional", R"(template <class T> struct optional {
            using value_type = T;
            vector<T> __held;
            optional() {}
            optional(nullopt_t) {}
            template <class... A> explicit optional(in_place_t, A&&... a) { emplace(a...); }
            optional(const T& value) { __held.push_back(value); }
            template <class U, class = enable_if_t<is_convertible_v<U, T>>> optional(const U& value) {
                __held.push_back(value);
            }
            bool has_value() const { return !__held.empty(); }
            explicit operator bool() const { return has_value(); }
            T& value() {
                if (!has_value()) throw bad_optional_access("this optional is empty");
                return __held[0];
            }
            T& operator*() { return value(); }
            T* operator->() { return &value(); }
            T value_or(T other) const { return has_value() ? __held[0] : other; }
            void reset() { __held.clear(); }
            void swap(optional& other) { __held.swap(other.__held); }
            template <class... A> T& emplace(A&&... a) { return reset(), __held.emplace_back(a...); }
            friend bool operator==(optional a, optional b) { return a.__held == b.__held; }
            friend bool operator!=(optional a, optional b) { return a.__held != b.__held; }
            friend bool operator<(optional a, optional b) { return a.__held < b.__held; }
            friend bool operator>(optional a, optional b) { return a.__held > b.__held; }
            friend bool operator<=(optional a, optional b) { return a.__held <= b.__held; }
            friend bool operator>=(optional a, optional b) { return a.__held >= b.__held; }
        };)"},
    {"make_optional", "template <class T> optional<T> make_optional(T value) { return value; }"},
    {"monostate", "struct monostate { bool operator==(monostate) const { return true; } };"},
    {"get_if", R"(template <class U, class V> U* get_if(V* v) {
            if (std::holds_alternative<U>(*v)) return &std::get<U>(*v);
            return nullptr;
        }
        template <size_t n, class V> variant_alternative_t<n, V>* get_if(V* v) {
            if (v->index() == n) return &std::get<n>(*v);
            return nullptr;
        })"},
    {"visit", R"(template <class F, class V> auto visit(F&& f, V&& v) { return f(std::get<(v.index())>(v)); }
        template <class F, class V, class W> auto visit(F&& f, V&& v, W&& w) {
            return f(std::get<(v.index())>(v), std::get<(w.index())>(w));
        })"},
    {"variant_size_v", "template <class V> constexpr size_t variant_size_v = tuple_size_v<typename V::__types>;"},
    {"variant_alternative_t",
     "template <size_t n, class V> using variant_alternative_t = tuple_element_t<n, typename V::__types>;"},
    {"__box", "struct __box { virtual ~__box() {} virtual __box* copy() const = 0; };"},
    {"__boxed", R"(template <class T> struct __boxed : __box {
            T value;
            __boxed(const T& given) : value(given) {}
            __box* copy() const override { return new __boxed(value); }
        };)"},
    {"any", R"(class any {
        public:
            unique_ptr<__box> __held;
            any() {}
            any(const any& other) { *this = other; }
            template <class T> any(T value) : __held(new __boxed<T>(value)) {}
            any& operator=(const any& other) {
                if (other.__held) __held.reset(other.__held->copy());
                else reset();
                return *this;
            }
            bool has_value() const { return bool(__held); }
            void reset() { __held.reset(); }
        };)"},
    {"any_cast", R"(template <class T> T* any_cast(any* from) {
            if (auto box = dynamic_cast<__boxed<T>*>(from->__held.get())) return &box->value;
            return nullptr;
        }
        template <class T> T any_cast(const any& from) {
            if (auto box = dynamic_cast<__boxed<T>*>(from.__held.get())) return box->value;
            throw bad_any_cast("this any holds no value of that type");
        })"},
    {"atomic", R"(template <class T> struct atomic {
            T __value;
            atomic(T value = T()) : __value(value) {}
            operator T() const { return __value; }
            T load() const { return __value; }
            void store(T value) { __value = value; }
            T exchange(T value) { return std::exchange(__value, value); }
            T fetch_add(T n) { return exchange(__value + n); }
            T fetch_sub(T n) { return exchange(__value - n); }
            T operator++() { return ++__value; }
            T operator--() { return --__value; }
            T operator++(int) { return __value++; }
            T operator--(int) { return __value--; }
            T operator+=(T n) { return __value += n; }
            T operator-=(T n) { return __value -= n; }
        };)"},
    {"once_flag", "struct once_flag { bool __done = false; };"},
    {"call_once", R"(template <class F, class... A> void call_once(once_flag& flag, F&& f, A&&... a) {
            if (!flag.__done) f(a...);
            flag.__done = true;
        })"},

    {"stack", R"(template <class T, class C = void> struct stack : vector<T> {
            void push(const T& value) { push_back(value); }
            template <class... A> void emplace(A&&... a) { emplace_back(a...); }
            void pop() { pop_back(); }
            T& top() { return back(); }
        };)"},
    {"queue", R"(template <class T, class C = void> struct queue : deque<T> {
            void push(const T& value) { push_back(value); }
            template <class... A> void emplace(A&&... a) { emplace_back(a...); }
            void pop() { pop_front(); }
        };)"},
    {"list", R"(template <class T> struct list : deque<T> {
            list() {}
            explicit list(size_t count) : deque<T>(count) {}
            list(initializer_list<T> all) : deque<T>(all.begin(), all.end()) {}
            template <class A, class B> list(A a, B b) : deque<T>(a, b) {}
            void reverse() { std::reverse(begin(), end()); }
            template <class... F> void sort(F... less) { std::stable_sort(begin(), end(), less...); }
            template <class... F> void unique(F... same) { erase(std::unique(begin(), end(), same...), end()); }
            template <class F> void remove_if(F holds) { erase(std::remove_if(begin(), end(), holds), end()); }
            void remove(T value) { erase(std::remove(begin(), end(), value), end()); }
            template <class I> void splice(I at, list& other) { insert(at, other.begin(), other.end()), other.clear(); }
            template <class... F> void merge(list& other, F... less) { splice(end(), other), sort(less...); }
        };)"},
    {"forward_list", "template <class T> using forward_list = list<T>;"},
    {"bitset", R"(template <size_t n> struct bitset {
            array<bool, n> __bits{};
            bitset(uint64_t value = 0) { for (size_t i = 0; i < n && i < 64; i++) __bits[i] = value >> i & 1; }
            explicit bitset(const string& text) {
                if (text.find_first_not_of("01") < n) throw invalid_argument("a bitset is made of 0 and 1");
                for (size_t count = std::min(n, text.size()), i = 0; i < count; i++) __bits[i] = text[count - 1 - i] == '1';
            }
            bool& operator[](size_t i) { return __bits[i]; }
            bool test(size_t i) const { return __bits.at(i); }
            bitset& set(size_t i, bool value = true) { return __bits.at(i) = value, *this; }
            bitset& reset(size_t i) { return set(i, false); }
            bitset& flip(size_t i) { return set(i, !test(i)); }
            bitset& set() { return __bits.fill(true), *this; }
            bitset& reset() { return __bits.fill(false), *this; }
            bitset& flip() { return *this = ~*this; }
            size_t size() const { return n; }
            size_t count() const { return std::count(__bits.begin(), __bits.end(), true); }
            bool any() const { return count() > 0; }
            bool none() const { return count() == 0; }
            bool all() const { return count() == n; }
            template <class F> static bitset __each(F f) {
                bitset result;
                for (size_t i = 0; i < n; i++) result.__bits[i] = f(i);
                return result;
            }
            bitset operator~() const { return __each([&](size_t i) { return !__bits[i]; }); }
            bitset operator<<(size_t by) const { return __each([&](size_t i) { return i >= by && __bits[i - by]; }); }
            bitset operator>>(size_t by) const { return __each([&](size_t i) { return by < n - i && __bits[i + by]; }); }
            bitset operator&(const bitset& b) const { return __each([&](size_t i) { return __bits[i] & b.__bits[i]; }); }
            bitset& operator&=(const bitset& b) { return *this = *this & b; }
            bitset operator|(const bitset& b) const { return __each([&](size_t i) { return __bits[i] | b.__bits[i]; }); }
            bitset& operator|=(const bitset& b) { return *this = *this | b; }
            bitset operator^(const bitset& b) const { return __each([&](size_t i) { return __bits[i] ^ b.__bits[i]; }); }
            bitset& operator^=(const bitset& b) { return *this = *this ^ b; }
            bitset& operator<<=(size_t by) { return *this = *this << by; }
            bitset& operator>>=(size_t by) { return *this = *this >> by; }
            bool operator==(const bitset& b) const { return __bits == b.__bits; }
            bool operator!=(const bitset& b) const { return __bits != b.__bits; }
            uint64_t to_ulong() const {
                if (n > 64 && (*this >> 64).any()) throw overflow_error("this bitset does not fit into 64 bits");
                uint64_t value = 0;
                for (size_t i = n; i-- > 0;) value = value * 2 + __bits[i];
                return value;
            }
            uint64_t to_ullong() const { return to_ulong(); }
            string to_string(char zero = '0', char one = '1') const {
                string text;
                for (size_t i = n; i-- > 0;) text += __bits[i] ? one : zero;
                return text;
            }
            friend ostream& operator<<(ostream& out, bitset b) { return out << b.to_string(); }
        };)"},
};

} // namespace

SourceRows holder_sources() {
    return holder_texts;
}

} // namespace lw::front
