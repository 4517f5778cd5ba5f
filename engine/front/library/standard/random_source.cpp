// Seeded random numbers, which are those of glibc and libstdc++, so that a table filled from them is the same as with
// g++.

#include "engine/front/library/standard/standard.h"

namespace lw::front {
namespace {

constexpr SourceRow random_texts[] = {
    {"__lagged", R"(struct __lagged {
            uint32_t words[31];
            int at = 0;
            __lagged(uint32_t seed) {
                int64_t word = seed == 0 ? 1 : int32_t(seed);
                for (uint32_t& each : words) {
                    each = word;
                    word = (word * 16807 % 2147483647 + 2147483647) % 2147483647;
                }
                for (int i = 0; i < 310; i++) draw();
            }
            int draw() {
                uint32_t word = words[(at + 3) % 31] += words[at];
                at = (at + 1) % 31;
                return word >> 1;
            }
        };)"},
    {"__rand_state", "__lagged __rand_state(1);"},
    {"rand", "int rand() { return __rand_state.draw(); }", "C"},
    {"srand", "void srand(unsigned seed) { __rand_state = __lagged(seed); }", "C"},
    {"mt19937", R"(struct mt19937 {
            using result_type = uint64_t;
            vector<uint32_t> __words;
            int __at;
            explicit mt19937(uint32_t first = 5489) { seed(first); }
            void seed(uint32_t word) {
                __words.clear();
                for (__at = 0; __at < 624; word = 1812433253u * (word ^ (word >> 30)) + ++__at) __words.push_back(word);
                __at = 0;
            }
            static uint64_t min() { return 0; }
            static uint64_t max() { return 0xffffffffu; }
            uint64_t operator()() {
                uint32_t word = (__words[__at] & 0x80000000u) | (__words[(__at + 1) % 624] & 0x7fffffffu);
                word = __words[__at] = __words[(__at + 397) % 624] ^ (word >> 1) ^ (word % 2 * 0x9908b0dfu);
                __at = (__at + 1) % 624;
                word ^= word >> 11;
                word ^= (word << 7) & 0x9d2c5680u;
                word ^= (word << 15) & 0xefc60000u;
                return word ^ (word >> 18);
            }
        };)"},
    {"default_random_engine", R"(struct default_random_engine {
        using result_type = uint64_t;
        uint64_t __word;
        explicit default_random_engine(uint64_t first = 1) { seed(first); }
        void seed(uint64_t word) { __word = std::max<uint64_t>(word % 2147483647, 1); }
        static uint64_t min() { return 1; }
        static uint64_t max() { return 2147483646; }
        uint64_t operator()() { return __word = __word * 16807 % 2147483647; }
     };)"},
    // The same text must give the same pipeline each time that it is read.
    {"random_device", "struct random_device { unsigned __next = 0; unsigned operator()() { return ++__next; } };"},
    {"uniform_int_distribution", R"(template <class T = int> struct uniform_int_distribution {
        T __low, __high;
        uniform_int_distribution(T low = 0, T high = numeric_limits<T>::max()) : __low(low), __high(high) {}
        template <class G> T operator()(G& draw) {
            uint64_t count = uint64_t(__high) - uint64_t(__low) + 1, range = draw.max() - draw.min();
            if (count - 1 > range) throw "a range that is wider than its engine's is not supported yet";
            if (range != 0xffffffffu) {
                uint64_t step = count > range ? 1 : range / count, drawn = draw() - draw.min();
                while (drawn >= count * step) drawn = draw() - draw.min();
                return __low + drawn / step;
            }
            uint64_t scaled = draw() * count;
            while (uint32_t(scaled) < (range + 1) % count) scaled = draw() * count;
            return __low + (scaled >> 32);
        }
     };)"},
    {"uniform_real_distribution", R"(template <class T = double> struct uniform_real_distribution {
        T __low, __high;
        uniform_real_distribution(T low = 0, T high = 1) : __low(low), __high(high) {}
        template <class G> T operator()(G& draw) {
            T range = draw.max() - draw.min() + 1, unit = T(draw() - draw.min()) / range;
            if (sizeof(T) == 8) unit = (std::round(unit * range) + T(draw() - draw.min()) * range) / (range * range);
            return std::min(unit, 1 - numeric_limits<T>::epsilon() / 2) * (__high - __low) + __low;
        }
     };)"},
    {"bernoulli_distribution", R"(struct bernoulli_distribution {
        double __chance;
        bernoulli_distribution(double chance = 0.5) : __chance(chance) {}
        template <class G> bool operator()(G& draw) { return uniform_real_distribution<double>()(draw) < __chance; }
     };)"},
    {"shuffle", R"(template <class I, class G> void shuffle(I first, I last, G&& draw) {
        uint64_t count = last - first, at = 1;
        auto below = [&](uint64_t n) { return uniform_int_distribution<uint64_t>(0, n - 1)(draw); };
        bool in_pairs = count > 0 && (draw.max() - draw.min()) / count >= count;
        for (; at < count && (!in_pairs || (count - at) % 2 == 1); at++) std::iter_swap(first + at, first + below(at + 1));
        for (; at < count; at += 2) {
            uint64_t both = below((at + 1) * (at + 2));
            std::iter_swap(first + at, first + both / (at + 2));
            std::iter_swap(first + at + 1, first + both % (at + 2));
        }
     })"},
    {"normal_distribution", R"(template <class T = double> struct normal_distribution {
            T __mean, __deviation;
            vector<T> __drawn;
            normal_distribution(T mean = 0, T deviation = 1) : __mean(mean), __deviation(deviation) {}
            template <class G> T operator()(G& draw) {
                uniform_real_distribution<T> unit;
                while (__drawn.empty()) {
                    T x = 2 * unit(draw) - 1;
                    T y = 2 * unit(draw) - 1;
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
};

} // namespace

SourceRows random_sources() {
    return random_texts;
}

} // namespace lw::front
