// The rarer parts of <algorithm> that search, compare and copy.

#include "engine/front/library/standard/standard.h"

namespace lw::front {
namespace {

constexpr SourceRow search_texts[] = {
    {"crbegin", "template <class C> auto crbegin(C& all) { return std::rbegin(all); }"},
    {"crend", "template <class C> auto crend(C& all) { return std::rend(all); }"},
    {"for_each_n", R"(template <class I, class F> I for_each_n(I first, ptrdiff_t n, F f) {
            for (; n > 0; --n, ++first) f(*first);
            return first;
        })"},
    {"mismatch",
     R"(template <class I, class J, class F = equal_to<>> pair<I, J> mismatch(I first, I last, J other, F same = {}) {
            if constexpr (is_same_v<F, J>) return std::mismatch(first, last, other, same, equal_to<>());
            else {
                while (first != last && same(*first, *other)) ++first, ++other;
                return {first, other};
            }
        }
        template <class I, class J, class F> pair<I, J> mismatch(I first, I last, J other, J other_last, F same) {
            while (first != last && other != other_last && same(*first, *other)) ++first, ++other;
            return {first, other};
        })"},
    {"equal", R"(template <class I, class J, class F = equal_to<>> bool equal(I first, I last, J other, F same = {}) {
            if constexpr (is_same_v<F, J>) return std::equal(first, last, other, same, equal_to<>());
            else return std::mismatch(first, last, other, same).first == last;
        }
        template <class I, class J, class F> bool equal(I first, I last, J other, J other_last, F same) {
            return last - first == other_last - other && std::equal(first, last, other, same);
        })"},
    {"lexicographical_compare",
     R"(template <class I, class J, class F = less<>> bool lexicographical_compare(I a, I a_end, J b, J b_end, F less = {}) {
            for (; a != a_end && b != b_end; ++a, ++b) {
                if (less(*a, *b)) return true;
                if (less(*b, *a)) return false;
            }
            return b != b_end;
        })"},
    {"adjacent_find", R"(template <class I, class F = equal_to<>> I adjacent_find(I first, I last, F same = {}) {
            for (I before = first; first != last && ++first != last; before = first)
                if (same(*before, *first)) return before;
            return last;
        })"},
    {"find_first_of",
     R"(template <class I, class J, class F = equal_to<>> I find_first_of(I first, I last, J b, J b_end, F same = {}) {
            for (; first != last; ++first)
                for (J at = b; at != b_end; ++at) if (same(*first, *at)) return first;
            return last;
        })"},
    {"search",
     R"(template <class I, class J, class F = equal_to<>> I search(I first, I last, J b, J b_end, F same = {}) {
            for (; last - first >= b_end - b; ++first) if (std::equal(first, first + (b_end - b), b, same)) return first;
            return last;
        })"},
    {"find_end",
     R"(template <class I, class J, class F = equal_to<>> I find_end(I first, I last, J b, J b_end, F same = {}) {
            for (ptrdiff_t n = b_end - b, at = last - first - n; at >= 0; at--)
                if (std::equal(first + at, first + at + n, b, same)) return first + at;
            return last;
        })"},
    {"search_n", R"(template <class I, class T> I search_n(I first, I last, ptrdiff_t n, const T& value) {
            for (; last - first >= n; ++first) if (std::count(first, first + n, value) == n) return first;
            return last;
        })"},
    {"is_permutation", R"(template <class I, class J> bool is_permutation(I first, I last, J other) {
            for (I at = first; at != last; ++at)
                if (std::count(first, last, *at) != std::count(other, other + (last - first), *at)) return false;
            return true;
        }
        template <class I, class J> bool is_permutation(I first, I last, J other, J other_last) {
            return last - first == other_last - other && std::is_permutation(first, last, other);
        })"},

    {"__move_all", R"(template <class I, class O> O __move_all(I first, I last, O out) {
            for (; first != last; ++first, ++out) *out = std::move(*first);
            return out;
        })"},
    {"move_backward", R"(template <class I, class O> O move_backward(I first, I last, O out) {
            while (first != last) *--out = std::move(*--last);
            return out;
        })"},
    {"replace_if", R"(template <class I, class F, class T> void replace_if(I first, I last, F holds, T value) {
            for (; first != last; ++first) if (holds(*first)) *first = value;
        })"},
    {"replace_copy_if",
     R"(template <class I, class O, class F, class T> O replace_copy_if(I first, I last, O out, F holds, T value) {
            for (; first != last; ++first, ++out) {
                if (holds(*first)) *out = value;
                else *out = *first;
            }
            return out;
        })"},
    {"replace_copy", R"(template <class I, class O, class T> O replace_copy(I first, I last, O out, T old, T value) {
            return std::replace_copy_if(first, last, out, [&](const auto& each) { return each == old; }, value);
        })"},
    {"remove_copy_if", R"(template <class I, class O, class F> O remove_copy_if(I first, I last, O out, F holds) {
            return std::copy_if(first, last, out, std::not_fn(holds));
        })"},
    {"remove_copy", R"(template <class I, class O, class T> O remove_copy(I first, I last, O out, T value) {
            return std::copy_if(first, last, out, [&](const auto& each) { return !(each == value); });
        })"},
    {"unique_copy",
     R"(template <class I, class O, class F = equal_to<>> O unique_copy(I first, I last, O out, F same = {}) {
            for (; first != last; ++out) {
                auto kept = *first;
                *out = kept;
                do ++first; while (first != last && same(kept, *first));
            }
            return out;
        })"},
    {"rotate_copy", R"(template <class I, class O> O rotate_copy(I first, I middle, I last, O out) {
            return std::copy(first, middle, std::copy(middle, last, out));
        })"},
    {"is_partitioned", R"(template <class I, class F> bool is_partitioned(I first, I last, F holds) {
            return std::none_of(std::find_if_not(first, last, holds), last, holds);
        })"},
    {"partition_copy",
     R"(template <class I, class O, class P, class F> pair<O, P> partition_copy(I first, I last, O yes, P no, F holds) {
            for (; first != last; ++first) {
                if (holds(*first)) *yes = *first, ++yes;
                else *no = *first, ++no;
            }
            return {yes, no};
        })"},
    {"stable_partition", R"(template <class I, class F> I stable_partition(I first, I last, F holds) {
            if (first == last) return last;
            auto rest = __none_like(*first);
            I middle = std::partition_copy(first, last, first, std::back_inserter(rest), holds).first;
            std::copy(rest.begin(), rest.end(), middle);
            return middle;
        })"},
};

} // namespace

SourceRows search_sources() {
    return search_texts;
}

} // namespace lw::front
