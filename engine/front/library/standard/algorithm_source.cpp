// <algorithm>, <numeric> and the functions of <iterator>. Written in C++, they work on every kind of iterator.

#include "engine/front/library/standard/standard.h"

namespace lw::front {
namespace {

constexpr SourceRow algorithm_texts[] = {
    {"begin", R"(template <class C> auto begin(C& all) { return all.begin(); }
        template <class T, size_t n> T* begin(T (&all)[n]) { return all; })"},
    {"end", R"(template <class C> auto end(C& all) { return all.end(); }
        template <class T, size_t n> T* end(T (&all)[n]) { return all + n; })"},
    {"cbegin", "template <class C> auto cbegin(C& all) { return std::begin(all); }"},
    {"cend", "template <class C> auto cend(C& all) { return std::end(all); }"},
    {"rbegin", "template <class C> auto rbegin(C& all) { return make_reverse_iterator(std::end(all)); }"},
    {"rend", "template <class C> auto rend(C& all) { return make_reverse_iterator(std::begin(all)); }"},
    {"distance", "template <class I> ptrdiff_t distance(I first, I last) { return last - first; }"},
    {"next", "template <class I> I next(I at, ptrdiff_t n = 1) { return at + n; }"},
    {"prev", "template <class I> I prev(I at, ptrdiff_t n = 1) { return at - n; }"},
    {"advance", "template <class I> void advance(I& at, ptrdiff_t n) { at = at + n; }"},
    {"exchange", R"(template <class T, class U = T> T exchange(T& variable, U value) {
            T old = std::move(variable);
            variable = value;
            return old;
        })"},
    {"invoke", "template <class F, class... A> auto invoke(F&& f, A&&... a) { return f(std::forward<A>(a)...); }"},
    {"__as_function", R"(template <class F> auto __as_function(F f) {
            return [f](auto&&... a) mutable -> decltype(auto) { return f(a...); };
        })"},
    {"apply", R"(template <class F, class T, size_t... i> auto __apply(F& f, T& all, index_sequence<i...>) {
            return f(std::get<i>(all)...);
        }
        template <class F, class T> auto apply(F&& f, T&& all) {
            return __apply(f, all, make_index_sequence<tuple_size_v<T>>());
        })"},
    {"__collect", R"(template <class I, class C> C __collect(I first, I last, C all) {
            for (; first != last; ++first) all.emplace_back(*first);
            return all;
        })"},

    {"for_each", R"(template <class I, class F> F for_each(I first, I last, F f) {
            for (; first != last; ++first) f(*first);
            return f;
        })"},
    {"find_if", R"(template <class I, class F> I find_if(I first, I last, F holds) {
            while (first != last && !holds(*first)) ++first;
            return first;
        })"},
    {"find_if_not", R"(template <class I, class F> I find_if_not(I first, I last, F holds) {
            while (first != last && holds(*first)) ++first;
            return first;
        })"},
    {"find", R"(template <class I, class T> I find(I first, I last, const T& value) {
            while (first != last && !(*first == value)) ++first;
            return first;
        })"},
    {"all_of", R"(template <class I, class F> bool all_of(I first, I last, F holds) {
            return std::find_if_not(first, last, holds) == last;
        })"},
    {"any_of", R"(template <class I, class F> bool any_of(I first, I last, F holds) {
            return std::find_if(first, last, holds) != last;
        })"},
    {"none_of", R"(template <class I, class F> bool none_of(I first, I last, F holds) {
            return std::find_if(first, last, holds) == last;
        })"},
    {"count_if", R"(template <class I, class F> ptrdiff_t count_if(I first, I last, F holds) {
            ptrdiff_t n = 0;
            for (; first != last; ++first) if (holds(*first)) n++;
            return n;
        })"},
    {"count", R"(template <class I, class T> ptrdiff_t count(I first, I last, const T& value) {
            return std::count_if(first, last, [&](const auto& each) { return each == value; });
        })"},

    {"copy", R"(template <class I, class O> O copy(I first, I last, O out) {
            for (; first != last; ++first, ++out) *out = *first;
            return out;
        })"},
    {"copy_n", R"(template <class I, class O> O copy_n(I first, ptrdiff_t n, O out) {
            return std::copy(first, first + n, out);
        })"},
    {"copy_if", R"(template <class I, class O, class F> O copy_if(I first, I last, O out, F holds) {
            for (; first != last; ++first) if (holds(*first)) *out = *first, ++out;
            return out;
        })"},
    {"copy_backward", R"(template <class I, class O> O copy_backward(I first, I last, O out) {
        while (first != last) *--out = *--last;
        return out;
     })"},
    {"swap_ranges", R"(template <class I, class J> J swap_ranges(I first, I last, J other) {
        for (; first != last; ++first, ++other) std::swap(*first, *other);
        return other;
     })"},
    {"reverse_copy", R"(template <class I, class O> O reverse_copy(I first, I last, O out) {
            for (; first != last; ++out) *out = *--last;
            return out;
        })"},
    {"transform", R"(template <class I, class O, class F> O transform(I first, I last, O out, F f) {
            for (; first != last; ++first, ++out) *out = f(*first);
            return out;
        }
        template <class I, class J, class O, class F> O transform(I first, I last, J other, O out, F f) {
            for (; first != last; ++first, ++other, ++out) *out = f(*first, *other);
            return out;
        })"},
    {"fill", R"(template <class I, class T> void fill(I first, I last, const T& value) {
            for (; first != last; ++first) *first = value;
        })"},
    {"fill_n", R"(template <class O, class T> O fill_n(O out, ptrdiff_t n, const T& value) {
            for (; n > 0; --n, ++out) *out = value;
            return out;
        })"},
    {"generate", R"(template <class I, class F> void generate(I first, I last, F f) {
            for (; first != last; ++first) *first = f();
        })"},
    {"generate_n", R"(template <class O, class F> O generate_n(O out, ptrdiff_t n, F f) {
            for (; n > 0; --n, ++out) *out = f();
            return out;
        })"},
    {"replace", R"(template <class I, class T> void replace(I first, I last, T old, T value) {
            for (; first != last; ++first) if (*first == old) *first = value;
        })"},
    {"remove_if", R"(template <class I, class F> I remove_if(I first, I last, F holds) {
            return std::copy_if(first, last, first, [&](auto& each) { return !holds(each); });
        })"},
    {"remove", R"(template <class I, class T> I remove(I first, I last, T value) {
            return std::remove_if(first, last, [&](const auto& each) { return each == value; });
        })"},
    {"unique", R"(template <class I, class F> I unique(I first, I last, F same) {
            if (first == last) return last;
            I out = first;
            while (++first != last) if (!same(*out, *first)) *++out = *first;
            return ++out;
        }
        template <class I> I unique(I first, I last) { return std::unique(first, last, equal_to<>()); })"},
    {"iter_swap", "template <class I, class J> void iter_swap(I a, J b) { std::swap(*a, *b); }"},
    {"reverse", R"(template <class I> void reverse(I first, I last) {
            for (; first != last && first != --last; ++first) std::swap(*first, *last);
        })"},
    {"rotate", R"(template <class I> I rotate(I first, I middle, I last) {
            std::reverse(first, middle);
            std::reverse(middle, last);
            std::reverse(first, last);
            return first + (last - middle);
        })"},

    {"partition", R"(template <class I, class F> I partition(I first, I last, F holds) {
        while ((first = std::find_if_not(first, last, holds)) != last) {
            do if (first == --last) return first; while (!holds(*last));
            std::iter_swap(first++, last);
        }
        return first;
     })"},
    {"min_element", R"(template <class I, class F> I min_element(I first, I last, F less) {
            I best = first;
            for (; first != last; ++first) if (less(*first, *best)) best = first;
            return best;
        }
        template <class I> auto min_element(I first, I last) { return std::min_element(first, last, less<>()); })"},
    {"max_element", R"(template <class I, class F> I max_element(I first, I last, F less) {
            I best = first;
            for (; first != last; ++first) if (less(*best, *first)) best = first;
            return best;
        }
        template <class I> auto max_element(I first, I last) { return std::max_element(first, last, less<>()); })"},
    {"minmax_element", R"(template <class I, class F> auto minmax_element(I first, I last, F less) {
            I high = std::max_element(first, last, [&](auto& a, auto& b) { return !less(b, a); });
            return std::make_pair(std::min_element(first, last, less), high);
        }
        template <class I> auto minmax_element(I first, I last) { return std::minmax_element(first, last, less<>()); })"},
    {"minmax", R"(template <class T> pair<T, T> minmax(T a, T b) {
            if (b < a) return {b, a};
            return {a, b};
        }
        template <class T, class F> pair<T, T> minmax(T a, T b, F less) {
            if (less(b, a)) return {b, a};
            return {a, b};
        }
        template <class T> pair<T, T> minmax(initializer_list<T> all) {
            auto [low, high] = std::minmax_element(all.begin(), all.end());
            return {*low, *high};
        })"},
    {"partition_point", R"(template <class I, class F> I partition_point(I first, I last, F holds) {
            while (first != last) {
                I middle = first + (last - first) / 2;
                if (holds(*middle)) first = middle + 1;
                else last = middle;
            }
            return first;
        })"},
    {"lower_bound",
     R"(template <class I, class T, class F = less<>> I lower_bound(I first, I last, T value, F less = {}) {
            return std::partition_point(first, last, [&](auto& each) { return less(each, value); });
        })"},
    {"upper_bound",
     R"(template <class I, class T, class F = less<>> I upper_bound(I first, I last, T value, F less = {}) {
            return std::partition_point(first, last, [&](auto& each) { return !less(value, each); });
        })"},

    {"iota", R"(template <class I, class T> void iota(I first, I last, T value) {
            for (; first != last; ++first, ++value) *first = value;
        })"},
    {"accumulate", R"(template <class I, class T, class F = plus<>> T accumulate(I first, I last, T total, F add = {}) {
            for (; first != last; ++first) total = add(total, *first);
            return total;
        })"},
    {"reduce", R"(template <class I, class... A> auto reduce(I first, I last, A... rest) {
            if constexpr (sizeof...(rest) > 0) return std::accumulate(first, last, rest...);
            else return std::accumulate(first, last, decltype(*first)());
        })"},
    {"inner_product", R"(template <class I, class J, class T, class F = plus<>, class G = multiplies<>>
        T inner_product(I first, I last, J other, T total, F add = {}, G times = {}) {
            for (; first != last; ++first, ++other) total = add(total, times(*first, *other));
            return total;
        })"},
    {"partial_sum", R"(template <class I, class O, class F = plus<>> O partial_sum(I first, I last, O out, F add = {}) {
            if (first == last) return out;
            auto total = *first;
            for (*out = total; ++first != last; *++out = total) total = add(total, *first);
            return ++out;
        })"},
    {"gcd", R"(template <class A, class B> common_type_t<A, B> gcd(A a, B b) {
            if (b == 0) return a < 0 ? -a : a;
            return std::gcd(b, a % b);
        })"},
    {"lcm", R"(template <class A, class B> common_type_t<A, B> lcm(A a, B b) {
            if (a == 0 || b == 0) return 0;
            auto multiple = a / std::gcd(a, b) * b;
            return multiple < 0 ? -multiple : multiple;
        })"},
    {"adjacent_difference",
     R"(template <class I, class O, class F = minus<>> O adjacent_difference(I first, I last, O out, F subtract = {}) {
            if (first == last) return out;
            auto before = *first;
            for (*out = before; ++first != last;) {
                auto here = *first;
                *++out = subtract(here, before);
                before = here;
            }
            return ++out;
        })"},
    {"transform_reduce", R"(template <class I, class J, class T> T transform_reduce(I first, I last, J other, T total) {
            return std::inner_product(first, last, other, total);
        }
        template <class I, class T, class F, class G> T transform_reduce(I first, I last, T total, F add, G f) {
            for (; first != last; ++first) total = add(total, f(*first));
            return total;
        }
        template <class I, class J, class T, class F, class G> T transform_reduce(I first, I last, J other, T total, F add, G f) {
            return std::inner_product(first, last, other, total, add, f);
        })"},
    {"inclusive_scan",
     R"(template <class I, class O, class F = plus<>> O inclusive_scan(I first, I last, O out, F add = {}) {
            return std::partial_sum(first, last, out, add);
        }
        template <class I, class O, class F, class T> O inclusive_scan(I first, I last, O out, F add, T total) {
            for (; first != last; ++first, ++out) *out = total = add(total, *first);
            return out;
        })"},
    {"exclusive_scan",
     R"(template <class I, class O, class T, class F = plus<>> O exclusive_scan(I first, I last, O out, T total, F add = {}) {
            for (; first != last; ++first, ++out) {
                T before = total;
                total = add(total, *first);
                *out = before;
            }
            return out;
        })"},
    {"__gcd", "template <class T> T __gcd(T a, T b) { return b == 0 ? a : std::__gcd<T>(b, a % b); }"},
    {"__lg", "template <class T> T __lg(T n) { return 63 - __leading_zeros(n); }"},
};

} // namespace

SourceRows algorithm_sources() {
    static const std::vector<SourceRow> rows =
        joined_rows<SourceRow>({algorithm_texts, search_sources(), order_sources()});
    return rows;
}

} // namespace lw::front
