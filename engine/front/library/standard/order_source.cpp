// Sorting, heaps, and sorted ranges. Equal elements end up where libstdc++ puts them, since a table may depend on that.

#include "engine/front/library/standard/standard.h"

namespace lw::front {
namespace {

constexpr SourceRow order_texts[] = {
    {"__none_like", "template <class T> vector<T> __none_like(const T&) { return {}; }"},
    {"__rise", R"(template <class I, class F> void __rise(I first, ptrdiff_t at, ptrdiff_t top, F& less) {
            for (ptrdiff_t up; at > top && less(first[up = (at - 1) / 2], first[at]); at = up) std::swap(first[up], first[at]);
        })"},
    {"__sink", R"(template <class I, class F> void __sink(I first, ptrdiff_t top, ptrdiff_t count, F& less) {
            ptrdiff_t at = top;
            for (ptrdiff_t child; (child = 2 * at + 1) < count; at = child) {
                if (child + 1 < count && !less(first[child + 1], first[child])) child++;
                std::swap(first[at], first[child]);
            }
            __rise(first, at, top, less);
        })"},
    {"push_heap", R"(template <class I, class F = less<>> void push_heap(I first, I last, F less = {}) {
            __rise(first, last - first - 1, 0, less);
        })"},
    {"pop_heap", R"(template <class I, class F = less<>> void pop_heap(I first, I last, F less = {}) {
            if (last - first < 2) return;
            std::iter_swap(first, last - 1);
            __sink(first, 0, last - first - 1, less);
        })"},
    {"make_heap", R"(template <class I, class F = less<>> void make_heap(I first, I last, F less = {}) {
            for (ptrdiff_t top = (last - first) / 2; top-- > 0;) __sink(first, top, last - first, less);
        })"},
    {"sort_heap", R"(template <class I, class F = less<>> void sort_heap(I first, I last, F less = {}) {
            for (; first != last; --last) std::pop_heap(first, last, less);
        })"},
    {"is_heap", R"(template <class I, class F = less<>> bool is_heap(I first, I last, F less = {}) {
            for (ptrdiff_t at = 1; at < last - first; at++) if (less(first[(at - 1) / 2], first[at])) return false;
            return true;
        })"},
    {"priority_queue", R"(template <class T, class C = vector<T>, class F = less<T>> struct priority_queue {
            using value_type = T;
            vector<T> __heap;
            F __less;
            priority_queue() {}
            explicit priority_queue(F order) : __less(order) {}
            template <class I> priority_queue(I first, I last) : __heap(first, last) {
                std::make_heap(__heap.begin(), __heap.end(), __less);
            }
            void push(T value) {
                __heap.push_back(std::move(value));
                std::push_heap(__heap.begin(), __heap.end(), __less);
            }
            template <class... A> void emplace(A&&... a) { push(T(a...)); }
            const T& top() const { return __heap.front(); }
            void pop() {
                std::pop_heap(__heap.begin(), __heap.end(), __less);
                __heap.pop_back();
            }
            size_t size() const { return __heap.size(); }
            bool empty() const { return __heap.empty(); }
        };)"},

    {"stable_sort", R"(template <class I, class F = less<>> void stable_sort(I first, I last, F less = {}) {
            if (last - first < 2) return;
            I middle = first + (last - first) / 2;
            std::stable_sort(first, middle, less);
            std::stable_sort(middle, last, less);
            std::inplace_merge(first, middle, last, less);
        })"},
    {"inplace_merge",
     R"(template <class I, class F = less<>> void inplace_merge(I first, I middle, I last, F less = {}) {
            if (first == middle) return;
            auto low = __collect(first, middle, __none_like(*first));
            for (auto at = low.begin(); at != low.end(); ++first) {
                if (middle != last && less(*middle, *at)) *first = *middle, ++middle;
                else *first = *at, ++at;
            }
        })"},
    {"__keep_least", R"(template <class I, class F> void __keep_least(I first, I middle, I last, F& less) {
            std::make_heap(first, middle, less);
            for (I at = middle; at != last; ++at)
                if (less(*at, *first)) std::iter_swap(at, first), __sink(first, 0, middle - first, less);
        })"},
    {"partial_sort", R"(template <class I, class F = less<>> void partial_sort(I first, I middle, I last, F less = {}) {
            __keep_least(first, middle, last, less);
            std::sort_heap(first, middle, less);
        })"},
    {"__split", R"(template <class I, class F> I __split(I first, I last, F& less) {
            I a = first + 1, b = first + (last - first) / 2, c = last - 1;
            if (less(*a, *b)) std::iter_swap(first, less(*b, *c) ? b : less(*a, *c) ? c : a);
            else std::iter_swap(first, less(*a, *c) ? a : less(*b, *c) ? c : b);
            for (;; ++a) {
                while (less(*a, *first)) ++a;
                do --last; while (less(*first, *last));
                if (!(a < last)) return a;
                std::swap(*a, *last);
            }
        })"},
    {"__insert_each", R"(template <class I, class F> void __insert_each(I first, I last, F& less) {
            for (ptrdiff_t count = last - first, i = 1; i < count; i++)
                for (ptrdiff_t at = i; at > 0 && less(first[at], first[at - 1]); at--) std::swap(first[at], first[at - 1]);
        })"},
    {"sort", R"(template <class I, class F> void __sort(I first, I last, int depth, F& less) {
            if (last - first <= 16) return __insert_each(first, last, less);
            if (depth == 0) return std::partial_sort(first, last, last, less);
            I cut = __split(first, last, less);
            __sort(cut, last, depth - 1, less);
            __sort(first, cut, depth - 1, less);
        }
        template <class I, class F = less<>> void sort(I first, I last, F less = {}) {
            __sort(first, last, 2 * __lg(last - first), less);
        })"},
    {"nth_element", R"(template <class I, class F = less<>> void nth_element(I first, I nth, I last, F less = {}) {
            if (nth == last) return;
            for (int depth = 2 * __lg(last - first); last - first > 3; depth--) {
                if (depth == 0) return __keep_least(first, nth + 1, last, less), std::iter_swap(first, nth);
                I cut = __split(first, last, less);
                if (nth < cut) last = cut;
                else first = cut;
            }
            __insert_each(first, last, less);
        })"},
    {"is_sorted_until", R"(template <class I, class F = less<>> I is_sorted_until(I first, I last, F less = {}) {
            for (I before = first; first != last && ++first != last && !less(*first, *before);) before = first;
            return first;
        })"},
    {"is_sorted", R"(template <class I, class F = less<>> bool is_sorted(I first, I last, F less = {}) {
            return std::is_sorted_until(first, last, less) == last;
        })"},
    {"next_permutation", R"(template <class I, class F = less<>> bool next_permutation(I first, I last, F less = {}) {
            I tail = last - first < 2 ? first : last - 1;
            while (tail != first && !less(*(tail - 1), *tail)) --tail;
            std::reverse(tail, last);
            if (tail == first) return false;
            std::iter_swap(tail - 1, std::upper_bound(tail, last, *(tail - 1), less));
            return true;
        })"},
    {"prev_permutation", R"(template <class I, class F = less<>> bool prev_permutation(I first, I last, F less = {}) {
            return std::next_permutation(first, last, [&](auto& a, auto& b) { return less(b, a); });
        })"},

    {"binary_search",
     R"(template <class I, class T, class F = less<>> bool binary_search(I first, I last, const T& value, F less = {}) {
            first = std::lower_bound(first, last, value, less);
            return first != last && !less(value, *first);
        })"},
    {"equal_range",
     R"(template <class I, class T, class F = less<>> pair<I, I> equal_range(I first, I last, T value, F less = {}) {
            return {std::lower_bound(first, last, value, less), std::upper_bound(first, last, value, less)};
        })"},
    {"merge",
     R"(template <class I, class J, class O, class F = less<>> O merge(I a, I a_end, J b, J b_end, O out, F less = {}) {
            for (; a != a_end && b != b_end; ++out) {
                if (less(*b, *a)) *out = *b, ++b;
                else *out = *a, ++a;
            }
            return std::copy(b, b_end, std::copy(a, a_end, out));
        })"},
    {"includes",
     R"(template <class I, class J, class F = less<>> bool includes(I a, I a_end, J b, J b_end, F less = {}) {
            for (; b != b_end; ++a) {
                if (a == a_end || less(*b, *a)) return false;
                if (!less(*a, *b)) ++b;
            }
            return true;
        })"},
    {"__combine", R"(template <class I, class J, class O, class F = less<>>
        O __combine(bool only_a, bool both, bool only_b, I a, I a_end, J b, J b_end, O out, F less = {}) {
            while (a != a_end || b != b_end) {
                if (b == b_end || (a != a_end && less(*a, *b))) { if (only_a) *out = *a, ++out; ++a; }
                else if (a == a_end || less(*b, *a)) { if (only_b) *out = *b, ++out; ++b; }
                else { if (both) *out = *a, ++out; ++a, ++b; }
            }
            return out;
        })"},
    {"set_union", "template <class... A> auto set_union(A... a) { return __combine(true, true, true, a...); }"},
    {"set_intersection",
     "template <class... A> auto set_intersection(A... a) { return __combine(false, true, false, a...); }"},
    {"set_difference",
     "template <class... A> auto set_difference(A... a) { return __combine(true, false, false, a...); }"},
    {"set_symmetric_difference",
     "template <class... A> auto set_symmetric_difference(A... a) { return __combine(true, false, true, a...); }"},
    {"partial_sort_copy",
     R"(template <class I, class O, class F = less<>> O partial_sort_copy(I first, I last, O out, O out_end, F less = {}) {
            O end = out;
            for (; first != last && end != out_end; ++first, ++end) *end = *first;
            std::make_heap(out, end, less);
            for (; first != last && end != out; ++first) if (less(*first, *out)) *out = *first, __sink(out, 0, end - out, less);
            std::sort_heap(out, end, less);
            return end;
        })"},
};

} // namespace

SourceRows order_sources() {
    return order_texts;
}

} // namespace lw::front
