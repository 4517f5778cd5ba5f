#include "engine/ir/print/expr_printer.h"

#include "engine/ir/kernel.h"
#include "engine/ir/linear.h"
#include "engine/ir/rewrite.h"

#include <fmt/format.h>

#include <algorithm>

namespace lw {

namespace {

/// Fewer checks and bounds than this take no more room than the line that would stand for them.
constexpr std::ptrdiff_t shortest_group = 2;

std::string_view part_label(LoopPart part) {
    constexpr std::string_view labels[] = {"", "leading edge", "steady state", "tail",
                                           "starts early once, to fill the windows"};
    return labels[static_cast<int>(part)];
}

std::string_view memory_words(MemoryType memory) {
    constexpr std::string_view words[] = {"", "on heap", "on stack", "in registers", "in shared memory"};
    return words[static_cast<int>(memory)];
}

/// `x axis` for the innermost of the loops of its kind, then `y axis` and `z axis`.
std::string axis_label(const Ir& ir, const For& loop) {
    const auto is_alike = [&](LoopKind kind) {
        return is_gpu(kind) && (kind == LoopKind::GpuBlock) == (loop.kind == LoopKind::GpuBlock);
    };
    return fmt::format("{} axis", "xyz"[std::min(loop_depth(ir, loop.body, is_alike), 2)]);
}

std::string_view transfer_label(const Transfer& transfer) {
    return transfer.will_write ? "to be written there" : "if stale";
}

std::string group_label(std::ptrdiff_t checks, std::ptrdiff_t bounds) {
    const auto counted = [](std::ptrdiff_t count, std::string_view noun) {
        return count == 0 ? std::string() : fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
    };
    return counted(checks, "check") + (checks > 0 && bounds > 0 ? " and " : "") + counted(bounds, "bound");
}

Phrase let_phrase(Phrase::Styled name, const Phrase& value) {
    return Phrase() << Phrase::keyword("let") << " " << name << " = " << value;
}

/// A parallel loop that is partitioned stays one loop, and each turn branches to the steady state or the edges.
bool chooses_a_copy(const Ir& ir, StmtId branch) {
    const bool has_both = static_cast<bool>(ir[branch].as<If>()->otherwise);
    while (branch && ir[branch].as<If>()) {
        branch = ir[branch].site.replaces;
    }
    const For* loop = branch ? ir[branch].as<For>() : nullptr;
    return has_both && loop != nullptr && loop->kind == LoopKind::Parallel;
}

/// What a Store adds to the value that is there, if that is all it does.
Expr increment_of(const Store& store) {
    for (size_t side = 0; store.value->op == Op::Add && side < 2; side++) {
        const Expr old = store.value->args[side];
        if (old->op == Op::Load && old->buffer() == store.buffer && std::ranges::equal(old->args, store.coordinates)) {
            return store.value->args[1 - side];
        }
    }
    return {};
}

/// A loop whose variable serves only to make another, `var = base + step * variable`, for the rest of its body.
struct Stepping {
    VarId var;
    Linear base;
    int64_t step = 0;
    std::span<const StmtId> rest;
};

std::optional<Stepping> stepping_of(const Ir& ir, const For& loop) {
    const Block* body = ir[loop.body].as<Block>();
    const Let* let = body != nullptr && !body->body.empty() ? ir[body->body[0]].as<Let>() : nullptr;
    if (let == nullptr || !is_index(let->value)) {
        return std::nullopt;
    }
    const auto is_turn = [&](Expr e) { return e->op == Op::Var && e->var() == loop.var; };
    Stepping stepping{let->var, Linear(let->value), 0, std::span(body->body).subspan(1)};
    std::vector<Expr> others;
    for (const auto& [atom, coefficient] : stepping.base.terms) {
        if (is_turn(atom)) {
            stepping.step = coefficient;
        } else {
            others.push_back(atom);
        }
    }
    const auto turns = std::ranges::remove_if(stepping.base.terms, is_turn, &Linear::Term::atom);
    stepping.base.terms.erase(turns.begin(), turns.end());
    for (const StmtId next : stepping.rest) {
        for_each_stmt(ir, next, [&](StmtId s) { std::ranges::copy(operands(ir[s]), std::back_inserter(others)); });
    }
    bool used_elsewhere = false;
    for_each_node(others, [&](Expr e) { used_elsewhere |= is_turn(e); });
    return stepping.step > 1 && !used_elsewhere ? std::optional(stepping) : std::nullopt;
}

class StmtPrinter {
public:
    StmtPrinter(const Ir& ir, const PrintOptions& options)
        : ir_(ir), options_(options), names_(ir, options), shorthand_(ir, names_, options.shorthand) {}

    Listing run(StmtId root) {
        statement(root);
        return std::move(listing_);
    }

private:
    void statement(StmtId id) {
        if (id) {
            ExprPrinter exprs(names_, shorthand_, operands(ir_[id]));
            std::visit([&](const auto& node) { write(id, node, exprs); }, ir_[id].node);
        }
    }

    struct Scope {
        size_t names = 0;
        size_t shorthand = 0;
    };

    Scope enter() const { return {names_.scope(), shorthand_.scope()}; }

    void leave(Scope scope) {
        names_.leave(scope.names);
        shorthand_.leave(scope.shorthand);
    }

    Phrase::Styled bind(VarId var, std::string_view wanted = {}) {
        return Phrase::variable(names_.bind(var, wanted), var);
    }

    void nested(StmtId id) {
        const Scope scope = enter();
        depth_++;
        statement(id);
        depth_--;
        leave(scope);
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
        for (const auto& [name, value, part] : exprs.definitions()) {
            Listing::Line& line = add_line(site, let_phrase(Phrase::variable(name), value));
            line.span = ir_.span(part->origin) ? ir_.span(part->origin) : line.span;
            line.anchor = {id, part->id};
        }
        Listing::Line& line = add_line(site, std::move(phrase));
        line.stmt = id;
        line.anchor = {id};
        return line;
    }

    bool is_bookkeeping(StmtId id) const {
        const Let* let = ir_[id].as<Let>();
        return ir_[id].as<Check>() != nullptr || (let != nullptr && ir_[let->var].role == VarRole::Bound);
    }

    void write(StmtId id, const Block& block, ExprPrinter&) { write_all(ir_[id].site, block.body); }

    void write_all(const Site& site, std::span<const StmtId> body) {
        for (auto next = body.begin(); next != body.end();) {
            const auto end = std::find_if_not(next, body.end(), [&](StmtId s) { return is_bookkeeping(s); });
            if (end - next >= shortest_group) {
                write_group(site, {next, end});
                next = end;
            } else {
                statement(*next++);
            }
        }
    }

    void write_group(const Site& site, std::span<const StmtId> group) {
        const auto checks = std::ranges::count_if(group, [&](StmtId s) { return ir_[s].as<Check>() != nullptr; });
        Listing::Line& line = add_line({.place = site.place, .stage = site.stage}, {});
        line.label = group_label(checks, std::ssize(group) - checks);
        line.starts_folded = true;
        line.kind = checks == std::ssize(group) ? Listing::Kind::Checks : Listing::Kind::Bounds;
        depth_++;
        for (const StmtId id : group) {
            statement(id);
        }
        depth_--;
    }

    void write(StmtId id, const Let& let, ExprPrinter& exprs) {
        // Bounds are listed in any case: they say which part of a Func is needed.
        if (shorthand_.opens(let) && ir_[let.var].role != VarRole::Bound) {
            return;
        }
        const Phrase& value = exprs(let.value);
        add_statement(id, let_phrase(bind(let.var), value), exprs);
        shorthand_.learn(let);
    }

    void write(StmtId id, const For& loop, ExprPrinter&) {
        PrintedSum first = shorthand_.of(loop.min);
        PrintedSum end = first;
        end.add(shorthand_.of(loop.extent), 1);
        const auto name = options_.stepped_loops.find(ir_[id].site.place);
        const std::optional<Stepping> stepping =
            name != options_.stepped_loops.end() ? stepping_of(ir_, loop) : std::nullopt;
        if (stepping) {
            for (PrintedSum* sum : {&first, &end}) {
                PrintedSum point = shorthand_.of(stepping->base);
                point.add(*sum, stepping->step);
                *sum = std::move(point);
            }
        }
        // `[a, b]` reads better than `[a, b + 1)`.
        const bool inclusive = end.constant == 1 && !end.terms.empty() && !stepping;
        end.constant -= inclusive ? 1 : 0;

        std::vector<Expr> shown = first.atoms();
        std::ranges::copy(end.atoms(), std::back_inserter(shown));
        ExprPrinter exprs(names_, shorthand_, shown);
        Phrase range;
        range << " " << Phrase::keyword("in") << " [" << exprs(first) << ", " << exprs(end) << (inclusive ? "]" : ")");
        if (stepping) {
            range << " " << Phrase::keyword("step") << " " << Phrase::number(std::to_string(stepping->step));
        }

        const Scope scope = enter();
        Phrase header;
        header << Phrase::keyword(loop_keyword(loop.kind)) << " ";
        header << (stepping ? bind(stepping->var, name->second) : bind(loop.var));
        Listing::Line& line = add_statement(id, header << range, exprs);
        line.label = is_gpu(loop.kind) ? axis_label(ir_, loop) : part_label(loop.part);
        line.kind = Listing::Kind::Loop;
        line.starts_folded = loop.part == LoopPart::LeadingEdge || loop.part == LoopPart::Tail;
        depth_++;
        if (stepping) {
            write_all(ir_[loop.body].site, stepping->rest);
        } else {
            statement(loop.body);
        }
        depth_--;
        leave(scope);
    }

    void write(StmtId id, const If& branch, ExprPrinter& exprs) {
        const bool chooses_copy = chooses_a_copy(ir_, id);
        add_statement(id, Phrase() << Phrase::keyword("if") << " " << exprs(branch.condition), exprs).label =
            chooses_copy ? part_label(LoopPart::Steady) : "";
        nested(branch.then);
        if (branch.otherwise) {
            Listing::Line& line = add_line(ir_[id].site, Phrase() << Phrase::keyword("else"));
            line.label = chooses_copy ? "edges and tail" : "";
            line.starts_folded = chooses_copy;
            nested(branch.otherwise);
        }
    }

    void write(StmtId id, const Store& store, ExprPrinter&) {
        const Expr increment = increment_of(store);
        std::vector<Expr> shown = operands(ir_[id]);
        std::ranges::replace(shown, store.value, increment ? increment : store.value);
        ExprPrinter exprs(names_, shorthand_, shown);
        Phrase out = exprs.access(ir_.buffers[store.buffer].name, store.coordinates);
        out << (increment ? " += " : " = ") << exprs(increment ? increment : store.value);
        if (store.mask) {
            out << " " << Phrase::keyword("if") << " " << exprs(store.mask);
        }
        add_statement(id, std::move(out), exprs);
    }

    void write(StmtId id, const Allocate& allocate, ExprPrinter&) {
        std::vector<Expr> extents(allocate.shape.size());
        std::ranges::transform(allocate.shape, extents.begin(), &Range::extent);
        ExprPrinter exprs(names_, shorthand_, extents);
        const BufferInfo& buffer = ir_.buffers[allocate.buffer];
        Phrase out;
        out << Phrase::keyword("allocate") << " " << Phrase::stage(buffer.name) << ": ";
        out << Phrase::type(short_name(buffer.type)) << "[";
        out << (is_sized(allocate) ? exprs.list(extents) : Phrase{"…"}) << "]";
        if (allocate.memory != MemoryType::Auto) {
            out << " " << Phrase::keyword(memory_words(allocate.memory));
        }
        Listing::Line& line = add_statement(id, std::move(out), exprs);
        if (!std::ranges::is_sorted(allocate.order)) {
            line.label = fmt::format("dimension {} innermost, then {}", allocate.order[0],
                                     fmt::join(std::span(allocate.order).subspan(1), ", "));
        }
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
        ExprPrinter exprs(names_, shorthand_, {&check.condition, 1});
        add_statement(id, Phrase() << Phrase::keyword("check") << " " << exprs(check.condition), exprs);
        shorthand_.learn(check);
    }

    void write(StmtId id, const Print& print, ExprPrinter& exprs) {
        const Phrase message = exprs.message(print.message, print.values);
        add_statement(id, Phrase() << Phrase::keyword("print") << " " << message, exprs);
    }

    void write(StmtId id, const Atomic& atomic, ExprPrinter& exprs) {
        add_statement(id, Phrase() << Phrase::keyword("atomic"), exprs);
        nested(atomic.body);
    }

    void write(StmtId id, const Prefetch& prefetch, ExprPrinter& exprs) {
        const Phrase element = exprs.access(ir_.buffers[prefetch.buffer].name, prefetch.coordinates);
        add_statement(id, Phrase() << Phrase::keyword("prefetch") << " " << element, exprs);
    }

    void write(StmtId id, const Kernel& kernel, ExprPrinter& exprs) {
        add_statement(id, Phrase() << Phrase::keyword("kernel"), exprs).kind = Listing::Kind::Loop;
        nested(kernel.body);
    }

    void write(StmtId id, const Barrier& barrier, ExprPrinter& exprs) {
        add_statement(id, Phrase() << Phrase::keyword("barrier"), exprs).label =
            barrier.fences_device_memory ? "for device memory too" : "";
    }

    void write(StmtId id, const Transfer& transfer, ExprPrinter& exprs) {
        Phrase out;
        out << Phrase::keyword(transfer.will_write ? "move" : "copy") << " "
            << Phrase::stage(ir_.buffers[transfer.buffer].name) << " ";
        out << Phrase::keyword(transfer.to == MemorySide::Device ? "to device" : "to host");
        add_statement(id, std::move(out), exprs).label = transfer_label(transfer);
    }

    void write(StmtId id, const Fork& fork, ExprPrinter& exprs) {
        add_statement(id, Phrase() << Phrase::keyword("fork"), exprs).label = "on a thread of its own";
        nested(fork.producer);
        add_line(ir_[id].site, Phrase() << Phrase::keyword("meanwhile"));
        nested(fork.consumer);
    }

    void write(StmtId id, const Semaphore& semaphore, ExprPrinter& exprs) {
        const Phrase& count = exprs(semaphore.count);
        Phrase out;
        out << Phrase::keyword("semaphore") << " " << bind(semaphore.var) << " = " << count;
        add_statement(id, std::move(out), exprs);
    }

    void write(StmtId id, const Signal& signal, ExprPrinter& exprs) {
        const bool waits = signal.kind == Signal::Kind::Acquire;
        Phrase out;
        out << Phrase::keyword(waits ? "acquire" : "release") << " ";
        if (as_int(signal.count) != 1) {
            out << exprs(signal.count) << " " << Phrase::keyword(waits ? "from" : "to") << " ";
        }
        add_statement(id, out << names_.of(signal.semaphore->var()), exprs);
    }

    void write(StmtId id, const Cached& cached, ExprPrinter& exprs) {
        Phrase out;
        out << Phrase::keyword("cached");
        for (size_t i = 0; i < cached.buffers.size(); i++) {
            out << (i == 0 ? " " : ", ") << Phrase::stage(ir_.buffers[cached.buffers[i]].name);
        }
        if (!cached.key.empty()) {
            out << " " << Phrase::keyword("by") << " (" << exprs.list(cached.key) << ")";
        }
        add_statement(id, std::move(out), exprs).label = "runs only on a miss";
        nested(cached.body);
    }

    const Ir& ir_;
    const PrintOptions& options_;
    PrintedNames names_;
    Shorthand shorthand_;
    Listing listing_;
    int depth_ = 0;
};

} // namespace

Listing print(const Ir& ir, StmtId root, const PrintOptions& options) {
    return StmtPrinter(ir, options).run(root);
}

std::string_view loop_keyword(LoopKind kind) {
    constexpr std::string_view words[] = {"for",       "parallel",   "vector",  "unrolled",
                                          "gpu_block", "gpu_thread", "gpu_lane"};
    return words[static_cast<int>(kind)];
}

bool is_sized(const Allocate& allocate) {
    return allocate.shape.empty() ||
           std::ranges::any_of(allocate.shape, [](const Range& range) { return as_int(range.extent) != 0; });
}

std::string to_string(const Ir& ir, StmtId root) {
    return to_text(print(ir, root));
}

} // namespace lw
