#include "engine/front/library/algorithm/rows.h"

#include "engine/front/library/interface/interface.h"

namespace lw::front {

std::optional<std::string> given_name(const Call& c) {
    constexpr size_t longest_name = 500;
    if (c.args.empty() || !c.args.back()->type->is_textual()) {
        return std::nullopt;
    }
    if (c.args.back()->text.size() > longest_name) {
        throw Rejection(c.args.back().span, "this name is longer than {} characters", longest_name);
    }
    return c.args.back()->text;
}

Value new_handle(const Call& c, Kind kind, int32_t index, bool is_named) {
    Value handle = c.give_handle(plain_type(kind), index);
    if (!is_named) {
        c.builder.await_name(*handle.object);
    }
    if (!is_named && kind == Kind::Func) {
        c.builder.interface().halide_names[{index}] = c.builder.pipeline.funcs[FuncId{index}].name;
    }
    return handle;
}

std::vector<Expr> exprs_given(const Call& c, size_t first) {
    if (c.has(first) && c.args[first].kind() == Kind::Vector) {
        return defined_exprs(c.args[first]);
    }
    std::vector<Expr> exprs;
    exprs.reserve(c.args.size());
    for (size_t i = first; c.has(i); i++) {
        exprs.push_back(c.expr(i));
    }
    return exprs;
}

Value refuse_half_float(Call& c) {
    throw unsupported(c.span, fmt::format("'{}', a 16-bit float,", c.entry.name));
}

DomainId defined_domain(const Value& domain) {
    if (domain->index < 0) {
        throw Rejection(domain.span, "this RDom is undefined: it was never given a range");
    }
    return {domain->index};
}

std::vector<Range> whole_region(const Call& c, const Value& buffer) {
    std::vector<Range> ranges;
    for (const BufferInfo::Dimension& dimension : c.builder.ir().buffers[c.builder.buffer_of(buffer)].dimensions) {
        ranges.push_back({dimension.min, dimension.extent});
    }
    return ranges;
}

} // namespace lw::front
