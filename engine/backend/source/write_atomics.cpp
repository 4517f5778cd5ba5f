#include "engine/backend/source/kernel_writer.h"

#include <fmt/core.h>

namespace lw::source {
namespace {

std::string_view atomic_word(Op op) {
    switch (op) {
    case Op::Min:
        return "atomic_min";
    case Op::Max:
        return "atomic_max";
    case Op::BitAnd:
        return "atomic_and";
    case Op::BitOr:
        return "atomic_or";
    case Op::BitXor:
        return "atomic_xor";
    default:
        return "atomic_add";
    }
}

} // namespace

void KernelWriter::write_atomic(StmtId id) {
    const auto plan = plans_.find(id);
    if (plan != plans_.end() && plan->second.needs_lock) {
        write_locked(id);
        return;
    }
    atomic_ = plan != plans_.end() ? id : StmtId{};
    write(ir_[id].as<Atomic>()->body);
    atomic_ = {};
    waiting_.clear();
}

void KernelWriter::write_step(StmtId id, const AtomicPlan::Step& step) {
    const Store& store = *ir_[step.store].as<Store>();
    Storage& storage = memory_[store.buffer];
    const auto at = memory_.address(store.buffer, expressions_.point(store.coordinates));
    if (!at) {
        return;
    }
    const bool is_shared = storage.space == Storage::Space::Shared;
    if (storage.stored.bits == 64) {
        code_.needs.push_back({is_shared ? DeviceFeature::SharedInt64Atomics : DeviceFeature::Int64Atomics, id});
    } else if (storage.stored.is_float()) {
        code_.needs.push_back({is_shared ? DeviceFeature::SharedFloatAtomicAdd : DeviceFeature::FloatAtomicAdd, id});
    }
    // Another update may have made words of the array, and then this one cannot be an instruction either.
    if (step.operand && storage.stored == storage.type) {
        write_instruction(step, storage, *at);
    } else {
        write_retries(id, store, *at);
    }
    storage.is_read = true;
    ++storage.version;
}

void KernelWriter::write_instruction(const AtomicPlan::Step& step, const Storage& storage, const Memory::Address& at) {
    draft_.line(fmt::format("{}($0[$1], {});", dialect_.function(atomic_word(step.op), storage.type),
                            step.op == Op::Sub ? "-@2" : "$2"),
                {storage.symbol, at.index, expressions_.value(step.operand)});
}

void KernelWriter::write_retries(StmtId id, const Store& store, const Memory::Address& at) {
    const Storage& storage = memory_[store.buffer];
    const std::string type = dialect_.type(storage.stored);
    const Value seen = draft_.symbol("seen", storage.stored);
    const Value wanted = draft_.symbol("wanted");
    const Value found = draft_.symbol("found");
    const Value done = draft_.symbol("done");
    draft_.line(type + " $0 = $1[$2];", {seen, storage.symbol, at.index});
    draft_.line("bool $0 = false;", {done});
    draft_.open("while (!$0) {", {done}, Draft::Nesting::NonEmptyLoop, seen);
    draft_.line(type + " $0 = $1;", {wanted, seen});

    attempt_ = {at, seen, wanted};
    expressions_.held = {store.buffer, store.coordinates, memory_.decode(storage, at, seen)};
    for (const StmtId let : waiting_) {
        write(let);
    }
    write(id);
    expressions_.held.reset();
    attempt_.reset();

    draft_.stmt = atomic_;
    draft_.line(fmt::format("{} $0 = {}($1[$2], $3, $4);", type, dialect_.function("compare_and_swap", storage.stored)),
                {found, storage.symbol, at.index, seen, wanted});
    draft_.line("$0 = $1 == $2;", {done, found, seen});
    draft_.line("$0 = $1;", {seen, found});
    draft_.close();
    draft_.stmt = atomic_;
    reports_.check_loop("!$0", {done});
}

/// Threads that run in step cannot wait for each other, so the one that gets the lock does its work inside the loop.
void KernelWriter::write_locked(StmtId id) {
    const Type word = Type::unsigned_int(32);
    const std::string swap = dialect_.function("compare_and_swap", word);
    const std::string fence = dialect_.function("fence_device", {}) + "();";
    const Value done = draft_.symbol("done");
    needs_coherence_ = true;
    draft_.line("bool $0 = false;", {done});
    draft_.open("while (!$0) {", {done}, Draft::Nesting::NonEmptyLoop);
    draft_.open(fmt::format("if ({}($0[{}], 0u, 1u) == 0u) {{", swap, KernelCode::lock_word), {reports_.status()});
    draft_.line(fence);
    memory_.forget();
    write(ir_[id].as<Atomic>()->body);
    draft_.stmt = id;
    draft_.line(fence);
    draft_.line(fmt::format("{}($0[{}], 1u, 0u);", swap, KernelCode::lock_word), {reports_.status()});
    draft_.line("$0 = true;", {done});
    draft_.close();
    draft_.close();
    reports_.check_loop("!$0", {done});
}

} // namespace lw::source
