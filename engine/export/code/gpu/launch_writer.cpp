#include "engine/export/code/gpu/launch_writer.h"

#include "engine/backend/source/c/names.h"
#include "engine/export/code/gpu/kernel_tables.h"

#include <fmt/format.h>

#include <algorithm>

namespace lw {
namespace {

using source::KernelFunction;

/// Spells the parts of one call, as patterns over one list of operands.
class CallSpeller {
public:
    /// `exprs` are what the call's values stand for.
    CallSpeller(const Ir& ir, const source::DeviceWriter::Call& call, std::vector<Expr> exprs)
        : ir_(ir), call_(call), exprs_(std::move(exprs)), operands_(call.values) {}

    const std::vector<source::Value>& operands() const { return operands_; }

    std::string operand(source::Value value) {
        operands_.push_back(value);
        return fmt::format("${}", operands_.size() - 1);
    }

    std::string array(BufferId id) {
        const auto& buffer = *std::ranges::find(call_.buffers, id, &source::DeviceWriter::Buffer::id);
        const BufferKind kind = ir_.buffers[id].kind;
        const std::string name = source::c_string(ir_.buffers[id].name);
        if (kind == BufferKind::Input || kind == BufferKind::Output) {
            return fmt::format("lw_{}({}, {})", kind == BufferKind::Input ? "input" : "output", name,
                               operand(buffer.descriptor));
        }
        return fmt::format("lw_{}({}, {}, {})", kind == BufferKind::Constant ? "constant" : "storage", name,
                           operand(buffer.host), operand(buffer.bytes));
    }

    std::string extents(const std::vector<StmtId>& loops) const {
        std::vector<std::string> along(3, "1");
        std::ranges::transform(loops, along.begin(), [&](StmtId loop) { return of(ir_[loop].as<For>()->extent); });
        return fmt::to_string(fmt::join(along, ", "));
    }

    std::string argument(const KernelFunction::Parameter& parameter) {
        switch (parameter.kind) {
        case KernelFunction::Parameter::Kind::Buffer:
            return array(parameter.buffer);
        case KernelFunction::Parameter::Kind::Shared:
            return bytes(*ir_[parameter.allocate].as<Allocate>());
        default:
            return scalar(parameter.value);
        }
    }

private:
    std::string of(Expr e, char mark = '$') const {
        return fmt::format("{}{}", mark, std::ranges::find(exprs_, e) - exprs_.begin());
    }

    std::string bytes(const Allocate& allocate) const {
        std::string product = std::to_string(ir_.buffers[allocate.buffer].type.bytes());
        for (const Range& range : allocate.shape) {
            if (as_int(range.extent) != 1) {
                product = fmt::format("lw_size_times({}, {})", product, of(range.extent));
            }
        }
        return product;
    }

    /// Its first factor is unsigned, and so are all the products after it.
    std::string product(const HostValue::Product& product) const {
        std::vector<std::string> factors;
        if (std::abs(product.coefficient) != 1 || product.factors.empty()) {
            factors.push_back(fmt::format("{}u", std::abs(product.coefficient)));
        }
        for (const Expr factor : product.factors) {
            factors.push_back((factors.empty() ? "(uint32_t)" : "") + of(factor, '@'));
        }
        return fmt::to_string(fmt::join(factors, " * "));
    }

    /// The terms of a sum may overflow where the sum does not.
    std::string scalar(const HostValue& value) const {
        const std::vector<HostValue::Product>& products = value.products;
        if (value.reversals.empty() && products.size() == 1 && products[0].coefficient == 1 &&
            products[0].factors.size() == 1) {
            return of(products[0].factors[0]);
        }
        std::string sum;
        for (const auto& [extent, stride] : value.reversals) {
            sum += fmt::format("{}lw_reversal({}, {})", sum.empty() ? "" : " + ", of(extent), of(stride));
        }
        for (const HostValue::Product& term : products) {
            sum += term.coefficient < 0 ? (sum.empty() ? "0u - " : " - ") : (sum.empty() ? "" : " + ");
            sum += product(term);
        }
        return sum.empty() ? "0" : fmt::format("(int32_t)({})", sum);
    }

    const Ir& ir_;
    const source::DeviceWriter::Call& call_;
    std::vector<Expr> exprs_;
    std::vector<source::Value> operands_;
};

std::string launch_of(const KernelFunction& function, source::Draft& draft, CallSpeller& speller,
                      const std::string& run) {
    std::string arguments = "NULL";
    if (has_arguments(function)) {
        const std::string variable = speller.operand(draft.local(function.stage + ".launch"));
        draft.line(fmt::format("{} {};", type_of_arguments(function), variable), speller.operands());
        for (const KernelFunction::Parameter& parameter : function.parameters) {
            if (parameter.kind != KernelFunction::Parameter::Kind::Status) {
                std::string line = fmt::format("{}.{} = {};", variable, parameter.name, speller.argument(parameter));
                draft.line(std::move(line), speller.operands());
            }
        }
        arguments = "&" + variable;
    }
    return fmt::format("lw_launch({}, &{}, lw_blocks({}), lw_block_of({}), {})", run, table_of(function),
                       speller.extents(function.parts.blocks), speller.extents(function.parts.threads), arguments);
}

} // namespace

LaunchWriter::LaunchWriter(const Ir& ir, StmtId program, std::span<const KernelFunction> functions)
    : ir_(ir), functions_(functions), plan_(ir, program) {}

const KernelFunction& LaunchWriter::function_of(StmtId kernel) const {
    return *std::ranges::find(functions_, kernel, [](const KernelFunction& function) { return function.code.kernel; });
}

std::vector<Expr> LaunchWriter::values_for(StmtId kernel) {
    const KernelFunction& function = function_of(kernel);
    std::vector<Expr> values;
    const auto add = [&](Expr e) {
        if (std::ranges::count(values, e) == 0) {
            values.push_back(e);
        }
    };
    for (const std::vector<StmtId>* loops : {&function.parts.blocks, &function.parts.threads}) {
        std::ranges::for_each(*loops, [&](StmtId loop) { add(ir_[loop].as<For>()->extent); });
    }
    for (const KernelFunction::Parameter& parameter : function.parameters) {
        for (const HostValue::Product& product : parameter.value.products) {
            std::ranges::for_each(product.factors, add);
        }
        for (const auto& [extent, stride] : parameter.value.reversals) {
            add(extent);
            add(stride);
        }
        if (parameter.allocate) {
            std::ranges::for_each(ir_[parameter.allocate].as<Allocate>()->shape, add, &Range::extent);
        }
    }
    return values;
}

std::string_view LaunchWriter::use_of(StmtId id, const Transfer& transfer) const {
    const auto own = plan_.fork_sides.find(id);
    if (transfer.will_write || transfer.to == MemorySide::Host || own == plan_.fork_sides.end()) {
        return transfer.will_write ? "LW_WRITES" : "LW_READS";
    }
    const bool is_being_written = std::ranges::any_of(plan_.fork_sides, [&](const auto& entry) {
        const Transfer& other = *ir_[entry.first].template as<Transfer>();
        return other.buffer == transfer.buffer && other.to == MemorySide::Host && other.will_write &&
               entry.second != own->second;
    });
    return is_being_written ? "LW_READS_SO_FAR" : "LW_READS";
}

std::optional<source::DeviceWriter::Failing> LaunchWriter::write(source::Draft& draft, const Call& call) {
    const Stmt& stmt = ir_[call.stmt];
    CallSpeller speller(ir_, call, stmt.as<Kernel>() ? values_for(call.stmt) : std::vector<Expr>());
    const std::string run = speller.operand(call.run);
    std::string pattern;
    if (const auto* free = stmt.as<Free>()) {
        pattern = fmt::format("lw_forget_twin({}, {});", run, speller.array(free->buffer));
        draft.line(pattern, speller.operands());
        return std::nullopt;
    }
    if (const auto* transfer = stmt.as<Transfer>()) {
        pattern = fmt::format("lw_to_{}({}, {}, {})", transfer->to == MemorySide::Host ? "host" : "device", run,
                              speller.array(transfer->buffer), use_of(call.stmt, *transfer));
    } else {
        pattern = launch_of(function_of(call.stmt), draft, speller, run);
    }
    return Failing{pattern, speller.operands()};
}

} // namespace lw
