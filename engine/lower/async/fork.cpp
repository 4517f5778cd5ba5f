#include "engine/ir/rewrite.h"
#include "engine/lower/async/pacing.h"
#include "engine/lower/async/sides.h"
#include "engine/lower/gpu/gpu_loops.h"
#include "engine/lower/passes.h"

#include <algorithm>
#include <set>

namespace lw {
namespace {

/// Whether a producer that runs ahead would write one copy of a storage while the consumer brings the other up to date.
bool would_race_with_copies(Lowering& cx, PlaceId storage) {
    std::set<bool> sides;
    for (PlaceId id{0}; id.index < cx.result.tree.size(); id.index++) {
        const bool writes = cx.place(id).kind == PlaceKind::Point && cx.place(id).storage == storage;
        if (writes || std::ranges::count(cx.readers[storage], id) > 0) {
            sides.insert(is_on_device(cx, id));
        }
    }
    const auto refills = [&](PlaceId production) { return !refilling_loops(cx, production).empty(); };
    const bool runs_ahead =
        cx.func_at(storage).ring_buffer.directive || std::ranges::any_of(cx.writers.at(storage), refills);
    return sides.size() > 1 && runs_ahead;
}

/// Why kernels keep a storage from being filled by a thread of its own, if they do.
std::string_view device_obstacle(Lowering& cx, PlaceId storage) {
    if (is_on_device(cx, storage)) {
        return "it is computed inside a GPU kernel, whose stages run in order";
    }
    return would_race_with_copies(cx, storage)
               ? "it would be written while it is copied between the host and the device"
               : "";
}

/// Forks from the outside in. The rest of the Block that allocates an async Func is split in two, and each side is then
/// searched for more.
class Forker {
public:
    explicit Forker(Lowering& cx) : cx_(cx), ir_(cx.ir) {
        for (const PlaceId storage : internal_storages(cx)) {
            const Func& func = cx.func_at(storage);
            if (!func.async_by) {
                continue;
            }
            if (const std::string_view reason = device_obstacle(cx, storage); !reason.empty()) {
                warn_declined(cx, cx.place(storage).func, func.async_by,
                              fmt::format("'{}' is not async: {}", func.name, reason));
            } else {
                storages_.insert(storage);
            }
        }
    }

    bool has_work() const { return !storages_.empty(); }

    StmtId fork_in(StmtId id) {
        const auto* block = ir_[id].as<Block>();
        if (!block) {
            return map_children(ir_, id, ir_[id].node, [this](StmtId child) { return fork_in(child); });
        }
        std::vector<StmtId> body = block->body;
        for (auto stmt = body.begin(); stmt != body.end(); ++stmt) {
            const Cut cut = cut_at(stmt, body.end());
            const StmtId rest = cut.productions.empty() ? StmtId() : fork({cut.start, body.end()}, cut);
            if (rest) {
                body.erase(cut.start, body.end());
                body.push_back(rest);
                break;
            }
            *stmt = fork_in(*stmt);
        }
        return ir_.block(site_after(ir_, id), body);
    }

private:
    using Position = std::vector<StmtId>::iterator;

    /// Where a Fork begins, and what its producer computes.
    struct Cut {
        Position start;
        std::vector<PlaceId> productions;
        bool runs_ahead = false;
    };

    Cut cut_at(Position stmt, Position end) {
        const auto late = std::ranges::find_if(late_, [&](PlaceId at) { return computes(cx_, *stmt, at); });
        if (late != late_.end()) {
            return {stmt, {late_.extract(late).value()}, false};
        }
        if (!async_storage_of(*stmt)) {
            return {};
        }
        // Of those that are allocated together a producer goes first, so that all its consumers can wait for it.
        end = std::find_if_not(stmt, end, [&](StmtId id) { return ir_[id].as<Allocate>() || ir_[id].as<Check>(); });
        PlaceId storage;
        std::for_each(stmt, end, [&](StmtId id) { storage = std::max(storage, async_storage_of(id)); });
        const auto start = std::stable_partition(
            stmt, end, [&](StmtId id) { return ir_[id].as<Check>() || async_storage_of(id) == storage; });
        storages_.erase(storage);
        return {start, cx_.writers.at(storage), true};
    }

    PlaceId async_storage_of(StmtId stmt) const {
        const PlaceId place = ir_[stmt].site.place;
        return ir_[stmt].as<Allocate>() && storages_.contains(place) ? place : PlaceId();
    }

    /// Gives nothing if the statements cannot be split.
    StmtId fork(std::span<const StmtId> statements, const Cut& cut) {
        const PlaceId storage = cx_.place(cut.productions.front()).storage;
        const Site site = directive_site(cx_, storage, cx_.func_at(storage).async_by);
        cx_.check_budget(site.origin);
        const auto [inside, frees] = without_outer_frees(statements);
        const size_t declined = cx_.result.declined.size();
        const Paced paced = add_signals(cx_, ir_.block(site, inside), cut.productions, cut.runs_ahead);
        const Sides sides = split_sides(cx_, paced.body, cut.productions);
        if (sides.shared) {
            cx_.result.declined.resize(declined);
            report_shared(storage, sides.shared, cut);
            return {};
        }
        for (const PlaceId along : sides.taken_along) {
            report_taken_along(storage, along);
        }
        std::vector<StmtId> body;
        body.reserve(paced.channels.size() + frees.size() + 1);
        for (const SharedCount& channel : paced.channels) {
            body.push_back(ir_.add(site, Semaphore{channel.var, channel.count}));
        }
        const StmtId producer = fork_in(sides.producer);
        body.push_back(ir_.add(site, Fork{producer, fork_in(sides.consumer)}));
        std::ranges::copy(frees, std::back_inserter(body));
        return ir_.block(site, body);
    }

    /// What was allocated before the Fork may be in use on either side until it ends.
    std::pair<std::vector<StmtId>, std::vector<StmtId>> without_outer_frees(std::span<const StmtId> statements) const {
        std::set<BufferId> own;
        std::vector<StmtId> inside;
        std::vector<StmtId> frees;
        for (const StmtId stmt : statements) {
            if (const auto* allocate = ir_[stmt].as<Allocate>()) {
                own.insert(allocate->buffer);
            }
            const auto* free = ir_[stmt].as<Free>();
            (free && !own.contains(free->buffer) ? frees : inside).push_back(stmt);
        }
        return {inside, frees};
    }

    void report_shared(PlaceId storage, PlaceId shared, const Cut& cut) {
        const Func& func = cx_.func_at(storage);
        const std::string& other = cx_.func_at(shared).name;
        const std::string reason = fmt::format(
            "'{}' {}: it needs '{}', which is computed while it is stored, and which its consumer needs too", func.name,
            cut.runs_ahead ? "cannot run ahead" : "is not async", other);
        warn_declined(cx_, cx_.place(storage).func, func.async_by, reason)
            .note({}, "compute '{0}' outside the storage of '{1}', or store it there and make it async too", other,
                  func.name);
        if (cut.runs_ahead) {
            late_.insert(cut.productions.begin(), cut.productions.end());
        }
    }

    void report_taken_along(PlaceId storage, PlaceId along) {
        const Func& func = cx_.func_at(storage);
        cx_.diagnostics
            .warning(cx_.pipeline.span_of(func.async_by),
                     "'{0}' is computed between where the async '{1}' is stored and where that is computed, so it runs "
                     "on the thread of '{1}'; Halide refuses this",
                     cx_.func_at(along).name, func.name)
            .note({}, "compute '{0}' inside '{1}', or store it outside '{1}' and make it async too",
                  cx_.func_at(along).name, func.name);
    }

    Lowering& cx_;
    Ir& ir_;
    /// Those that are yet to be forked.
    std::set<PlaceId> storages_;
    /// The productions that could not be forked where they are stored. Each is forked where it stands instead.
    std::set<PlaceId> late_;
};

/// Gives each thread that reads an async Func its own semaphore of each channel. The producer signals on all of them.
class ChannelWirer {
public:
    ChannelWirer(Lowering& cx, StmtId program) : ir_(cx.ir) {
        for_each_stmt(ir_, program, [&](StmtId stmt) {
            if (is_consumer_signal(cx, stmt)) {
                const VarId channel = ir_[stmt].as<Signal>()->semaphore->var();
                std::vector<VarId>& semaphores = semaphores_[channel];
                semaphores.push_back(semaphores.empty() ? channel : ir_.add(ir_[channel]));
                own_[stmt] = {semaphores.back()};
            }
        });
    }

    StmtId wire(StmtId id) {
        const Stmt& stmt = ir_[id];
        std::vector<StmtId> copies;
        if (const auto* semaphore = stmt.as<Semaphore>()) {
            for (const VarId var : semaphores_[semaphore->var]) {
                copies.push_back(ir_.add(stmt.site, Semaphore{var, semaphore->count}));
            }
        } else if (const auto* signal = stmt.as<Signal>()) {
            for (const VarId var : own_.contains(id) ? own_[id] : semaphores_[signal->semaphore->var()]) {
                copies.push_back(ir_.add(stmt.site, Signal{signal->kind, ir_.var(var), signal->count}));
            }
        } else {
            return map_children(ir_, id, stmt.node, [this](StmtId child) { return wire(child); });
        }
        return ir_.block(stmt.site, copies);
    }

private:
    Ir& ir_;
    std::unordered_map<VarId, std::vector<VarId>> semaphores_;
    /// Of each consumer's Signal.
    std::unordered_map<StmtId, std::vector<VarId>> own_;
};

} // namespace

StmtId fork_async_producers(Lowering& cx, StmtId program) {
    Forker forker(cx);
    if (!forker.has_work()) {
        return program;
    }
    const StmtId forked = forker.fork_in(program);
    return ChannelWirer(cx, forked).wire(forked);
}

} // namespace lw
