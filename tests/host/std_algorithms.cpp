// The rarer algorithms, and where sorting puts equal elements.
#include <algorithm>
#include <deque>
#include <functional>
#include <iostream>
#include <iterator>
#include <numeric>
#include <queue>
#include <string>
#include <vector>

using std::cout;

using Ints = std::vector<int>;
template <class... T> void show(T... all) { ((cout << all << ' '), ...); }
template <class C> void list(const C& all) { for (auto each : all) cout << each << ','; cout << ' '; }

Ints scattered(int count) {
    Ints all;
    for (int i = 0; i < count; i++) all.push_back(i * 37 % 101);
    return all;
}

bool by_tens(int a, int b) { return a / 10 < b / 10; }

void ties() {
    for (int count : {0, 1, 7, 60}) {
        Ints a = scattered(count), b = a, c = a, d = a;
        std::sort(a.begin(), a.end(), by_tens);
        std::nth_element(b.begin(), b.begin() + count / 2, b.end(), by_tens);
        std::partial_sort(c.begin(), c.begin() + count / 3, c.end(), by_tens);
        std::stable_sort(d.rbegin(), d.rend(), by_tens);
        list(a), list(b), list(c), list(d);
    }
    Ints all = scattered(30);
    std::sort(all.rbegin(), all.rend());
    list(all);
    Ints least(9), mixed = scattered(40);
    std::partial_sort_copy(mixed.begin(), mixed.end(), least.begin(), least.end(), by_tens);
    list(least);
}

void heaps() {
    Ints all = scattered(20);
    std::make_heap(all.begin(), all.end(), by_tens);
    list(all);
    show(std::is_heap(all.begin(), all.end(), by_tens));
    std::sort_heap(all.begin(), all.end(), by_tens);
    list(all);
    std::priority_queue<int, Ints, std::function<bool(int, int)>> queue(by_tens);
    for (int each : scattered(25)) queue.push(each);
    for (; !queue.empty(); queue.pop()) show(queue.top());
}

void searching() {
    const Ints a{1, 2, 2, 3, 1, 2, 5}, b{1, 2};
    const auto first = a.begin(), last = a.end();
    show(std::adjacent_find(first, last) - first, std::search(first + 1, last, b.begin(), b.end()) - first);
    show(std::find_end(first, last, b.begin(), b.end()) - first, std::search_n(first, last, 2, 2) - first);
    show(std::find_first_of(first + 3, last, b.begin(), b.end()) - first, std::is_sorted_until(first, last) - first);
    show(std::equal(first, last, b.begin(), b.end()), std::equal(b.begin(), b.end(), first + 1, std::less_equal<int>()));
    show(std::mismatch(first, last, b.begin(), b.end()).first - first, std::is_permutation(b.rbegin(), b.rend(), first));
    show(std::lexicographical_compare(b.begin(), b.end(), first, last), std::includes(first, first + 4, b.begin(), b.end()));
    auto [low, high] = std::equal_range(first, first + 4, 2);
    show(high - low, std::clamp(7, 9, 3, std::greater<>()), std::__gcd(12, 18));
}

void copying() {
    Ints a{1, 1, 2, 3, 4, 4}, b{0, 3, 9}, out;
    auto to = std::back_inserter(out);
    auto odd = [](int n) { return n % 2 == 1; };
    std::merge(a.begin(), a.end(), b.begin(), b.end(), to);
    std::set_symmetric_difference(a.begin(), a.end(), b.begin(), b.end(), to);
    std::set_union(a.rbegin(), a.rend(), b.rbegin(), b.rend(), to, std::greater<int>());
    std::unique_copy(a.begin(), a.end(), to);
    std::rotate_copy(b.begin(), b.begin() + 1, b.end(), to);
    std::remove_copy_if(a.begin(), a.end(), to, odd);
    std::replace_copy(a.begin(), a.end(), to, 4, 7);
    std::move(b.begin(), b.end(), to);
    list(out);
    show(std::stable_partition(out.begin(), out.end(), odd) - out.begin());
    show(std::is_partitioned(out.begin(), out.end(), odd));
    std::replace_if(out.begin(), out.end(), std::not_fn(odd), 0);
    std::move_backward(out.begin(), out.end() - 2, out.end());
    std::prev_permutation(b.begin(), b.end());
    std::deque<int> front;
    std::transform(b.begin(), b.end(), std::front_inserter(front), std::negate<>());
    list(out), list(front);
}

void sums() {
    Ints a{1, 2, 3, 4}, b(4);
    std::exclusive_scan(a.begin(), a.end(), b.begin(), 10), list(b);
    std::inclusive_scan(a.begin(), a.end(), b.begin(), std::multiplies<>()), list(b);
    std::adjacent_difference(a.begin(), a.end(), b.begin(), std::bit_xor<int>()), list(b);
    show(std::transform_reduce(a.begin(), a.end(), b.begin(), 0.5), std::modulus<int>()(7, 4));
    show(std::transform_reduce(a.begin(), a.end(), 0, std::bit_or<>(), [](int n) { return 1 << n; }));
    std::iterator_traits<Ints::iterator>::value_type cut = 2.5;
    show(cut, *std::crbegin(a));
}

int main() {
    for (auto part : {ties, heaps, searching, copying, sums}) {
        part();
        cout << '\n';
    }
}
