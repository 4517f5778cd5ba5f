// Seeded random numbers, which are those of glibc and libstdc++, so that a table filled from them is the same as with
// g++.

#include "engine/front/library/standard/standard.h"

namespace lw::front {
namespace {

constexpr SourceRow random_texts[] = {
    // The same text must give the same pipeline each time that it is read.
    {"shuffle", R"(template <class I, class G> void shuffle(I first, I last, G&& draw) {
        uint64_t count = last - first, at = 1;
        auto below = [&](uint64_t n) { return __up_to(n - 1, draw); };
        bool in_pairs = count > 0 && (draw.max() - draw.min()) / count >= count;
        for (; at < count && (!in_pairs || (count - at) % 2 == 1); at++) std::iter_swap(first + at, first + below(at + 1));
        for (; at < count; at += 2) {
            uint64_t both = below((at + 1) * (at + 2));
            std::iter_swap(first + at, first + both / (at + 2));
            std::iter_swap(first + at + 1, first + both % (at + 2));
        }
     })"},
    {"random_shuffle", R"(template <class I> void random_shuffle(I first, I last) {
            for (ptrdiff_t at = 1; at < last - first; at++) std::iter_swap(first + at, first + rand() % (at + 1));
        })"},
    {"__rand48_state", "uint64_t __rand48_state = 0;"},
    {"srand48", "void srand48(uint32_t seed) { __rand48_state = uint64_t(seed) << 16 | 0x330e; }", "C"},
    {"drand48", R"(double drand48() {
            __rand48_state = (__rand48_state * 0x5deece66d + 11) & 0xffffffffffff;
            return std::ldexp(double(__rand48_state), -48);
        })",
     "C"},
    {"lrand48", "int64_t lrand48() { return std::ldexp(drand48(), 31); }", "C"},

    {"seed_seq", R"(struct seed_seq {
            vector<uint32_t> __given;
            seed_seq() {}
            seed_seq(initializer_list<uint32_t> all) : __given(all.begin(), all.end()) {}
            template <class I> seed_seq(I first, I last) : __given(first, last) {}
            template <class I> void generate(I out, I last) {
                size_t n = last - out, given = __given.size(), rounds = std::max(given + 1, n);
                if (n == 0) return;
                size_t gap = n >= 623 ? 11 : n >= 68 ? 7 : n >= 39 ? 5 : n >= 7 ? 3 : (n - 1) / 2, p = (n - gap) / 2;
                std::fill(out, last, 0x8b8b8b8bu);
                for (size_t k = 0; k < rounds + n; k++) {
                    auto &here = out[k % n], &near = out[(k + p) % n], &far = out[(k + p + gap) % n];
                    uint32_t before = out[(k + n - 1) % n], word = k < rounds ? here ^ near ^ before : here + near + before;
                    word = (word ^ word >> 27) * (k < rounds ? 1664525u : 1566083941u);
                    if (k < rounds) {
                        near += word;
                        word += k == 0 ? given : k <= given ? k % n + __given[k - 1] : k % n;
                        far += word;
                    } else {
                        near ^= word;
                        word -= k % n;
                        far ^= word;
                    }
                    here = word;
                }
            }
        };)"},
    {"__twister", R"(template <class W, int n> struct __twister {
            using result_type = uint64_t;
            static constexpr uint64_t default_seed = 5489;
            vector<W> __words;
            size_t __at = 0;
            void seed(W word = 5489) {
                W factor = n == 624 ? 1812433253 : 6364136223846793005;
                __words.clear();
                for (__at = 0; __at < n; word = factor * (word ^ (word >> (sizeof(W) * 8 - 2))) + ++__at) __words.push_back(word);
                __at = 0;
            }
            void seed(seed_seq& source) {
                vector<uint32_t> all(624);
                source.generate(all.begin(), all.end());
                __words.resize(n);
                memcpy(__words.data(), all.data(), 624 * 4);
                __at = 0;
            }
            static uint64_t min() { return 0; }
            static uint64_t max() { return W(-1); }
            void discard(uint64_t count) { while (count-- > 0) (*this)(); }
            uint64_t operator()() { return __twist(__words, __at++); }
        };)"},
    {"mt19937", R"(struct mt19937 : __twister<uint32_t, 624> {
            explicit mt19937(uint32_t first = 5489) { seed(first); }
            explicit mt19937(seed_seq& source) { seed(source); }
        };)"},
    {"mt19937_64", R"(struct mt19937_64 : __twister<uint64_t, 312> {
            explicit mt19937_64(uint64_t first = 5489) { seed(first); }
            explicit mt19937_64(seed_seq& source) { seed(source); }
        };)"},
    {"linear_congruential_engine", R"(template <class T, T a, T c, T m> struct linear_congruential_engine {
            static_assert(uint64_t(m) >> 32 == 0 || (m & (m - 1)) == 0, "so large a modulus is not supported yet");
            using result_type = T;
            static constexpr T multiplier = a, increment = c, modulus = m, default_seed = 1;
            T __word;
            explicit linear_congruential_engine(T first = 1) { seed(first); }
            static T __reduced(uint64_t word) { return m == 0 ? word : word % m; }
            void seed(T word = 1) { __word = std::max(__reduced(word), min()); }
            static T min() { return c == 0; }
            static T max() { return m - 1; }
            void discard(uint64_t count) { while (count-- > 0) (*this)(); }
            T operator()() { return __word = m == 0 ? uint64_t(__word) * a + c : (uint64_t(__word) * a + c) % m; }
        };)"},
    {"minstd_rand0", "using minstd_rand0 = linear_congruential_engine<uint64_t, 16807, 0, 2147483647>;"},
    {"minstd_rand", "using minstd_rand = linear_congruential_engine<uint64_t, 48271, 0, 2147483647>;"},
    {"default_random_engine", "using default_random_engine = minstd_rand0;"},
    {"random_device", R"(struct random_device {
            // The same text must give the same pipeline each time that it is read.
            using result_type = unsigned;
            unsigned __next = 0;
            static unsigned min() { return 0; }
            static unsigned max() { return UINT_MAX; }
            unsigned operator()() { return ++__next; }
        };)"},

    {"__least", "template <class G> constexpr uint64_t __least = G::min();"},
    {"__range", "template <class G> constexpr uint64_t __range = G::max() - G::min();"},
    {"__up_to", R"(uint64_t __high_product(uint64_t a, uint64_t b) {
            uint64_t a0 = uint32_t(a), b0 = uint32_t(b), middle = (a >> 32) * b0 + (a0 * b0 >> 32);
            return (a >> 32) * (b >> 32) + (middle >> 32) + ((a0 * (b >> 32) + uint32_t(middle)) >> 32);
        }
        template <class G> uint64_t __up_to(uint64_t most, G& draw) {
            uint64_t count = most + 1, range = __range<G>, drawn = 0;
            if (most == range) return draw() - __least<G>;
            while (most > range) {
                uint64_t high = (range + 1) * __up_to(most / (range + 1), draw);
                drawn = high + (draw() - __least<G>);
                if (drawn <= most && drawn >= high) return drawn;
            }
            if (range == UINT32_MAX || range == UINT64_MAX) {
                do drawn = draw(); while ((drawn * count & range) < (range - most) % count);
                return range == UINT32_MAX ? drawn * count >> 32 : __high_product(drawn, count);
            }
            do drawn = draw() - __least<G>; while (drawn >= range / count * count);
            return drawn / (range / count);
        })"},
    {"generate_canonical", R"(template <class T, size_t bits, class G> T generate_canonical(G& draw) {
            double range = double(__range<G>) + 1;
            T sum = 0, scale = 1;
            for (int left = std::min<size_t>(bits, numeric_limits<T>::digits); left > 0; left -= int(std::log2(range))) {
                sum += T(draw() - __least<G>) * scale;
                scale *= range;
            }
            return std::min(sum / scale, 1 - numeric_limits<T>::epsilon() / 2);
        })"},
    {"__unit", R"(template <class T, class G> T __unit(G& draw) {
            // A float takes one draw of any common engine, which spares a large table many steps.
            if constexpr (sizeof(T) == 4 && __range<G> >= 1 << 24)
                return std::min(T(draw() - __least<G>) / (T(__range<G>) + 1), 0.99999994f);
            else return generate_canonical<T, 64>(draw);
        })"},
    {"__between", R"(template <class T> struct __between {
            using result_type = T;
            T __low, __high;
            __between(T low, T high) : __low(low), __high(high) {}
            T a() const { return __low; }
            T b() const { return __high; }
            T min() const { return __low; }
            T max() const { return __high; }
            void reset() {}
        };)"},
    {"uniform_int_distribution", R"(template <class T = int> struct uniform_int_distribution : __between<T> {
            uniform_int_distribution(T low = 0, T high = numeric_limits<T>::max()) : __between<T>(low, high) {}
            template <class G> T operator()(G& draw) { return __low + __up_to(uint64_t(__high) - uint64_t(__low), draw); }
        };)"},
    {"uniform_real_distribution", R"(template <class T = double> struct uniform_real_distribution : __between<T> {
            uniform_real_distribution(T low = 0, T high = 1) : __between<T>(low, high) {}
            template <class G> T operator()(G& draw) { return __unit<T>(draw) * (__high - __low) + __low; }
        };)"},
    {"bernoulli_distribution", R"(struct bernoulli_distribution {
            double __chance;
            bernoulli_distribution(double chance = 0.5) : __chance(chance) {}
            double p() const { return __chance; }
            template <class G> bool operator()(G& draw) { return __unit<double>(draw) < __chance; }
        };)"},
    {"normal_distribution", R"(template <class T = double> struct normal_distribution {
            using result_type = T;
            T __mean, __deviation;
            vector<T> __drawn;
            normal_distribution(T mean = 0, T deviation = 1) : __mean(mean), __deviation(deviation) {}
            T mean() const { return __mean; }
            T stddev() const { return __deviation; }
            void reset() { __drawn.clear(); }
            template <class G> T operator()(G& draw) {
                while (__drawn.empty()) {
                    T x = 2 * __unit<T>(draw) - 1;
                    T y = 2 * __unit<T>(draw) - 1;
                    T square = x * x + y * y;
                    if (square > 1 || square == 0) continue;
                    T factor = std::sqrt(-2 * std::log(square) / square);
                    __drawn = {x * factor, y * factor};
                }
                T value = __drawn.back();
                __drawn.pop_back();
                return value * __deviation + __mean;
            }
        };)"},
    {"lognormal_distribution", R"(template <class T = double> struct lognormal_distribution {
            normal_distribution<T> __normal;
            lognormal_distribution(T mean = 0, T deviation = 1) : __normal(mean, deviation) {}
            template <class G> T operator()(G& draw) { return std::exp(__normal(draw)); }
        };)"},
    {"exponential_distribution", R"(template <class T = double> struct exponential_distribution {
            T __rate;
            exponential_distribution(T rate = 1) : __rate(rate) {}
            template <class G> T operator()(G& draw) { return -std::log(1 - __unit<T>(draw)) / __rate; }
        };)"},
    {"weibull_distribution", R"(template <class T = double> struct weibull_distribution {
            T __shape, __scale;
            weibull_distribution(T shape = 1, T scale = 1) : __shape(shape), __scale(scale) {}
            template <class G> T operator()(G& draw) { return __scale * std::pow(-std::log(1 - __unit<T>(draw)), 1 / __shape); }
        };)"},
    {"cauchy_distribution", R"(template <class T = double> struct cauchy_distribution {
            T __middle, __scale;
            cauchy_distribution(T middle = 0, T scale = 1) : __middle(middle), __scale(scale) {}
            template <class G> T operator()(G& draw) {
                T unit = 0.5;
                while (unit == 0.5) unit = __unit<T>(draw);
                return __middle + __scale * std::tan(T(M_PI) * unit);
            }
        };)"},
    {"gamma_distribution", R"(template <class T = double> struct gamma_distribution {
            T __shape, __scale;
            normal_distribution<T> __normal;
            gamma_distribution(T shape = 1, T scale = 1) : __shape(shape), __scale(scale) {}
            template <class G> T operator()(G& draw) {
                for (T d = (__shape < 1 ? __shape + 1 : __shape) - T(1) / 3;;) {
                    T n = __normal(draw), v = 1 + 1 / std::sqrt(9 * d) * n;
                    if (v <= 0) continue;
                    v = v * v * v;
                    T u = __unit<T>(draw);
                    if (u > 1 - 0.0331 * n * n * n * n && std::log(u) > 0.5 * n * n + d * (1.0 - v + std::log(v))) continue;
                    return __shape < 1 ? std::pow(__unit<T>(draw), 1 / __shape) * d * v * __scale : d * v * __scale;
                }
            }
        };)"},
    {"geometric_distribution", R"(template <class T = int> struct geometric_distribution {
            double __chance;
            geometric_distribution(double chance = 0.5) : __chance(chance) {}
            template <class G> T operator()(G& draw) { return std::log(1 - __unit<double>(draw)) / std::log(1 - __chance); }
        };)"},
    {"poisson_distribution", R"(template <class T = int> struct poisson_distribution {
            double __mean;
            poisson_distribution(double mean = 1) : __mean(mean) {}
            template <class G> T operator()(G& draw) {
                if (__mean >= 12) throw "a Poisson distribution with a mean of 12 or more is not supported yet";
                T count = 0;
                for (double product = 1; (product *= __unit<double>(draw)) > std::exp(-__mean);) count++;
                return count;
            }
        };)"},
    {"discrete_distribution", R"(template <class T = int> struct discrete_distribution {
            vector<double> __sums;
            discrete_distribution(initializer_list<double> all) : discrete_distribution(all.begin(), all.end()) {}
            template <class I> discrete_distribution(I first, I last) {
                double total = std::accumulate(first, last, 0.0), sum = 0;
                for (; first != last; ++first) __sums.push_back(sum += *first / total);
            }
            template <class G> T operator()(G& draw) {
                if (__sums.size() < 2) return 0;
                return std::lower_bound(__sums.begin(), __sums.end() - 1, __unit<double>(draw)) - __sums.begin();
            }
        };)"},
    {"binomial_distribution", R"(template <class T = int> struct binomial_distribution {
            T __trials;
            double __chance;
            binomial_distribution(T trials = 1, double chance = 0.5) : __trials(trials), __chance(chance) {}
            template <class G> T operator()(G& draw) {
                double rarer = std::min(__chance, 1 - __chance), waited = 0;
                if (__trials * rarer >= 8) throw "a binomial distribution with a mean of 8 or more is not supported yet";
                T count = 0;
                while (count < __trials && (waited += -std::log(1 - __unit<double>(draw)) / (__trials - count)) <= -std::log(1 - rarer))
                    count++;
                return rarer == __chance ? count : __trials - count;
            }
        };)"},
};

} // namespace

SourceRows random_sources() {
    return random_texts;
}

} // namespace lw::front
