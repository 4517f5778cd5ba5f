// <memory>, <functional>, <stdexcept> and <variant>, written in C++.

#include "engine/front/library/standard/standard.h"

namespace lw::front {
namespace {

constexpr SourceRow utility_texts[] = {
    {"__smart", R"(template <class T> struct __smart {
        using element_type = T;
        T* __held = nullptr;
        __smart() {}
        __smart(nullptr_t) {}
        template <class U> explicit __smart(U* held) { reset(held); }
        template <class U> __smart(const __smart<U>& other) { __join(other.get(), other.__held); }
        template <class P> void __join(T* target, const P& owner) { __held = __share(target, owner); }
        T* get() const { return __borrow(__held); }
        T* operator->() const { return get(); }
        T& operator*() const { return *__held; }
        T& operator[](ptrdiff_t n) const { return __held[n]; }
        explicit operator bool() const { return __held != nullptr; }
        void reset(T* held = nullptr) { __held = __adopt(held); }
        void swap(__smart& other) { std::swap(__held, other.__held); }
        template <class U> bool operator==(const __smart<U>& other) const { return __held == other.__held; }
        template <class U> bool operator!=(const __smart<U>& other) const { return __held != other.__held; }
        bool operator==(nullptr_t) const { return __held == nullptr; }
        bool operator!=(nullptr_t) const { return __held != nullptr; }
     };)"},
    {"shared_ptr", R"(template <class T> struct shared_ptr : __smart<remove_extent_t<T>> {
        using __smart<remove_extent_t<T>>::__smart;
        shared_ptr() {}
        shared_ptr(nullptr_t) {}
        template <class U, class = enable_if_t<is_convertible_v<U*, T*>>> shared_ptr(const shared_ptr<U>& other) {
            this->__join(other.get(), other.__held);
        }
        template <class U> shared_ptr(unique_ptr<U>&& other) { this->reset(other.release()); }
        int64_t use_count() const { return __owners(this->__held); }
     };)"},
    {"unique_ptr", R"(template <class T> struct unique_ptr : __smart<remove_extent_t<T>> {
        using __smart<remove_extent_t<T>>::__smart;
        unique_ptr() {}
        unique_ptr(nullptr_t) {}
        template <class U, class = enable_if_t<is_convertible_v<U*, T*>>> unique_ptr(unique_ptr<U>&& other) {
            this->reset(other.release());
        }
        auto release() { return __release(std::exchange(this->__held, nullptr)); }
     };)"},
    {"weak_ptr", R"(template <class T> struct weak_ptr {
        T* __seen = nullptr;
        weak_ptr() {}
        template <class U> weak_ptr(const shared_ptr<U>& owner) : __seen(owner.get()) {}
        shared_ptr<T> lock() const {
            shared_ptr<T> owner;
            owner.__held = __lock(__seen);
            return owner;
        }
        bool expired() const { return !lock(); }
        void reset() { __seen = nullptr; }
     };)"},
    {"enable_shared_from_this", R"(template <class T> struct enable_shared_from_this {
        shared_ptr<T> shared_from_this() const {
            shared_ptr<T> owner;
            owner.__held = __lock(static_cast<T*>(this));
            return owner;
        }
     };)"},
    {"make_shared", R"(template <class T, class... A> shared_ptr<T> make_shared(A&&... a) {
        return shared_ptr<T>(new T(std::forward<A>(a)...));
     })"},
    {"make_unique", R"(template <class T, class... A> unique_ptr<T> make_unique(A&&... a) {
        if constexpr (is_array_v<T>) return unique_ptr<T>(new remove_extent_t<T>[(a, ...)]());
        else return unique_ptr<T>(new T(std::forward<A>(a)...));
     })"},
    {"dynamic_pointer_cast",
     R"(template <class T, class U> shared_ptr<T> dynamic_pointer_cast(const shared_ptr<U>& from) {
        shared_ptr<T> to;
        if (T* target = dynamic_cast<T*>(from.get())) to.__join(target, from.__held);
        return to;
     })"},
    {"static_pointer_cast",
     R"(template <class T, class U> shared_ptr<T> static_pointer_cast(const shared_ptr<U>& from) {
        shared_ptr<T> to;
        to.__join(static_cast<T*>(from.get()), from.__held);
        return to;
     })"},
    {"addressof", "template <class T> T* addressof(T& value) { return &value; }"},
    {"as_const", "template <class T> const T& as_const(T& value) { return value; }"},
    {"declval", "template <class T> T declval();"},
    {"empty", "template <class C> bool empty(const C& all) { return std::size(all) == 0; }"},
    {"data", "template <class C> auto data(C& all) { return std::begin(all); }"},
    {"bit_cast", R"(template <class To, class From> To bit_cast(From from) {
        To to;
        memcpy(&to, &from, sizeof(To));
        return to;
     })"},
    {"__object", R"(template <class T, class U> auto& __object(U& given) {
        if constexpr (is_base_of_v<T, U>) return static_cast<T&>(given);
        else if constexpr (is_convertible_v<U, T>) return (const T&)given;
        else return static_cast<T&>(*given);
     })"},
    {"mem_fn", "template <class F> F mem_fn(F member) { return member; }"},
    {"reference_wrapper", R"(template <class T> struct reference_wrapper {
        T* __target;
        reference_wrapper(T& target) : __target(&target) {}
        T& get() const { return *__target; }
        operator T&() const { return *__target; }
        template <class... A> auto operator()(A&&... a) const { return (*__target)(a...); }
     };)"},
    {"ref", "template <class T> reference_wrapper<T> ref(T& target) { return target; }"},
    {"cref", "template <class T> reference_wrapper<T> cref(T& target) { return target; }"},
    {"__placeholder", "template <int n> struct __placeholder {};"},
    {"placeholders", R"(namespace placeholders {
        const __placeholder<0> _1; const __placeholder<1> _2; const __placeholder<2> _3; const __placeholder<3> _4;
        const __placeholder<4> _5; const __placeholder<5> _6;
     })"},
    {"__bound", R"(template <class T, class... A> T& __bound(T& given, A&...) { return given; }
     template <class T, class... A> T& __bound(reference_wrapper<T>& given, A&...) { return given.get(); }
     template <int n, class... A> auto& __bound(__placeholder<n>&, A&... a) { return std::get<n>(std::tie(a...)); })"},
    {"bind", R"(template <class F, class... B> auto bind(F f, B... given) {
        return [=](auto&&... a) mutable {
            auto one = [&](auto& each) -> auto& { return __bound(each, a...); };
            return f(one(given)...);
        };
     })"},
    {"tuple_cat", R"(template <class T> T tuple_cat(T only) { return only; }
     template <class... A, class... B, class... R> auto tuple_cat(tuple<A...> a, tuple<B...> b, R... rest) {
        auto with_first = [&](auto... x) { return std::apply([&](auto... y) { return std::make_tuple(x..., y...); }, b); };
        return std::tuple_cat(std::apply(with_first, a), rest...);
     })"},
    {"__index_of", R"(template <class U, class... T> size_t __index_of() {
        array<bool, sizeof...(T)> same{is_same_v<U, T>...}, suits{is_convertible_v<U, T>...};
        array<bool, sizeof...(T)> alike{(is_convertible_v<U, T> && is_arithmetic_v<U> == is_arithmetic_v<T> &&
                                         is_integral_v<U> == is_integral_v<T>)...};
        for (auto& all : {same, alike, suits})
            for (size_t i = 0; i < all.size(); i++) if (all[i]) return i;
        return sizeof...(T);
     })"},
    {"variant", R"(template <class... T> struct variant {
        tuple<vector<T>...> __held;
        size_t __at = 0;
        variant() { std::get<0>(__held).emplace_back(); }
        template <class U, class = enable_if_t<(is_convertible_v<U, T> || ...)>> variant(U value) {
            __at = __index_of<U, T...>();
            std::get<(__at)>(__held).push_back(value);
        }
        using __types = tuple<T...>;
        template <class U, class... A> U& emplace(A&&... a) { return *this = variant(U(a...)), std::get<U>(*this); }
        size_t index() const { return __at; }
        bool operator==(const variant& other) const { return __held == other.__held; }
        bool operator!=(const variant& other) const { return __held != other.__held; }
        auto& __check(size_t wanted) {
            if (wanted != __at) throw bad_variant_access("this variant holds a value of another type");
            return __held;
        }
     };)"},
    {"holds_alternative", R"(template <class U, class... T> bool holds_alternative(const variant<T...>& v) {
        return v.index() == __index_of<U, T...>();
     })"},
    {"ostream_iterator", R"(template <class T> struct ostream_iterator {
        ostream* __out;
        string __after;
        ostream_iterator(ostream& out, string after = "") : __out(&out), __after(after) {}
        void operator=(const T& value) { *__out << value << __after; }
        ostream_iterator& operator*() { return *this; }
        ostream_iterator& operator++() { return *this; }
     };)"},
    {"inserter", R"(template <class C, class I> struct __inserter {
        C* __all;
        I __at;
        void operator=(const typename C::value_type& value) { __at = std::next(__all->insert(__at, value)); }
        __inserter& operator*() { return *this; }
        __inserter& operator++() { return *this; }
     };
     template <class C, class I> __inserter<C, I> inserter(C& all, I at) { return {&all, at}; })"},

    {"ofstream", R"(struct ofstream : ostream {
        ofstream(string path = "", int = 0) : ostream(__file(path, false)) {}
     };)"},
    {"ifstream", R"(struct ifstream : istream {
        ifstream(string path = "", int = 0) : istream(__file(path, true)) {}
     };)"},
    {"fstream", R"(struct fstream : ostream {
        fstream(string path = "", int mode = 0) : ostream(__file(path, (mode & ios::in) != 0)) {}
     };)"},

    {"exception", R"(struct exception {
        string __what = "std::exception";
        exception() {}
        explicit exception(string what) : __what(what) {}
        virtual const char* what() const { return __what.c_str(); }
     };)"},
    {"runtime_error", "struct runtime_error : exception { using exception::exception; };"},
    {"range_error", "struct range_error : runtime_error { using runtime_error::runtime_error; };"},
    {"overflow_error", "struct overflow_error : runtime_error { using runtime_error::runtime_error; };"},
    {"logic_error", "struct logic_error : exception { using exception::exception; };"},
    {"invalid_argument", "struct invalid_argument : logic_error { using logic_error::logic_error; };"},
    {"out_of_range", "struct out_of_range : logic_error { using logic_error::logic_error; };"},
    {"domain_error", "struct domain_error : logic_error { using logic_error::logic_error; };"},
    {"length_error", "struct length_error : logic_error { using logic_error::logic_error; };"},
    {"bad_variant_access", "struct bad_variant_access : exception { using exception::exception; };"},
    {"bad_optional_access", "struct bad_optional_access : exception { using exception::exception; };"},
    {"hash", R"(template <class T> struct hash {
            size_t operator()(const T& value) const {
                if constexpr (is_same_v<T, string>) return __hash_bytes(value.c_str(), value.size());
                else if constexpr (is_floating_point_v<T>) return value == 0 ? 0 : __hash_bytes(&value, sizeof(T));
                else return size_t(value);
            }
        };)"},
    {"make_from_tuple", R"(template <class T, class U> T make_from_tuple(U&& all) {
            return std::apply([](auto&... a) { return T(a...); }, all);
        })"},
    {"const_pointer_cast",
     "template <class T> shared_ptr<T> const_pointer_cast(const shared_ptr<T>& from) { return from; }"},
    {"terminate", "void terminate() { abort(); }"},
    {"byte", "enum class byte : uint8_t {};"},
    {"to_integer", "template <class T> T to_integer(byte value) { return T(value); }"},
};

} // namespace

SourceRows utility_sources() {
    return utility_texts;
}

} // namespace lw::front
