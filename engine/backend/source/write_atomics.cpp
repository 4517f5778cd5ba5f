#include "engine/backend/source/kernel_writer.h"

#include "engine/ir/rewrite.h"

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

void KernelWriter::write_step(const AtomicPlan& plan) {
    const StmtId id = plan.step;
    const Store& store = *ir_[plan.store].as<Store>();
    // The element's coordinates may be named inside the step.
    for_each_stmt(ir_, id, [&](StmtId inner) {
        if (const auto* let = ir_[inner].as<Let>()) {
            expressions_.bind(*let);
        }
    });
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
    if (plan.operand && storage.stored == storage.type) {
        write_instruction(plan, storage, *at);
    } else {
        write_retries(plan, *at);
    }
    storage.is_read = true;
    ++storage.version;
}

void KernelWriter::write_instruction(const AtomicPlan& plan, const Storage& storage, const Memory::Address& at) {
    draft_.line(fmt::format("{}$0[$1], {});", dialect_.atomic(atomic_word(plan.op), storage.type),
                            plan.op == Op::Sub ? "-@2" : "$2"),
                {storage.symbol, at.index, expressions_.value(plan.operand)});
}

void KernelWriter::write_retries(const AtomicPlan& plan, const Memory::Address& at) {
    const Store& store = *ir_[plan.store].as<Store>();
    const Storage& storage = memory_[store.buffer];
    const std::string type = dialect_.type(storage.stored);
    const Value seen = draft_.symbol("seen", storage.stored);
    const Value wanted = draft_.symbol("wanted");
    const Value found = draft_.symbol("found");
    const Value pending = draft_.symbol("pending");
    draft_.stmt = atomic_;
    draft_.line(type + " $0 = $1[$2];", {seen, storage.symbol, at.index});
    // A driver would know that a flag is set after the loop, and drop the test for a loop that was cut short.
    draft_.line(dialect_.type(Type::index()) + " $0 = 1;", {pending});
    draft_.open("while ($0 > 0) {", {pending}, Draft::Nesting::NonEmptyLoop, seen);
    draft_.line(type + " $0 = $1;", {wanted, seen});

    memory_.forget();
    attempt_ = {at, seen, wanted};
    expressions_.held = {store.buffer, store.coordinates, memory_.decode(storage, at, seen)};
    for (const StmtId let : plan.lets) {
        write(let);
    }
    write(plan.step);
    expressions_.held.reset();
    attempt_.reset();

    draft_.stmt = atomic_;
    draft_.line(fmt::format("{} $0 = {}$1[$2], $3, $4);", type, dialect_.atomic("compare_and_swap", storage.stored)),
                {found, storage.symbol, at.index, seen, wanted});
    draft_.line("$0 -= $1 == $2 ? 1 : 0;", {pending, found, seen});
    draft_.line("$0 = $1;", {seen, found});
    draft_.close();
    if (loops_may_be_cut_) {
        reports_.check_loop("$0 != 0", {pending});
    }
}

} // namespace lw::source
