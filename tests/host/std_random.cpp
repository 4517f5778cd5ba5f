// Engines and distributions, which give the numbers of libstdc++.
#include <algorithm>
#include <cstdlib>
#include <functional>
#include <iomanip>
#include <iostream>
#include <numeric>
#include <random>
#include <vector>

using std::cout;

template <class D, class G> void draw(D distribution, G& engine) {
    for (int i = 0; i < 3; i++) cout << distribution(engine) << ' ';
}

template <class G> void distributions(G engine) {
    cout << std::setprecision(12) << G::min() << ' ' << G::max() << ' ';
    engine.discard(3);
    draw(std::uniform_int_distribution<>(-5, 1000), engine);
    draw(std::uniform_int_distribution<int64_t>(0, 1LL << 50), engine);
    draw(std::uniform_int_distribution<uint32_t>(), engine);
    draw(std::uniform_int_distribution<uint64_t>(), engine);
    draw(std::uniform_real_distribution<float>(-1, 1), engine);
    draw(std::uniform_real_distribution<>(), engine);
    draw(std::normal_distribution<>(2, 3), engine);
    draw(std::lognormal_distribution<>(0, 0.5), engine);
    draw(std::exponential_distribution<>(2), engine);
    draw(std::weibull_distribution<>(2, 3), engine);
    draw(std::cauchy_distribution<>(), engine);
    draw(std::gamma_distribution<>(0.5, 2), engine);
    draw(std::gamma_distribution<>(3), engine);
    draw(std::geometric_distribution<>(0.1), engine);
    draw(std::poisson_distribution<>(4), engine);
    draw(std::binomial_distribution<>(6, 0.3), engine);
    draw(std::binomial_distribution<>(9, 0.9), engine);
    cout << std::bind(std::uniform_real_distribution<float>(), std::ref(engine))() << ' ';
    draw(std::discrete_distribution<>{1, 2, 3, 4}, engine);
    std::vector<int> all(9);
    std::iota(all.begin(), all.end(), 0);
    std::shuffle(all.begin(), all.end(), engine);
    for (int each : all) cout << each;
    cout << ' ' << engine() << '\n';
}

void engines() {
    distributions(std::minstd_rand(0xC0FFEE));
    distributions(std::default_random_engine());
    distributions(std::mt19937(7));
    distributions(std::mt19937_64(7));
    distributions(std::linear_congruential_engine<uint32_t, 1664525, 1013904223, 0>(5));
}

void seeds() {
    std::seed_seq words{1, 2, 3};
    std::mt19937 narrow(words);
    std::mt19937_64 wide;
    wide.seed(words);
    cout << narrow() << ' ' << wide() << ' ' << drand48() << ' ';
    srand48(42);
    cout << drand48() << ' ' << lrand48();
}

int main() {
    for (auto part : {engines, seeds}) {
        part();
        cout << '\n';
    }
}
