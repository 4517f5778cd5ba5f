#include "engine/ir/print/expr_printer.h"

#include <fmt/core.h>

#include <algorithm>

namespace lw {

namespace {

/// Fewer checks and bounds than this take no more room than the line that would stand for them.
constexpr std::ptrdiff_t shortest_group = 2;

std::string_view loop_keyword(LoopKind kind) {
    constexpr std::string_view words[] = {"for", "parallel", "vector", "unrolled"};
    return words[static_cast<int>(kind)];
}

std::string_view part_label(LoopPart part) {
    constexpr std::string_view labels[] = {"", "leading edge", "steady state", "tail",
                                           "starts early once, to fill the windows"};
    return labels[static_cast<int>(part)];
}

std::string group_label(std::ptrdiff_t checks, std::ptrdiff_t bounds) {
    const auto counted = [](std::ptrdiff_t count, std::string_view noun) {
        return count == 0 ? std::string() : fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
    };
    return counted(checks, "check") + (checks > 0 && bounds > 0 ? " and " : "") + counted(bounds, "bound");
}

class StmtPrinter {
public:
    StmtPrinter(const Ir& ir, const PrintOptions& options) : ir_(ir), names_(ir, options) {}

    Listing run(StmtId root) {
        statement(root);
        return std::move(listing_);
    }

private:
    void statement(StmtId id) {
        if (id) {
            ExprPrinter exprs(names_, operands(ir_[id]));
            std::visit([&](const auto& node) { write(id, node, exprs); }, ir_[id].node);
        }
    }

    void nested(StmtId id) {
        const size_t scope = names_.scope();
        depth_++;
        statement(id);
        depth_--;
        names_.leave(scope);
    }

    Listing::Line& add_line(const Site& site, Phrase phrase) {
        return listing_.lines.emplace_back(Listing::Line{.depth = depth_,
                                                         .text = std::move(phrase.text),
                                                         .tokens = std::move(phrase.tokens),
                                                         .place = site.place,
                                                         .stage = site.stage,
                                                         .span = ir_.span(site.origin)});
    }

    /// A statement's own line, after those that name the parts of its expressions.
    Listing::Line& add_statement(StmtId id, Phrase phrase, const ExprPrinter& exprs) {
        const Site& site = ir_[id].site;
        for (const auto& [name, value, origin] : exprs.definitions()) {
            Listing::Line& line = add_line(site, Phrase() << Phrase::keyword("let") << " " << name << " = " << value);
            line.span = ir_.span(origin) ? ir_.span(origin) : line.span;
        }
        Listing::Line& line = add_line(site, std::move(phrase));
        line.stmt = id;
        return line;
    }

    bool is_bookkeeping(StmtId id) const {
        const Let* let = ir_[id].as<Let>();
        return ir_[id].as<Check>() != nullptr || (let != nullptr && ir_[let->var].role == VarRole::Bound);
    }

    void write(StmtId id, const Block& block, ExprPrinter&) {
        for (auto next = block.body.begin(); next != block.body.end();) {
            const auto end = std::find_if_not(next, block.body.end(), [&](StmtId s) { return is_bookkeeping(s); });
            if (end - next >= shortest_group) {
                write_group(ir_[id].site, {next, end});
                next = end;
            } else {
                statement(*next++);
            }
        }
    }

    void write_group(const Site& site, std::span<const StmtId> group) {
        const auto checks = std::ranges::count_if(group, [&](StmtId s) { return ir_[s].as<Check>() != nullptr; });
        Listing::Line& line = add_line({.place = site.place}, {});
        line.label = group_label(checks, std::ssize(group) - checks);
        line.starts_folded = true;
        depth_++;
        for (const StmtId id : group) {
            statement(id);
        }
        depth_--;
    }

    void write(StmtId id, const Let& let, ExprPrinter& exprs) {
        const Phrase& value = exprs(let.value);
        add_statement(id, Phrase() << Phrase::keyword("let") << " " << names_.bind(let.var) << " = " << value, exprs);
    }

    void write(StmtId id, const For& loop, ExprPrinter&) {
        Linear end(loop.min);
        end.add(loop.extent, 1);
        // `[a, b]` reads better than `[a, b + 1)`.
        const bool inclusive = end.constant == 1 && !end.terms.empty();
        end.constant -= inclusive ? 1 : 0;

        // The extent mostly repeats the min, which cancels in the end and so is not shared after all.
        std::vector<Expr> shown{loop.min};
        for (const Linear::Term& term : end.terms) {
            shown.push_back(term.atom);
        }
        ExprPrinter exprs(names_, shown);
        Phrase range;
        range << "[" << exprs(loop.min) << ", " << exprs(end) << (inclusive ? "]" : ")");

        const size_t scope = names_.scope();
        Phrase header;
        header << Phrase::keyword(loop_keyword(loop.kind)) << " " << names_.bind(loop.var);
        Listing::Line& line = add_statement(id, header << " " << Phrase::keyword("in") << " " << range, exprs);
        line.label = part_label(loop.part);
        line.starts_folded = loop.part == LoopPart::LeadingEdge || loop.part == LoopPart::Tail;
        nested(loop.body);
        names_.leave(scope);
    }

    void write(StmtId id, const If& branch, ExprPrinter& exprs) {
        add_statement(id, Phrase() << Phrase::keyword("if") << " " << exprs(branch.condition), exprs);
        nested(branch.then);
        if (branch.otherwise) {
            add_line(ir_[id].site, Phrase() << Phrase::keyword("else"));
            nested(branch.otherwise);
        }
    }

    void write(StmtId id, const Store& store, ExprPrinter& exprs) {
        Phrase out = exprs.access(ir_.buffers[store.buffer].name, store.coordinates);
        out << " = " << exprs(store.value);
        if (store.mask) {
            out << " " << Phrase::keyword("if") << " " << exprs(store.mask);
        }
        add_statement(id, std::move(out), exprs);
    }

    void write(StmtId id, const Allocate& allocate, ExprPrinter&) {
        std::vector<Expr> extents(allocate.shape.size());
        std::ranges::transform(allocate.shape, extents.begin(), &Range::extent);
        ExprPrinter exprs(names_, extents);
        const BufferInfo& buffer = ir_.buffers[allocate.buffer];
        Phrase out;
        out << Phrase::keyword("allocate") << " " << Phrase::stage(buffer.name) << ": ";
        out << Phrase::type(short_name(buffer.type)) << "[" << exprs.list(extents) << "]";
        add_statement(id, std::move(out), exprs);
    }

    void write(StmtId id, const Free& free, ExprPrinter& exprs) {
        const std::string& name = ir_.buffers[free.buffer].name;
        add_statement(id, Phrase() << Phrase::keyword("free") << " " << Phrase::stage(name), exprs);
    }

    void write(StmtId id, const Produce& produce, ExprPrinter& exprs) {
        const std::string name = names_.of(produce.func);
        add_statement(id, Phrase() << Phrase::keyword("produce") << " " << Phrase::stage(name), exprs);
        nested(produce.body);
    }

    void write(StmtId id, const Check& check, ExprPrinter&) {
        ExprPrinter exprs(names_, {&check.condition, 1});
        add_statement(id, Phrase() << Phrase::keyword("check") << " " << exprs(check.condition), exprs);
    }

    const Ir& ir_;
    PrintedNames names_;
    Listing listing_;
    int depth_ = 0;
};

} // namespace

Listing print(const Ir& ir, StmtId root, const PrintOptions& options) {
    return StmtPrinter(ir, options).run(root);
}

std::string to_string(const Ir& ir, StmtId root) {
    return to_text(print(ir, root));
}

} // namespace lw
