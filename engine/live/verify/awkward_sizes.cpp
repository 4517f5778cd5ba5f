#include "engine/live/verify/awkward_sizes.h"

#include <algorithm>
#include <map>

namespace lw {
namespace {

constexpr int64_t most_channels = 4;
constexpr int64_t largest_tile = 4096;

int64_t prime_from(int64_t least) {
    for (int64_t number = std::max<int64_t>(least, 2);; number++) {
        int64_t divisor = 2;
        while (divisor * divisor <= number && number % divisor != 0) {
            divisor++;
        }
        if (divisor * divisor > number) {
            return number;
        }
    }
}

/// How many points along a Var one turn of the outermost loop that is made from it covers.
int64_t tile_along(const LoopOrder& order, VarId var, Evaluator& values) {
    std::map<VarId, int64_t> reach{{var, 1}};
    int64_t tile = 1;
    for (const LoopOrder::Step& step : order.steps) {
        if (const auto* rename = std::get_if<Rename>(&step.action); rename && reach.contains(rename->old.var)) {
            reach[rename->name.var] = reach.extract(rename->old.var).mapped();
        } else if (const auto* split = std::get_if<Split>(&step.action); split && reach.contains(split->old.var)) {
            const int64_t inner = reach.extract(split->old.var).mapped();
            const int64_t factor = std::max<int64_t>(values.integer(split->factor).value_or(1), 1);
            reach[split->inner.var] = inner;
            reach[split->outer.var] = std::min(inner * factor, largest_tile);
            tile = std::max(tile, reach[split->outer.var]);
        }
    }
    return tile;
}

int64_t tile_of(const Pipeline& pipeline, const Func& func, size_t dimension, Evaluator& values) {
    int64_t tile = 1;
    for (const StageId stage : func.stages) {
        for (const StageId variant : variants_of(pipeline, stage)) {
            tile = std::max(tile, tile_along(pipeline.stages[variant].order, func.args[dimension], values));
        }
    }
    return tile;
}

/// Gives the axis for a tile. The `rank` counts the dimensions before it that are not channels, up to 2.
struct SizeRecipe {
    const char* purpose;
    Axis (*axis)(int64_t tile, int rank);
    bool needs_tiles = false;
};

int64_t small_extent(int64_t tile, int rank) {
    constexpr int64_t least[] = {37, 19, 3};
    return prime_from(std::max(tile + 1, least[rank]));
}

constexpr SizeRecipe size_recipes[] = {
    {"a small size", [](int64_t tile, int rank) { return Axis{0, small_extent(tile, rank)}; }},
    {"one point", [](int64_t, int) { return Axis{0, 1}; }},
    {"small primes", [](int64_t, int rank) { return Axis{0, 7 - 2 * rank}; }},
    {"one row", [](int64_t tile, int rank) { return Axis{0, rank == 0 ? small_extent(tile, rank) : 1}; }},
    {"one column", [](int64_t tile, int rank) { return Axis{0, rank == 1 ? small_extent(tile, rank) : 1}; }},
    {"one less than a tile", [](int64_t tile, int) { return Axis{0, tile > 1 ? tile - 1 : 2}; }, true},
    {"one more than a tile", [](int64_t tile, int) { return Axis{0, tile + 1}; }, true},
    {"one less than three tiles", [](int64_t tile, int rank) { return Axis{0, rank < 2 ? 3 * tile - 1 : tile}; }, true},
    {"mins above zero", [](int64_t tile, int rank) { return Axis{3 + 2 * rank, small_extent(tile, rank)}; }},
    {"mins below zero", [](int64_t tile, int rank) { return Axis{-7 + 2 * rank, small_extent(tile, rank)}; }},
};

} // namespace

std::vector<WantedSize> awkward_sizes(const Pipeline& pipeline, std::span<const Scalar> scalars, const Sizes& usual) {
    Evaluator values = evaluator_for(pipeline, scalars, usual);
    std::vector<WantedSize> sizes;
    for (const SizeRecipe& recipe : size_recipes) {
        WantedSize wanted{recipe.purpose, usual.outputs};
        bool has_tiles = false;
        for (size_t output = 0; output < wanted.outputs.size(); output++) {
            Shape& shape = wanted.outputs[output];
            int rank = 0;
            for (size_t d = 0; d < shape.size(); d++) {
                const auto is_long = [](Axis axis) { return axis.extent > most_channels; };
                if (is_long(shape[d]) || std::ranges::none_of(usual.outputs[output], is_long)) {
                    const int64_t tile = tile_of(pipeline, pipeline.funcs[pipeline.outputs[output].func], d, values);
                    shape[d] = recipe.axis(tile, std::min(rank++, 2));
                    has_tiles |= tile > 1;
                }
            }
        }
        if (has_tiles || !recipe.needs_tiles) {
            sizes.push_back(std::move(wanted));
        }
    }
    return sizes;
}

} // namespace lw
