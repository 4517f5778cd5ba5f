#include "tests/property/making/model.h"

#include <algorithm>

namespace lw::property {
namespace {

using Kind = LoopModel::Kind;

class LoopWriter {
public:
    LoopWriter(Model& model, StageModel& stage, bool is_output)
        : model_(model), dice_(model.dice), stage_(stage), loops_(stage.loops), is_output_(is_output) {}

    void change_a_loop() {
        size_t at = dice_.below(loops_.size());
        while (loops_[at].name.empty()) {
            at = (at + 1) % loops_.size();
        }
        switch (
            dice_.weighted({24, 20, 8, 7, 12, 7, 9, 3, 3, 4, loops_[at].ordered ? (stage_.race_free ? 300 : 40) : 0})) {
        case 0:
            return split(at);
        case 1:
            return split_and_mark(dice_.percent(60) ? first_unordered() : at, Kind::Vector);
        case 2:
            return split_and_mark(at, Kind::Unrolled);
        case 3:
            return tile();
        case 4:
            return reorder();
        case 5:
            return fuse(at);
        case 6:
            return mark(at, Kind::Parallel);
        case 7:
            return rename(at);
        case 8:
            return mark(at, Kind::Serial);
        case 9:
            return partition(at);
        default:
            return split_and_mark(at, dice_.percent(50) ? Kind::Vector : Kind::Parallel);
        }
    }

    /// Makes the stage a kernel, unless it has no loop that may be a block.
    void launch() {
        switch (dice_.weighted({45, 32, 10, 6, 7})) {
        case 0:
            return gpu_tile();
        case 1:
            return blocks_and_threads();
        case 2:
            return gpu();
        case 3:
            return mark_gpu(pick_gpu_loops(0, loops_.size(), 3), Kind::Block);
        default:
            return say(".gpu_single_thread()");
        }
    }

    /// Spreads the stage over up to `most` axes of the threads of the block that it is in.
    void spread_over_threads(int most) {
        std::vector<size_t> places = pick_gpu_loops(0, loops_.size(), most);
        for (size_t i = 0; i < places.size(); i++) {
            // The outer loop stays serial, and may lie between two thread loops.
            if (can_split(places[i]) && dice_.percent(35)) {
                split(places[i]);
                std::for_each(places.begin() + static_cast<ptrdiff_t>(i) + 1, places.end(), [](size_t& at) { at++; });
            }
        }
        mark_threads(places);
    }

    /// It will run in a kernel, where nothing is parallel and a blend is seldom allowed.
    bool is_on_device = false;

    /// Without a tail, it picks any that suits.
    void split(size_t at, const std::string& wanted_tail = "") {
        if (!can_split(at)) {
            return;
        }
        const LoopModel old = loops_[at];
        const int factor = dice_.percent(7) ? 0 : pick_factor(Kind::Serial);
        const std::string tail = wanted_tail.empty() ? pick_tail(old) : wanted_tail;
        const std::string outer = dice_.percent(75) ? old.name : fresh_name(old.is_rvar);
        const std::string inner = fresh_name(old.is_rvar);
        if (factor == 0) {
            say(fmt::format(".split({}, {}, {}, k, TailStrategy::{})", old.name, outer, inner, tail));
        } else {
            say(fmt::format(".split({}, {}, {}, {}{})", old.name, outer, inner, factor, argument(tail)),
                argument(tail));
        }
        note_split(at, outer, inner, factor, tail);
    }

private:
    void say(const std::string& directive, const std::string& optional_part = "") {
        stage_.directives.push_back(directive);
        model_.say(stage_.handle + directive + ";", {optional_part});
    }

    static std::string argument(const std::string& tail) { return tail == "Auto" ? "" : ", TailStrategy::" + tail; }

    std::string fresh_name(bool is_rvar) {
        // Halide names the Vars that it makes v0, v1 and so on.
        return is_rvar ? fmt::format("q{}", model_.rvars_used++) : fmt::format("a{}", stage_.names_used++);
    }

    size_t first_unordered() const {
        return (std::ranges::find(loops_, false, &LoopModel::ordered) - loops_.begin()) % loops_.size();
    }

    bool can_split(size_t at) const { return !loops_[at].is_final && loops_[at].kind == Kind::Serial; }

    int pick_factor(Kind kind) {
        if (kind == Kind::Vector) {
            return dice_.one_of<int>({2, 3, 4, 4, 4, 5, 8, 8});
        }
        return kind == Kind::Unrolled ? dice_.between(2, 3) : dice_.one_of<int>({1, 2, 2, 3, 3, 4, 4, 5, 6, 7, 8});
    }

    std::string pick_tail(const LoopModel& loop) {
        if (loop.is_rvar) {
            return dice_.fill("[Auto|Auto|GuardWithIf|Predicate]");
        }
        const std::vector<std::string> tails = {"Auto",           "GuardWithIf",     "ShiftInwards",
                                                "RoundUp",        "Predicate",       "PredicateStores",
                                                "PredicateLoads", "RoundUpAndBlend", "ShiftInwardsAndBlend"};
        const int shifts = stage_.is_update || (is_output_ && loop.is_inner) ? 0 : 12;
        const int rounds = stage_.is_update && loop.is_inner ? 0 : is_output_ ? 4 : 14;
        const int half_predicated = loop.is_inner ? 0 : 5;
        const int blends = is_on_device ? (stage_.is_update ? 1 : 0) : stage_.is_update ? 10 : 3;
        return tails[dice_.weighted({20, 22, shifts, rounds, 7, half_predicated, half_predicated, blends, blends})];
    }

    void note_split(size_t at, const std::string& outer, const std::string& inner, int factor,
                    const std::string& tail) {
        blends_ |= tail.ends_with("Blend");
        LoopModel& old = loops_[at];
        old.is_final = tail == "PredicateLoads" || tail == "PredicateStores";
        LoopModel made = old;
        made.name = inner;
        made.extent = factor;
        made.is_inner = true;
        old.name = outer;
        old.extent = factor == 0 ? 0 : (old.extent + factor - 1) / factor;
        loops_.insert(loops_.begin() + static_cast<ptrdiff_t>(at), made);
    }

    /// Says what lets the loop's turns run at once, if anything does.
    bool allow_at_once(size_t at, Kind kind) {
        if (kind == Kind::Vector && std::ranges::count(loops_, Kind::Vector, &LoopModel::kind) > 0) {
            return !loops_[at].ordered && dice_.percent(15);
        }
        if (kind == Kind::Parallel && (blends_ || is_on_device)) {
            return false;
        }
        if (!loops_[at].ordered || kind == Kind::Serial || kind == Kind::Unrolled) {
            return true;
        }
        if (stage_.race_free) {
            say(".allow_race_conditions()");
        } else if (stage_.commutative && !(stage_.is_tuple && kind == Kind::Vector)) {
            say(".atomic()");
        } else {
            return false;
        }
        return true;
    }

    static std::string verb(Kind kind) {
        return std::vector<std::string>{"serial",     "parallel",    "vectorize", "unroll",
                                        "gpu_blocks", "gpu_threads", "gpu_lanes"}[static_cast<size_t>(kind)];
    }

    void say_mark(size_t at, Kind kind) {
        say(fmt::format(".{}({})", verb(kind), loops_[at].name));
        loops_[at].kind = kind;
    }

    void mark(size_t at, Kind kind) {
        if (allow_at_once(at, kind)) {
            say_mark(at, kind);
        }
    }

    void split_and_mark(size_t at, Kind kind) {
        if (!can_split(at) || !allow_at_once(at, kind)) {
            return;
        }
        const LoopModel old = loops_[at];
        const int longest = kind == Kind::Unrolled ? 4 : 9;
        if (kind == Kind::Parallel || (old.extent > 1 && old.extent <= longest && dice_.percent(60))) {
            return say_mark(at, kind);
        }
        const int factor = pick_factor(kind);
        const std::string tail = pick_tail(old);
        if (dice_.percent(60)) {
            // The inner loop then has no name that the source could use.
            say(fmt::format(".{}({}, {}{})", verb(kind), old.name, factor, argument(tail)), argument(tail));
            note_split(at, old.name, "", factor, tail);
            loops_[at].kind = kind;
            return;
        }
        const std::string inner = fresh_name(old.is_rvar);
        say(fmt::format(".split({0}, {0}, {1}, {2}{3})", old.name, inner, factor, argument(tail)), argument(tail));
        note_split(at, old.name, inner, factor, tail);
        say_mark(at, kind);
    }

    void tile() {
        const size_t at = first_unordered();
        if (at + 1 >= loops_.size() || loops_[at].is_rvar || loops_[at + 1].is_rvar || !can_split(at) ||
            !can_split(at + 1)) {
            return;
        }
        const std::string across = loops_[at].name;
        const std::string down = loops_[at + 1].name;
        const std::string inner_across = fresh_name(false);
        const std::string inner_down = fresh_name(false);
        const int width = pick_factor(Kind::Serial);
        const int height = pick_factor(Kind::Serial);
        const std::string tail = pick_tail(loops_[loops_[at].is_inner ? at : at + 1]);
        say(fmt::format(".tile({}, {}, {}, {}, {}, {}{})", across, down, inner_across, inner_down, width, height,
                        argument(tail)),
            argument(tail));
        note_split(at + 1, down, inner_down, height, tail);
        note_split(at, across, inner_across, width, tail);
        std::swap(loops_[at + 1], loops_[at + 2]);
    }

    void reorder() {
        std::vector<size_t> places;
        bool has_rvar = false;
        for (size_t at = 0; at < loops_.size(); at++) {
            if (!loops_[at].name.empty() && dice_.percent(85)) {
                places.push_back(at);
                has_rvar |= loops_[at].is_rvar;
            }
        }
        if (places.size() < 2) {
            return;
        }
        std::vector<LoopModel> after = loops_;
        for (size_t i = places.size() - 1; i > 0; i--) {
            std::swap(after[places[i]], after[places[dice_.below(i + 1)]]);
        }
        if (has_rvar && !stage_.commutative && ordered_names(after) != ordered_names(loops_)) {
            return;
        }
        loops_ = after;
        say(fmt::format(".reorder({})", names_at(places)));
    }

    static std::vector<std::string> ordered_names(const std::vector<LoopModel>& loops) {
        std::vector<std::string> names;
        for (const LoopModel& loop : loops) {
            if (loop.ordered) {
                names.push_back(loop.name);
            }
        }
        return names;
    }

    void fuse(size_t at) {
        if (at + 1 >= loops_.size() || loops_[at].is_rvar != loops_[at + 1].is_rvar || !can_split(at) ||
            !can_split(at + 1)) {
            return;
        }
        const LoopModel outer = loops_[at + 1];
        LoopModel& inner = loops_[at];
        const std::string fused = fresh_name(outer.is_rvar);
        say(fmt::format(".fuse({}, {}, {})", inner.name, outer.name, fused));
        inner.name = fused;
        inner.var = "";
        inner.extent *= outer.extent;
        inner.ordered |= outer.ordered;
        inner.is_inner |= outer.is_inner;
        loops_.erase(loops_.begin() + static_cast<ptrdiff_t>(at) + 1);
    }

    void rename(size_t at) {
        const std::string name = fresh_name(loops_[at].is_rvar);
        say(fmt::format(".rename({}, {})", loops_[at].name, name));
        loops_[at].name = name;
    }

    void partition(size_t at) {
        const std::string pattern =
            "[.partition({0}, Partition::Never)|.partition({0}, Partition::Never)|.partition({0}, Partition::Auto)|"
            ".partition({0}, Partition::Always)|.never_partition({0})|.never_partition_all()|.always_partition({0})]";
        say(dice_.fill(fmt::format(fmt::runtime(pattern), loops_[at].name)));
    }

    /// Up to `most` places from `first` to before `end` whose loops may run on the device at once, innermost first.
    std::vector<size_t> pick_gpu_loops(size_t first, size_t end, int most, bool must_split = false) {
        for (size_t at = first; at < end; at++) {
            first = loops_[at].kind == Kind::Vector ? at + 1 : first;
        }
        const size_t wanted = std::min<size_t>(1 + dice_.weighted({35, 55, 10}), most);
        std::vector<size_t> places;
        for (size_t at = first; at < end && places.size() < wanted; at++) {
            const LoopModel& loop = loops_[at];
            const bool is_passed_over = (at + 1 < end && dice_.percent(loop.ordered ? 45 : 15)) ||
                                        (loop.ordered && stage_.is_tuple && !stage_.race_free);
            if (!loop.name.empty() && loop.kind == Kind::Serial && (!must_split || can_split(at)) && !is_passed_over &&
                allow_at_once(at, Kind::Thread)) {
                places.push_back(at);
            }
        }
        return places;
    }

    std::string names_at(const std::vector<size_t>& places) const {
        std::vector<std::string> names;
        std::ranges::transform(places, std::back_inserter(names), [&](size_t at) { return loops_[at].name; });
        return fmt::format("{}", fmt::join(names, ", "));
    }

    void note_kind(const std::vector<size_t>& places, Kind kind) {
        for (const size_t at : places) {
            loops_[at].kind = kind;
        }
    }

    void mark_gpu(const std::vector<size_t>& places, Kind kind) {
        if (!places.empty()) {
            say(fmt::format(".{}({})", verb(kind), names_at(places)));
            note_kind(places, kind);
        }
    }

    void mark_threads(std::vector<size_t> places) {
        if (!places.empty() && loops_[places[0]].extent > 0 && dice_.percent(20)) {
            mark_gpu({places[0]}, Kind::Lane);
            places.erase(places.begin());
        }
        mark_gpu(places, Kind::Thread);
    }

    /// Where the loops of a tiling have come to lie.
    struct Tiling {
        std::vector<size_t> inner;
        std::vector<size_t> outer;
    };

    /// Of loops that have each just been split, and were at `places` before. Puts all the inner loops first.
    Tiling note_tiling(const std::vector<size_t>& places) {
        std::vector<size_t> slots;
        for (size_t i = 0; i < places.size(); i++) {
            slots.insert(slots.end(), {places[i] + i, places[i] + i + 1});
        }
        const std::vector<LoopModel> before = loops_;
        Tiling tiling;
        for (size_t i = 0; i < places.size(); i++) {
            loops_[tiling.inner.emplace_back(slots[i])] = before[slots[2 * i]];
            loops_[tiling.outer.emplace_back(slots[places.size() + i])] = before[slots[2 * i + 1]];
        }
        return tiling;
    }

    void gpu_tile() {
        std::vector<size_t> places = pick_gpu_loops(0, loops_.size(), 3, true);
        if (places.empty()) {
            return;
        }
        // One directive cannot mix Vars and RVars in all its forms, and a tail must suit each loop.
        const LoopModel first = loops_[places[0]];
        std::erase_if(places, [&](size_t at) { return loops_[at].is_rvar != first.is_rvar; });
        const auto strictest = std::ranges::max(places, {}, [&](size_t at) { return loops_[at].is_inner; });
        const std::string tail = pick_tail(loops_[strictest]);
        const std::string old = names_at(places);
        const bool names_blocks = dice_.percent(50);
        std::vector<int> factors;
        for (size_t i = 0; i < places.size(); i++) {
            const std::string outer = names_blocks ? fresh_name(first.is_rvar) : loops_[places[i] + i].name;
            const std::string inner = fresh_name(first.is_rvar);
            note_split(places[i] + i, outer, inner, factors.emplace_back(pick_factor(Kind::Serial)), tail);
        }
        const Tiling tiling = note_tiling(places);
        say(fmt::format(".gpu_tile({}, {}{}, {}{})", old, names_blocks ? names_at(tiling.outer) + ", " : "",
                        names_at(tiling.inner), fmt::join(factors, ", "), argument(tail)),
            argument(tail));
        note_kind(tiling.inner, Kind::Thread);
        note_kind(tiling.outer, Kind::Block);
    }

    Tiling split_and_reorder(int most) {
        const std::vector<size_t> places = pick_gpu_loops(0, loops_.size(), most, true);
        for (size_t i = 0; i < places.size(); i++) {
            split(places[i] + i);
        }
        Tiling tiling = note_tiling(places);
        if (places.size() > 1) {
            say(fmt::format(".reorder({}, {})", names_at(tiling.inner), names_at(tiling.outer)));
        }
        return tiling;
    }

    void gpu() {
        const Tiling tiling = split_and_reorder(3);
        if (!tiling.inner.empty()) {
            say(fmt::format(".gpu({}, {})", names_at(tiling.outer), names_at(tiling.inner)));
            note_kind(tiling.inner, Kind::Thread);
            note_kind(tiling.outer, Kind::Block);
        }
    }

    /// Often leaves serial loops between them.
    void blocks_and_threads() {
        Tiling tiling = split_and_reorder(2);
        if (tiling.inner.empty()) {
            return;
        }
        if (const size_t at = tiling.outer.front(); can_split(at) && dice_.percent(45)) {
            split(at);
            std::ranges::for_each(tiling.outer, [](size_t& place) { place++; });
        } else if (tiling.inner.size() > 1 && dice_.percent(40)) {
            tiling.inner.pop_back();
        }
        if (dice_.percent(30)) {
            std::ranges::copy(pick_gpu_loops(tiling.outer.back() + 1, loops_.size(), 1),
                              std::back_inserter(tiling.outer));
        }
        mark_gpu(tiling.outer, Kind::Block);
        mark_threads(tiling.inner);
    }

    Model& model_;
    Dice& dice_;
    StageModel& stage_;
    std::vector<LoopModel>& loops_;
    bool is_output_;
    bool blends_ = false;
};

} // namespace

void write_loop_directives(Model& model, StageModel& stage, int most, bool is_output) {
    LoopWriter writer(model, stage, is_output);
    for (int steps = model.dice.between(0, most); steps > 0 && !stage.loops.empty(); steps--) {
        writer.change_a_loop();
    }
}

void write_gpu_directives(Model& model, StageModel& stage, const Surroundings& where, bool is_output) {
    Dice& dice = model.dice;
    if (where.blocks == 0 && (where.in_vector || dice.percent(is_output ? 10 : 18))) {
        return write_loop_directives(model, stage, 2, is_output);
    }
    LoopWriter writer(model, stage, is_output);
    writer.is_on_device = true;
    for (size_t steps = dice.weighted({45, 35, 20}); steps > 0 && !stage.loops.empty(); steps--) {
        writer.change_a_loop();
    }
    if (where.blocks == 0) {
        writer.launch();
    } else if (!where.in_vector && !where.in_lanes && (where.threads == 0 || where.between_threads) &&
               dice.percent(85)) {
        writer.spread_over_threads(where.threads == 0 ? 3 : 1);
    }
}

void write_spilling_split(Model& model, StageModel& stage) {
    const size_t at = model.dice.percent(60) ? 0 : model.dice.below(stage.loops.size());
    LoopWriter(model, stage, false).split(at, model.dice.fill("[ShiftInwards|ShiftInwards|RoundUp]"));
}

void write_split(Model& model, StageModel& stage, size_t at, bool is_output) {
    LoopWriter(model, stage, is_output).split(at);
}

} // namespace lw::property
