// How the Interpreter runs a Kernel.

#include "engine/base/diagnostics.h"
#include "engine/ir/kernel.h"
#include "engine/runtime/interpreter.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <functional>
#include <numeric>

namespace lw {

struct Interpreter::Grid {
    std::vector<VarId> vars;
    std::vector<int64_t> extents;

    int64_t size() const { return std::accumulate(extents.begin(), extents.end(), int64_t{1}, std::multiplies()); }

    void place(Strand& strand, int64_t number) const {
        for (size_t axis = 0; axis < vars.size(); ++axis) {
            strand.variables[vars[axis]] = {Scalar::from_int(Type::index(), number % extents[axis])};
            number /= extents[axis];
        }
    }
};

Interpreter::Grid Interpreter::grid_of(std::span<const StmtId> loops) {
    Grid grid;
    for (const StmtId id : loops) {
        const For& loop = *ir_[id].as<For>();
        grid.vars.push_back(loop.var);
        grid.extents.push_back(std::max<int64_t>(evaluate(loop.extent).payload, 0));
    }
    return grid;
}

void Interpreter::execute(StmtId id, const Kernel& /*kernel*/) {
    const KernelParts parts = parts_of(ir_, id);
    const Grid blocks = grid_of(parts.blocks);
    const Grid threads = grid_of(parts.threads);
    Strand* host = strand_;
    ++launches_;
    for (int64_t turn = 0; turn < blocks.size(); ++turn) {
        Strand block{.parent = host};
        strand_ = &block;
        running_ = {.block = reverses_threads ? blocks.size() - 1 - turn : turn};
        blocks.place(block, running_->block);
        for (const StmtId allocate : parts.shared) {
            begin(allocate);
            storage(ir_[allocate].as<Allocate>()->buffer).scope = Scope::Block;
        }
        run_threads(threads, parts.body);
        for (const StmtId allocate : parts.shared) {
            execute(allocate, Free{ir_[allocate].as<Allocate>()->buffer});
        }
    }
    running_.reset();
    strand_ = host;
}

void Interpreter::run_threads(const Grid& grid, StmtId body) {
    Strand* block = strand_;
    std::vector<Strand> threads(grid.size());
    for (bool is_first = true; !threads.empty(); is_first = false) {
        for (int64_t turn = 0; turn < std::ssize(threads); ++turn) {
            running_->thread = reverses_threads ? std::ssize(threads) - 1 - turn : turn;
            strand_ = &threads[running_->thread];
            if (is_first) {
                strand_->parent = block;
                grid.place(*strand_, running_->thread);
                begin(body);
            }
            resume(*strand_);
        }
        if (!pass_barrier(threads)) {
            break;
        }
    }
    strand_ = block;
}

bool Interpreter::pass_barrier(std::span<Strand> threads) {
    if (!running_->race.empty()) {
        throw InternalError(running_->race);
    }
    const auto waits_at = [](const Strand& thread) {
        return thread.frames.empty() ? StmtId{} : thread.frames.back().stmt;
    };
    const StmtId barrier = waits_at(threads.front());
    for (const Strand& thread : threads) {
        if (waits_at(thread) != barrier) {
            throw InternalError(fmt::format("threads 0 and {} of block {} do not reach the same barrier",
                                            &thread - threads.data(), running_->block));
        }
    }
    if (!barrier) {
        return false;
    }
    if (!ir_[barrier].as<Barrier>()) {
        throw InternalError("a kernel waits for a semaphore");
    }
    ++running_->barriers;
    running_->fences += ir_[barrier].as<Barrier>()->fences_device_memory ? 1 : 0;
    for (Strand& thread : threads) {
        thread.frames.pop_back();
    }
    return true;
}

void Interpreter::execute(StmtId id, const Barrier& /*barrier*/) {
    if (!running_) {
        throw InternalError("a barrier stands outside every kernel");
    }
    strand_->frames.push_back({id});
}

void Interpreter::execute(StmtId /*id*/, const Transfer& transfer) {
    if (running_) {
        throw InternalError("a transfer stands inside a kernel");
    }
    storage(transfer.buffer).copies.transfer(transfer);
}

void Interpreter::watch_thread(BufferId id, const std::byte* element, const Scalar* stored) {
    Storage& touched = storage(id);
    if (touched.scope == Scope::Thread) {
        return;
    }
    if (touched.scope == Scope::Program && stored) {
        touched.copies.write(MemorySide::Device);
    } else if (touched.scope == Scope::Program) {
        touched.copies.read(MemorySide::Device);
    }
    const BufferInfo& info = ir_.buffers[id];
    if (info.kind == BufferKind::Input || info.kind == BufferKind::Constant) {
        return;
    }
    if (touched.launch != launches_) {
        touched.launch = launches_;
        touched.races = {};
    }
    const ThreadAccess access{
        running_->block, running_->thread, touched.scope == Scope::Block ? running_->barriers : running_->fences,
        std::ranges::any_of(strand_->frames, [&](const Frame& frame) { return ir_[frame.stmt].as<Atomic>(); })};
    std::optional<RaceFinder::Rival> rival;
    if (stored) {
        std::array<std::byte, sizeof(int64_t)> bytes{};
        write_element(*stored, bytes.data());
        rival = touched.races.write(element, access, std::memcmp(bytes.data(), element, info.type.bytes()) != 0);
    } else {
        rival = touched.races.read(element, access);
    }
    if (rival && running_->race.empty()) {
        running_->race = fmt::format("a race on '{}': thread {} of block {} {} element {}, which thread {} of block "
                                     "{} {} with no barrier between",
                                     info.name, access.thread, access.block, stored ? "changes" : "reads",
                                     (element - touched.buffer.data()) / info.type.bytes(), rival->access.thread,
                                     rival->access.block, rival->wrote ? "wrote" : "read");
    }
}

} // namespace lw
