#include "engine/analysis/peeled_tails.h"

#include "engine/ir/ir.h"

namespace lw {

namespace {

bool lies_in(const LoopTree& tree, PlaceId place, PlaceId outer) {
    while (place && place != outer) {
        place = tree[place].parent;
    }
    return static_cast<bool>(place);
}

const For* loop_of(const Ir& ir, const Listing::Line& line) {
    return line.stmt ? ir[line.stmt].as<For>() : nullptr;
}

} // namespace

void label_peeled_tails(Listing& listing, const Ir& ir, const LoopTree& tree) {
    auto& lines = listing.lines;
    for (size_t steady = 0; steady < lines.size(); steady++) {
        const For* loop = loop_of(ir, lines[steady]);
        if (loop == nullptr || loop->part != LoopPart::Steady) {
            continue;
        }
        const int depth = lines[steady].depth;
        const PlaceId place = lines[steady].place;
        size_t begin = steady + 1;
        while (begin < lines.size() && lines[begin].depth > depth) {
            begin++;
        }
        // The tail ends with the last line of the loop's body that comes before another copy of the loop.
        size_t end = begin;
        for (size_t next = begin; next < lines.size() && lines[next].depth >= depth; next++) {
            const Listing::Line& line = lines[next];
            if (line.depth == depth &&
                (!lies_in(tree, line.place, place) || (line.place == place && loop_of(ir, line)))) {
                break;
            }
            end = line.place != place && lies_in(tree, line.place, place) ? next + 1 : end;
        }
        for (size_t line = begin; line < end; line++) {
            lines[line].depth++;
        }
        if (end > begin) {
            lines.insert(lines.begin() + static_cast<std::ptrdiff_t>(begin), {.depth = depth,
                                                                              .label = "tail, one turn",
                                                                              .starts_folded = true,
                                                                              .place = place,
                                                                              .stage = lines[steady].stage,
                                                                              .span = lines[steady].span});
        }
    }
}

} // namespace lw
