#include "tests/property/making/model.h"

#include <algorithm>

namespace lw::property {
namespace {

bool runs_at_once(const Level& level) {
    return level.loop.kind == LoopModel::Kind::Parallel || level.loop.kind == LoopModel::Kind::Vector ||
           level.loop.is_gpu();
}

/// Of what is computed inside the outermost `depth` loops.
Surroundings surroundings_at(const Nest& nest, size_t depth) {
    using Kind = LoopModel::Kind;
    Surroundings where;
    for (size_t i = 0; i < nest.size(); i++) {
        const Kind kind = nest[i].loop.kind;
        if (i < depth) {
            where.blocks += kind == Kind::Block ? 1 : 0;
            where.threads += kind >= Kind::Thread ? 1 : 0;
            where.in_lanes |= kind == Kind::Lane;
            where.in_vector |= kind == Kind::Vector;
        } else {
            where.between_blocks |= kind == Kind::Block && where.blocks > 0;
            where.between_threads |= kind >= Kind::Thread && where.threads > 0;
        }
    }
    return where;
}

/// A comment for a placement, by which the report counts it.
std::string remark_on(const Surroundings& where, size_t depth) {
    if (where.blocks == 0) {
        return depth == 0 ? "" : " // in a host loop";
    }
    if (where.threads == 0) {
        return " // in a block";
    }
    return where.between_threads ? " // between threads" : " // in a thread";
}

/// Places consumers before their producers, each somewhere around all its uses.
class ScheduleWriter {
public:
    explicit ScheduleWriter(Model& model) : model_(model), dice_(model.dice) {}

    void write() {
        derive_funcs(model_);
        for (size_t at = model_.funcs.size(); at-- > 0;) {
            schedule(model_.funcs[at], at);
        }
        for (FuncModel& func : model_.funcs) {
            if (!func.is_inlined && dice_.percent(5)) {
                prefetch(func.stages[dice_.below(func.stages.size())]);
            }
        }
        if (dice_.percent(8)) {
            FuncModel edged{.name = "e", .args = {"_0", "_1"}, .stages = {{"e", false, {{"_0", "_0"}, {"_1", "_1"}}}}};
            if (const auto legal = legal_levels("e")) {
                place(edged, *legal);
                write_loops(edged);
            }
        }
        if (dice_.percent(8)) {
            be_careless();
        }
    }

private:
    const FuncModel* func_named(const std::string& name) const {
        const auto found = std::ranges::find(model_.funcs, name, &FuncModel::name);
        return found == model_.funcs.end() ? nullptr : &*found;
    }

    bool depends_on(const FuncModel& func, const std::string& name) const {
        return std::ranges::any_of(func.stages, [&](const StageModel& stage) {
            return std::ranges::any_of(stage.reads, [&](const std::string& read) {
                return read == name || (func_named(read) && depends_on(*func_named(read), name));
            });
        });
    }

    static Nest nest_of(const FuncModel& func, const StageModel& stage) {
        Nest nest = func.around;
        for (size_t depth = 0; depth < stage.loops.size(); depth++) {
            const bool is_shared = !stage.is_update && depth < func.shared_loops;
            nest.push_back({is_shared ? func.host : func.name, stage.loops[stage.loops.size() - 1 - depth]});
        }
        return nest;
    }

    /// The loops that are around every use, or nothing if there is no use.
    std::optional<Nest> legal_levels(const std::string& name) const {
        std::optional<Nest> common;
        const auto meet = [&](const Nest& nest) {
            common = common.value_or(nest);
            common->erase(std::ranges::mismatch(*common, nest).in1, common->end());
            for (size_t depth = 0; depth < common->size(); depth++) {
                const auto &mine = (*common)[depth].loop, &other = nest[depth].loop;
                if (mine.kind != other.kind && (mine.is_gpu() || other.is_gpu())) {
                    common->resize(depth);
                    break;
                }
                (*common)[depth] = runs_at_once(nest[depth]) ? nest[depth] : (*common)[depth];
            }
        };
        for (const FuncModel& reader : model_.funcs) {
            for (const std::vector<StageModel>* stages : {&reader.stages, &reader.specializations}) {
                for (const StageModel& stage : *stages) {
                    if (stage.reads.contains(name)) {
                        meet(reader.is_inlined ? legal_levels(reader.name).value_or(Nest{}) : nest_of(reader, stage));
                    }
                }
            }
        }
        return common;
    }

    void schedule(FuncModel& func, size_t at) {
        if (func.is_output) {
            func.is_inlined = false;
            bound_output(func);
            if (!share_loops(func, at, {})) {
                write_loops(func);
            }
            return;
        }
        const auto legal = legal_levels(func.name);
        if (!legal || dice_.percent(model_.leans(Leaning::None) ? 18 : 8)) {
            if (legal && dice_.percent(40)) {
                model_.direct(func.name, ".compute_root().compute_inline()");
            }
            return;
        }
        func.is_inlined = false;
        if (!share_loops(func, at, *legal)) {
            place(func, *legal);
            write_loops(func);
        }
        shape_region(func);
        shape_storage(func);
    }

    void write_loops(FuncModel& func) {
        const bool slides = model_.leans(Leaning::Sliding);
        if (func.is_window && dice_.percent(func.stages.size() > 1 ? 50 : 20)) {
            write_spilling_split(model_, func.stages[0]);
        }
        for (StageModel& stage : func.stages) {
            // Each branch then has GPU loops of its own.
            if (is_for_gpu() && !stage.loops.empty() && dice_.percent(5)) {
                specialize(func, stage);
            }
            change_loops(func, stage, slides ? 2 : 3);
            if (!stage.loops.empty() && dice_.percent(4)) {
                specialize(func, stage);
            }
        }
    }

    bool is_for_gpu() const { return model_.test.is_for_gpu; }

    void change_loops(const FuncModel& func, StageModel& stage, int most) {
        const auto makes_gpu_loops = [](const std::string& directive) { return directive.starts_with(".gpu"); };
        if (!is_for_gpu()) {
            write_loop_directives(model_, stage, most, func.is_output);
        } else if (std::ranges::none_of(stage.directives, makes_gpu_loops)) {
            write_gpu_directives(model_, stage, func.surroundings, func.is_output);
        }
    }

    void specialize(FuncModel& func, const StageModel& stage) {
        std::string parent = stage.handle;
        StageModel branch = stage;
        for (const char* condition : {"[flag|flag|p == 2|p > 1 && !flag|k >= 3]", "[k == 2|p != 3|img.width() > 8]"}) {
            branch.handle = fmt::format("b{}", branches_++);
            model_.say(fmt::format("Stage {} = {}.specialize({});", branch.handle, parent, dice_.fill(condition)));
            change_loops(func, branch, 2);
            func.specializations.push_back(branch);
            if (!dice_.percent(30)) {
                break;
            }
            parent = dice_.percent(50) ? branch.handle : parent;
            branch = parent == stage.handle ? stage : branch;
        }
        if (dice_.percent(20)) {
            model_.direct(stage.handle, ".specialize(p > 0)");
            model_.direct(stage.handle, ".specialize_fail(\"p is never below 1\")");
            func.specializations.push_back(stage);
        }
    }

    /// A level with `depth` loops around it, as the arguments of a directive that ends in `_at`.
    static std::string level_text(const Nest& nest, size_t depth) {
        return fmt::format("({}, {})", nest[depth - 1].func, nest[depth - 1].loop.name);
    }

    /// Near `depth`, but not at a loop without a name, and seldom inside a vector.
    size_t usable_depth(const Nest& nest, size_t depth) {
        const bool enters_vectors = dice_.percent(12);
        for (size_t i = 0; i < depth && !enters_vectors; i++) {
            depth = nest[i].loop.kind == LoopModel::Kind::Vector ? i : depth;
        }
        while (depth > 0 && nest[depth - 1].loop.name.empty()) {
            depth--;
        }
        return depth;
    }

    /// Favours the inside of a kernel. Nothing may be computed between its block loops.
    size_t depth_on_gpu(const Nest& nest, size_t depth) {
        std::vector<size_t> in_block;
        std::vector<size_t> in_threads;
        for (size_t each = 1; each <= nest.size(); each++) {
            const Surroundings where = surroundings_at(nest, each);
            if (where.blocks > 0 && !where.between_blocks) {
                (where.threads == 0 ? in_block : in_threads).push_back(each);
            }
        }
        const std::vector<size_t>& favoured = dice_.percent(50) ? in_block : in_threads;
        depth = !favoured.empty() && dice_.percent(40) ? dice_.one_of(favoured) : depth;
        while (surroundings_at(nest, depth).between_blocks) {
            depth++;
        }
        return depth;
    }

    void place(FuncModel& func, const Nest& legal) {
        const bool slides = model_.leans(Leaning::Sliding);
        size_t depth = dice_.between(slides && !legal.empty() ? 1 : 0, static_cast<int>(legal.size()));
        // A window under two loops slides in two dimensions.
        depth = slides && dice_.percent(25) ? std::min<size_t>(legal.size(), 2) : depth;
        // Windows that feed each other at one level are a case of their own.
        if (std::ranges::mismatch(last_level_, legal).in1 == last_level_.end() && !last_level_.empty() &&
            dice_.percent(slides ? 60 : 15)) {
            depth = last_level_.size();
        }
        depth = usable_depth(legal, is_for_gpu() ? depth_on_gpu(legal, depth) : depth);
        func.surroundings = surroundings_at(legal, depth);
        func.around.assign(legal.begin(), legal.begin() + static_cast<ptrdiff_t>(depth));
        func.placement = depth == 0 ? ".compute_root()" : ".compute_at" + level_text(legal, depth);
        if (depth < legal.size() && (depth == 0 || legal[depth].func != legal[depth - 1].func) && dice_.percent(12)) {
            func.placement = fmt::format(".compute_at({}, Var::outermost())", legal[depth].func);
        }
        model_.direct(func.name, func.placement);
        model_.test.lines.back().text += is_for_gpu() ? remark_on(func.surroundings, depth) : "";
        last_level_ = func.around;
        place_storage(func);
    }

    void place_storage(FuncModel& func) {
        const Nest& nest = func.around;
        size_t outermost = nest.size();
        while (outermost > 0 && !runs_at_once(nest[outermost - 1])) {
            outermost--;
        }
        const auto pick_outside = [&](size_t depth) {
            size_t chosen = outermost + dice_.below(depth - outermost);
            while (chosen > 0 && chosen < depth && nest[chosen - 1].loop.name.empty()) {
                chosen++;
            }
            return chosen;
        };
        size_t stored = nest.size();
        if (outermost < stored && dice_.percent(model_.leans(Leaning::Sliding) ? 90 : 35)) {
            stored = pick_outside(stored);
            func.is_window = true;
            model_.direct(func.name, stored == 0 ? ".store_root()" : ".store_at" + level_text(nest, stored));
            if (stored < nest.size() && dice_.percent(18)) {
                fold(func, nest[stored + dice_.below(nest.size() - stored)].loop.var);
            }
        }
        const bool hoists = outermost < stored && dice_.percent(25);
        if (hoists) {
            const size_t depth = pick_outside(stored);
            model_.direct(func.name, depth == 0 ? ".hoist_storage_root()" : ".hoist_storage" + level_text(nest, depth));
        }
        if (func.surroundings.blocks > 0) {
            if (dice_.percent(20)) {
                model_.direct(func.name, func.surroundings.threads > 0
                                             ? ".store_in(MemoryType::[Register|Register|Stack|GPUShared|Heap])"
                                             : ".store_in(MemoryType::[GPUShared|Heap])");
            }
            return;
        }
        const bool in_vector =
            std::ranges::any_of(nest, [](const Level& level) { return level.loop.kind == LoopModel::Kind::Vector; });
        if (!in_vector && dice_.percent(hoists ? 45 : 6)) {
            model_.direct(func.name, ".async()");
            if (hoists && dice_.percent(70)) {
                model_.direct(func.name, ".ring_buffer([2|2|3])");
            }
        } else if (!in_vector && !hoists && stored == nest.size() && !depends_on(func, "in") &&
                   !depends_on(func, "e") && func.name != "e" && dice_.percent(50)) {
            model_.direct(func.name, ".memoize()");
        }
    }

    void fold(const FuncModel& func, const std::string& var) {
        if (std::ranges::count(func.args, var) > 0) {
            const char* direction = dice_.percent(6) ? ", false" : "";
            model_.direct(func.name, fmt::format(".fold_storage({}, [3|5|6|7|8|11|12|16|16|24|32]{})", var, direction));
        }
    }

    /// Runs the Func in the loops of one that is placed already, if there is one that it has nothing to do with.
    bool share_loops(FuncModel& func, size_t at, const Nest& legal) {
        if (!dice_.percent(model_.leans(Leaning::Siblings) ? 75 : 20)) {
            return false;
        }
        for (size_t other = at + 1; other < model_.funcs.size(); other++) {
            const FuncModel& host = model_.funcs[other];
            const bool is_in_reach = std::ranges::mismatch(host.around, legal).in1 == host.around.end();
            if (!host.is_inlined && host.args == func.args && host.host.empty() && host.specializations.empty() &&
                is_in_reach && host.placement.find("outermost") == std::string::npos && !depends_on(host, func.name)) {
                if (!func.is_output) {
                    func.around = host.around;
                    func.surroundings = host.surroundings;
                    func.placement = host.placement;
                    model_.direct(func.name, func.placement);
                    place_storage(func);
                }
                join(func, host);
                return true;
            }
        }
        return false;
    }

    /// Gives a stage the loops of another, and runs it in the outermost few. Says how many.
    size_t join_stage(StageModel& stage, const StageModel& host) {
        for (const std::string& directive : host.directives) {
            model_.direct(stage.handle, directive);
        }
        stage.loops = host.loops;
        stage.names_used = host.names_used;
        const auto named = std::find_if(stage.loops.rbegin(), stage.loops.rend(),
                                        [](const LoopModel& loop) { return loop.name.empty(); });
        const size_t shared = std::min<size_t>(1 + dice_.below(stage.loops.size()), named - stage.loops.rbegin());
        if (shared > 0) {
            const std::string alignment = dice_.percent(50) ? "" : ", LoopAlignStrategy::[AlignStart|AlignEnd|NoAlign]";
            model_.direct(stage.handle, fmt::format(".compute_with({}, {}{})", host.handle,
                                                    stage.loops[stage.loops.size() - shared].name, alignment));
        }
        return shared;
    }

    void join(FuncModel& func, const FuncModel& host) {
        func.host = host.name;
        func.shared_loops = join_stage(func.stages[0], host.stages[0]);
        for (size_t s = 1; s < func.stages.size(); s++) {
            StageModel& stage = func.stages[s];
            const auto has_rvars = [](const StageModel& of) {
                return std::ranges::any_of(of.loops, &LoopModel::is_rvar);
            };
            const auto is_over_all_vars = [&](const StageModel& of) {
                return std::ranges::all_of(func.args, [&](const std::string& arg) {
                    return std::ranges::count(of.loops, arg, &LoopModel::var) > 0;
                });
            };
            const StageModel* other = s < host.stages.size() ? &host.stages[s] : nullptr;
            if (other && is_over_all_vars(stage) && is_over_all_vars(*other) && other->directives.empty()) {
                const size_t inward = dice_.below(func.args.size());
                model_.direct(stage.handle, fmt::format(".compute_with({}, {})", other->handle, func.args[inward]));
            } else if (other && is_over_all_vars(stage) && is_over_all_vars(*other) && !has_rvars(stage) &&
                       !has_rvars(*other)) {
                join_stage(stage, *other);
            } else {
                change_loops(func, stage, 2);
            }
        }
    }

    void bound_output(FuncModel& func) {
        if (func.args.size() > 2 && dice_.percent(60)) {
            model_.direct(func.name, ".bound(c, 0, 3)");
            func.stages[0].loops[2].extent = 3;
        } else if (dice_.percent(5)) {
            model_.direct(func.name, ".bound([x|y], [-2..0], [10..17])");
        }
    }

    void shape_region(const FuncModel& func) {
        const std::string var = dice_.one_of(func.args);
        const std::vector<std::string> patterns = {"",
                                                   ".align_bounds({}, [2|3|4|8])",
                                                   ".align_bounds({}, [3|4], [1..2])",
                                                   ".align_extent({}, [2|3|4|8])",
                                                   ".bound_extent({}, [29..40])",
                                                   ".bound({}, [-31..-26], [70..80])"};
        if (const std::string& pattern = patterns[dice_.weighted({170, 5, 4, 7, 5, 2})]; !pattern.empty()) {
            model_.direct(func.name, fmt::format(fmt::runtime(pattern), var));
        }
    }

    void shape_storage(const FuncModel& func) {
        if (func.args.size() > 1 && dice_.percent(7)) {
            std::vector<std::string> order = func.args;
            std::swap(order[0], order[1 + dice_.below(order.size() - 1)]);
            model_.direct(func.name, fmt::format(".reorder_storage({})", fmt::join(order, ", ")));
        }
        for (const char* pattern : {".align_storage({}, [2|3|4|16])", ".bound_storage({}, [45..70])",
                                    ".store_in(MemoryType::[Heap|Stack|Stack|Auto])"}) {
            if (dice_.percent(3)) {
                model_.direct(func.name, fmt::format(fmt::runtime(pattern), dice_.one_of(func.args)));
            }
        }
    }

    void prefetch(const StageModel& stage) {
        std::vector<std::string> targets;
        std::ranges::copy_if(stage.reads, std::back_inserter(targets), [&](const std::string& read) {
            return read == "in" || (func_named(read) && !func_named(read)->is_inlined);
        });
        std::vector<std::string> loops;
        for (const LoopModel& loop : stage.loops) {
            if (!loop.name.empty() && loop.kind != LoopModel::Kind::Vector) {
                loops.push_back(loop.name);
            }
        }
        if (targets.empty() || loops.empty()) {
            return;
        }
        const std::string target = dice_.one_of(targets);
        const size_t at = dice_.below(loops.size());
        const size_t from = at + dice_.below(loops.size() - at);
        const std::string strategy =
            dice_.percent(30) ? "" : ", PrefetchBoundStrategy::[Clamp|GuardWithIf|NonFaulting]";
        model_.direct(stage.handle,
                      fmt::format(".prefetch({}, {}, {}, [1..4]{})", target, loops[at], loops[from], strategy));
    }

    /// A Func, one of its stages and two of that stage's loops.
    std::vector<std::string> any_place() {
        const FuncModel& func = model_.funcs[dice_.below(model_.funcs.size())];
        const StageModel& stage = func.stages[dice_.below(func.stages.size())];
        std::vector<std::string> words = {func.name, stage.handle};
        for (int i = 0; i < 2; i++) {
            const std::string loop = stage.loops.empty() ? "" : dice_.one_of(stage.loops).name;
            words.push_back(loop.empty() ? "x" : loop);
        }
        return words;
    }

    /// One directive with no regard for what is legal. It must be refused, or else keep the result.
    void be_careless() {
        const std::vector<std::string> a = any_place();
        const std::vector<std::string> b = any_place();
        std::vector<std::string> patterns = {
            "{0}.compute_at({4}, {6})",
            "{0}.store_at({4}, {6})",
            "{0}.hoist_storage({4}, {6})",
            "{0}.[store_root|compute_root|compute_inline|hoist_storage_root]()",
            "{0}.[async()|memoize()|ring_buffer(2)|store_in(MemoryType::Register)]",
            "{0}.fold_storage([x|y], [2|4|8])",
            "{1}.[parallel|parallel|vectorize|unroll]({2})",
            "{1}.[vectorize|parallel]({2}, 4)",
            "{1}.atomic().parallel({2})",
            "{1}.unroll({2}, 3, TailStrategy::[RoundUp|ShiftInwards|PredicateLoads|PredicateStores|RoundUpAndBlend])",
            "{1}.reorder({2}, {3})",
            "{1}.compute_with({5}, {6})",
            "{1}.prefetch({4}, {2}, {3}, 2)"};
        if (is_for_gpu()) {
            patterns.insert(patterns.end(), 8, "{1}.[gpu_blocks|gpu_threads|gpu_lanes|serial]({2})");
            patterns.insert(patterns.end(), 2, "{0}.store_in(MemoryType::[GPUShared|Register|Stack])");
            patterns.emplace_back("{1}.gpu_single_thread()");
        }
        const std::string pattern = dice_.fill(dice_.one_of(patterns));
        model_.say(fmt::format(fmt::runtime(pattern), a[0], a[1], a[2], a[3], b[0], b[1], b[2]) + "; // careless");
    }

    Model& model_;
    Dice& dice_;
    Nest last_level_;
    int branches_ = 0;
};

} // namespace

void write_schedule(Model& model) {
    ScheduleWriter(model).write();
}

} // namespace lw::property
