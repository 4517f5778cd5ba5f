// `rand`, with glibc's numbers. Programs fill whole pictures from it, which C++ text would be too slow for.

#include "engine/front/host/interpreter.h"
#include "engine/front/library/builder.h"
#include "engine/front/library/standard/standard.h"

#include <array>
#include <cstdlib>

namespace lw::front {
namespace {

/// It points into itself.
struct RandState {
    explicit RandState(unsigned seed) { initstate_r(seed, words.data(), words.size(), &data); }

    alignas(int32_t) std::array<char, 128> words{};
    random_data data{};
};

Value seed_rand(Call& c) {
    c.interpreter.spend(c.span, 50);
    c.builder.rand_state = std::make_shared<RandState>(static_cast<unsigned>(c.interpreter.to_integer(c.args[0])));
    return c.give_nothing();
}

Value next_rand(Call& c) {
    if (!c.builder.rand_state) {
        c.builder.rand_state = std::make_shared<RandState>(1);
    }
    int32_t number = 0;
    random_r(&static_cast<RandState*>(c.builder.rand_state.get())->data, &number);
    return c.give_int(number);
}

constexpr ApiEntry rand_rows[] = {
    {"C", "rand", "()", "", next_rand},
    {"C", "srand", "(number seed)", "", seed_rand},
};

} // namespace

ApiRows rand_api() {
    return rand_rows;
}

} // namespace lw::front
