#include <algorithm>
#include <array>
#include <deque>
#include <functional>
#include <iostream>
#include <iterator>
#include <map>
#include <numeric>
#include <optional>
#include <queue>
#include <set>
#include <stack>
#include <string>
#include <tuple>
#include <unordered_map>
#include <vector>

using namespace std;

template <typename C>
void show(const C& all) {
    for (const auto& each : all) {
        cout << each << ' ';
    }
    cout << '\n';
}

struct Tap {
    int offset;
    float weight;
    bool operator<(const Tap& other) const { return tie(weight, offset) < tie(other.weight, other.offset); }
};

optional<int> half_of(int n) {
    if (n % 2) {
        return nullopt;
    }
    return n / 2;
}

tuple<int, string, float> three() {
    return {1, "two", 3.5f};
}

void maps() {
    map<string, vector<int>> bank{{"b", {1}}, {"a", {2, 3}}};
    auto b = bank.find("b");
    bank["aa"].push_back(4);
    bank.emplace("c", vector<int>(2, 7));
    auto [where, is_new] = bank.insert({"a", {}});
    cout << b->first << where->second.size() << is_new << bank.count("z") << (bank.find("z") == bank.end())
         << bank.at("c")[1] << '\n';
    for (map<string, vector<int>>::iterator it = bank.begin(); it != bank.end();) {
        it = it->second.size() == 1 ? bank.erase(it) : next(it);
    }
    for (auto it = bank.rbegin(); it != bank.rend(); ++it) {
        cout << it->first;
    }
    map<pair<int, int>, int, greater<>> grid;
    grid[{1, 2}]++;
    grid[{1, 3}] += 2;
    grid.insert(make_pair(make_pair(0, 9), 3));
    grid.insert_or_assign({1, 2}, 8);
    for (auto& [key, value] : grid) {
        cout << key.second << value;
    }
    unordered_map<int, float> lookup = {{3, 0.5}};
    cout << lookup[3] << lookup[4] << lookup.size() << lookup.erase(3) << '\n';

    vector<int> v{5, 1, 5, 3};
    set<int> seen(v.begin(), v.end());
    seen.insert({9, 1});
    cout << seen.insert(3).second << *seen.lower_bound(4) << *seen.rbegin() << ' ';
    show(seen);
}

void algorithms() {
    vector<int> v(8);
    iota(v.begin(), v.end(), -2);
    transform(v.begin(), v.end(), v.begin(), [](int n) { return n * n % 7; });
    show(v);
    cout << accumulate(v.begin(), v.end(), 0.5) << accumulate(v.begin(), v.end(), 1, multiplies<int>())
         << reduce(v.begin(), v.end()) << inner_product(v.begin(), v.end(), v.rbegin(), 0)
         << count(v.begin(), v.end(), 4) << max_element(v.begin(), v.end()) - v.begin()
         << *min_element(begin(v), end(v)) << distance(v.begin(), find(v.begin(), v.end(), 2))
         << any_of(v.begin(), v.end(), [](int n) { return n > 3; }) << '\n';
    auto [low, high] = minmax_element(v.begin(), v.end());
    cout << low - v.begin() << high - v.begin() << minmax({3, 1, 2}).second << gcd(12, -18) << lcm(4, 6) << '\n';
    vector<float> odd;
    copy_if(v.begin(), v.end(), back_inserter(odd), [](int n) { return n % 2; });
    partial_sum(odd.begin(), odd.end(), odd.begin());
    show(odd);
    sort(v.begin(), v.end(), greater<int>());
    v.erase(unique(v.begin(), v.end()), v.end());
    rotate(v.begin(), v.begin() + 1, v.end());
    v.erase(remove_if(v.begin(), v.end(), [](int n) { return n == 0; }), v.end());
    show(vector<int>(v.rbegin(), v.rend()));

    int raw[5] = {4, 2, 5, 1, 3};
    sort(raw, raw + 5);
    cout << is_sorted(begin(raw), end(raw)) << lower_bound(raw, raw + 5, 3) - raw << binary_search(raw, raw + 5, 6)
         << size(raw);
    reverse(begin(raw), end(raw));
    fill_n(raw, 2, 0);
    show(raw);
    vector<Tap> taps{{1, 0.5f}, {0, 0.5f}, {2, 0.1f}};
    sort(taps.begin(), taps.end());
    for_each(taps.cbegin(), taps.cend(), [](const Tap& tap) { cout << tap.offset; });
    cout << std::max(taps[0], taps[1], [](Tap a, Tap b) { return a.offset < b.offset; }).offset << '\n';
}

void sequences() {
    vector<vector<int>> rows;
    vector<int> row{1, 2};
    rows.push_back(std::move(row));
    row.push_back(3);
    rows.emplace_back(2, 6);
    rows.insert(rows.begin(), 2, row);
    row.assign(3, 4);
    row.swap(rows.back());
    cout << rows.size() << rows[0].size() << row[0] << (rows[0] == rows[1]) << (rows[2] < rows[0]) << '\n';
    int flat[2][3] = {1, 2, 3, 4, 5};
    array<array<int, 2>, 2> nested = {{{1, 2}, {3, 4}}};
    array<Tap, 2> taps = {1, 0.5f, 2, 0.25f};
    array deduced{1.5, 2.5};
    vector<string> names{2};
    cout << flat[1][1] << flat[1][2] << nested[1][0] << taps[1].weight << deduced.size() << names.size() << '\n';
    deque<int> recent{2};
    recent.push_front(1);
    recent.push_back(3);
    recent.pop_front();
    queue<int> waiting;
    stack<int> piled;
    for (int n : recent) {
        waiting.push(n), piled.push(n);
    }
    waiting.pop();
    piled.pop();
    cout << waiting.front() << piled.top() << '\n';
}

void tuples() {
    int a = 0, b = 1;
    float c;
    tie(a, ignore, c) = three();
    tie(a, b) = make_pair(b + 1, a + b + 5);
    pair<float, string> converted = make_pair(1, "x");
    pair p{1, 'c'};
    cout << a << b << c << get<string>(three()) << converted.second << p.second << (make_tuple(1, 2) < make_tuple(1, 3))
         << '\n';
    optional<string> name;
    cout << name.has_value() << name.value_or("none") << (name == nullopt);
    name = "set";
    cout << name->size() << *name << (half_of(4) == 2) << !half_of(3);
    if (auto h = half_of(3); h && *h > 0) {
        cout << "never";
    }
    name.reset();
    cout << bool(name) << '\n';
}

int main() {
    maps();
    algorithms();
    sequences();
    tuples();
}
