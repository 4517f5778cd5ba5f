#include "engine/analysis/plain_loops/plain_loops.h"

#include "engine/analysis/coverage.h"
#include "engine/analysis/figures.h"
#include "engine/analysis/marks.h"
#include "engine/analysis/plain_loops/c_frame.h"
#include "engine/ir/linear.h"
#include "engine/ir/operators.h"
#include "engine/ir/rewrite.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <ranges>

namespace lw {
namespace plain {
namespace {

/// In characters. A longer statement has its inlined Funcs taken out.
constexpr size_t longest_statement = 100;

std::string_view loop_note(const For& loop) {
    constexpr std::array<std::string_view, 7> notes{"",
                                                    "parallel: threads share these turns",
                                                    "vector: all turns at once",
                                                    "unrolled: a copy of the body for each turn",
                                                    "GPU: a block for each turn",
                                                    "GPU: a thread for each turn",
                                                    "GPU: a lane for each turn"};
    return loop.part == LoopPart::WarmUp ? "starts early once, to fill the windows"
                                         : notes.at(static_cast<size_t>(loop.kind));
}

/// What a Store adds to the value that is there, if that is all it does.
Expr added_by(const Store& store) {
    for (size_t side = 0; store.value->op == Op::Add && side < 2; side++) {
        const Expr old = store.value->args[side];
        if (old->op == Op::Load && old->buffer() == store.buffer && std::ranges::equal(old->args, store.coordinates)) {
            return store.value->args[1 - side];
        }
    }
    return {};
}

std::string format_for_printf(const Print& print) {
    std::string format;
    const std::vector<std::string> pieces = pieces_of(print.message);
    for (size_t i = 0; i < pieces.size(); i++) {
        for (const char letter : pieces[i]) {
            const bool is_special = letter == '"' || letter == '\\' || static_cast<unsigned char>(letter) < ' ';
            format += letter == '%' ? "%%" : is_special ? fmt::format("\\{:03o}", int{letter}) : std::string(1, letter);
        }
        if (i + 1 < pieces.size() && i < print.values.size()) {
            const Type type = print.values[i]->type;
            format +=
                type.is_float() ? "%f" : fmt::format("%{}{}", type.bits == 64 ? "l" : "", type.is_uint() ? 'u' : 'd');
        }
    }
    return fmt::format("\"{}\\n\"", format);
}

class Writer {
public:
    Writer(const Pipeline& pipeline, const Lowered& lowered, Evaluator& values)
        : pipeline_(pipeline), tree_(lowered.tree), values_(values),
          program_(at_current_sizes(pipeline, lowered, values)), ir_(*program_.ir), vocabulary_{Names(ir_)} {
        std::set<FuncId> with_loops;
        for (const Place& place : tree_) {
            with_loops.insert(place.func);
        }
        for (const FuncId id : lowered.order) {
            const Func& func = pipeline.funcs[id];
            for (const Expr value : pipeline.stages[func.stages[0]].values) {
                if (!with_loops.contains(id) && value->origin) {
                    vocabulary_.inlined.emplace(value->origin, func.name);
                }
            }
        }
    }

    Listing run() {
        find_used_variables();
        lines_ = opening_lines(pipeline_, program_, vocabulary_.names);
        inside_braces({}, program_.root);
        Listing listing{helper_notes(vocabulary_.helpers)};
        std::ranges::move(lines_, std::back_inserter(listing.lines));
        return listing;
    }

private:
    /// A variable is younger than all that it uses, so the Lets that count are found in one pass from the end.
    void find_used_variables() {
        std::vector<StmtId> all;
        for_each_stmt(ir_, program_.root, [&](StmtId id) { all.push_back(id); });
        for (const StmtId id : std::views::reverse(all)) {
            if (const Let* let = ir_[id].as<Let>(); let == nullptr || used_.contains(let->var)) {
                for_each_node(operands(ir_[id]), [&](Expr e) {
                    if (e->op == Op::Var) {
                        used_.insert(e->var());
                    }
                });
            }
        }
    }

    Listing::Line& add(const Site& site, Phrase phrase) {
        Listing::Line& line = lines_.emplace_back(line_of(depth_, std::move(phrase)));
        line.place = site.place;
        line.stage = definition_of(pipeline_, site.stage);
        line.span = ir_.span(site.origin);
        return line;
    }

    /// A statement's own line, after those that name the parts of its expressions.
    Listing::Line& add(const Site& site, std::span<const Expr> roots,
                       const std::function<Phrase(CExpressions&)>& spell) {
        const size_t scope = vocabulary_.names.scope();
        std::optional<CExpressions> expressions(std::in_place, vocabulary_, roots, false);
        Phrase phrase = spell(*expressions);
        if (phrase.text.size() > longest_statement || !expressions->definitions().empty()) {
            vocabulary_.names.leave(scope);
            phrase = spell(expressions.emplace(vocabulary_, roots, true));
        }
        for (const auto& [name, value, part, func] : expressions->definitions()) {
            Listing::Line& line = add(site, declared(part->type, name) << value << ";");
            line.span = ir_.span(part->origin) ? ir_.span(part->origin) : line.span;
            line.label = func.empty() ? "" : func + ", inlined";
        }
        Listing::Line& line = add(site, std::move(phrase));
        line.stmt = site.replaces;
        line.anchor = {site.replaces};
        return line;
    }

    static Phrase declared(Type type, const std::string& name) {
        return Phrase() << Phrase::type(c_type(type)) << " " << Phrase::variable(name) << " = ";
    }

    const std::string& bind(VarId var, const Site& site) {
        const FuncId func = ir_[var].func ? ir_[var].func : site.place ? tree_[site.place].func : FuncId();
        return vocabulary_.names.bind(var, func ? pipeline_.funcs[func].name : "");
    }

    void inside_braces(const Site& site, StmtId body, const std::vector<StmtId>& first = {}) {
        const size_t scope = vocabulary_.names.scope();
        depth_++;
        for (const StmtId id : first) {
            declare(ir_[id].site, *ir_[id].as<Allocate>());
        }
        write(body);
        depth_--;
        vocabulary_.names.leave(scope);
        add({.stage = site.stage}, Phrase() << "}");
    }

    void write(StmtId id) {
        if (const Allocate* array = ir_[id].as<Allocate>(); array && array->memory == MemoryType::GpuShared) {
            shared_.push_back(id);
        } else {
            std::visit([&](const auto& node) { write(ir_[id].site, node); }, ir_[id].node);
        }
    }

    void write(const Site&, const Block& block) {
        std::ranges::for_each(block.body, [&](StmtId inner) { write(inner); });
    }

    void write(const Site& site, const Let& let) {
        if (used_.contains(let.var)) {
            add(site, {&let.value, 1}, [&](CExpressions& c) {
                const Phrase value = c.assigned(let.value);
                return declared(let.value->type, bind(let.var, site)) << value << ";";
            });
        }
    }

    void write(const Site& site, const For& loop) {
        // `y <= last` reads better than `y < last + 1`.
        const Expr end = loop.min + loop.extent;
        const bool names_last =
            end->op == Op::Linear && end->payload == 1 && end->args.size() == 1 && end->coefficients[0] == 1;
        const std::array range{loop.min, names_last ? end - 1 : end};
        size_t scope = 0;
        Listing::Line& head = add(site, range, [&](CExpressions& c) {
            const Phrase first = Phrase().operand(c.exact(range[0]), Binding::Sum);
            const Phrase limit = c.exact(range[1]);
            scope = vocabulary_.names.scope();
            const std::string& name = bind(loop.var, site);
            Phrase out;
            out << Phrase::keyword("for") << " (" << declared(Type::index(), name) << first << "; ";
            (out << Phrase::variable(name) << (names_last ? " <= " : " < ")).operand(limit, Binding::Sum);
            return out << "; " << Phrase::variable(name) << "++) {";
        });
        head.kind = Listing::Kind::Loop;
        head.label = loop_note(loop);
        inside_braces(site, loop.body,
                      loop.kind == LoopKind::GpuBlock ? take_shared(loop.body) : std::vector<StmtId>());
        vocabulary_.names.leave(scope);
    }

    int count_accesses(StmtId root, BufferId buffer) const {
        int count = 0;
        for_each_stmt(ir_, root, [&](StmtId id) {
            count += ir_[id].as<Store>() && ir_[id].as<Store>()->buffer == buffer ? 1 : 0;
            for_each_node(operands(ir_[id]), [&](Expr e) { count += e->is_load() && e->buffer() == buffer ? 1 : 0; });
        });
        return count;
    }

    /// Lowering puts shared memory around a kernel's loops, but each block has its own. So it is declared in the
    /// innermost loop over blocks that holds all its uses.
    std::vector<StmtId> take_shared(StmtId body) {
        const auto goes_deeper = [&](StmtId array) {
            const BufferId buffer = ir_[array].as<Allocate>()->buffer;
            bool found = false;
            for_each_stmt(ir_, body, [&](StmtId id) {
                const For* loop = ir_[id].as<For>();
                found |= loop && loop->kind == LoopKind::GpuBlock &&
                         count_accesses(id, buffer) == count_accesses(body, buffer);
            });
            return found;
        };
        const auto rest = std::ranges::stable_partition(shared_, goes_deeper);
        std::vector<StmtId> taken(rest.begin(), rest.end());
        shared_.erase(rest.begin(), rest.end());
        return taken;
    }

    void write(const Site& site, const If& branch) {
        add(site, {&branch.condition, 1}, [&](CExpressions& c) {
            return Phrase() << Phrase::keyword("if") << " (" << c.exact(branch.condition) << ") {";
        });
        inside_braces(site, branch.then);
        if (branch.otherwise) {
            lines_.pop_back();
            add(site, Phrase() << "} " << Phrase::keyword("else") << " {");
            inside_braces(site, branch.otherwise);
        }
    }

    void write(const Site& site, const Store& store) {
        const Expr increment = added_by(store);
        std::vector<Expr> roots = store.coordinates;
        roots.push_back(increment ? increment : store.value);
        Listing::Line& line = add(site, roots, [&](CExpressions& c) {
            Phrase out = c.element(store.buffer, store.coordinates);
            return out << (increment ? " += " : " = ") << c.assigned(roots.back()) << ";";
        });
        line.label = is_atomic_ ? "atomic: no other thread comes between" : "";
    }

    void write(const Site& site, const Allocate& array) { declare(site, array); }

    void declare(const Site& site, const Allocate& array) {
        const std::vector<Expr> extents = operands({site, array});
        Listing::Line& line = add(site, extents, [&](CExpressions& c) {
            Phrase sizes;
            for (const Range& range : array.shape) {
                sizes << "[" << c.exact(range.extent) << "]";
            }
            Phrase out;
            out << Phrase::type(c_type(ir_.buffers[array.buffer].type)) << " ";
            return out << Phrase::stage(vocabulary_.names.bind(array.buffer)) << sizes
                       << (array.shape.empty() ? "[1];" : ";");
        });
        std::vector<std::string> notes;
        if (array.memory == MemoryType::GpuShared) {
            notes.emplace_back("shared by the block's threads");
        }
        const Place& storage = tree_[site.place ? site.place : root_place];
        for (const Fold& fold : storage.folds) {
            if (const Nest::Count whole = extent_value(fold.unfolded_extent, values_)) {
                notes.push_back("a ring, folded from " +
                                count_text(*whole, slice_noun(fold.dimension, storage.region.size())));
            }
        }
        line.label = list_text(notes);
    }

    void write(const Site& site, const Produce& produce) {
        const Place& place = tree_[site.place ? site.place : root_place];
        const std::string& name = pipeline_.funcs[produce.func].name;
        const std::string work = place.slides.empty() ? "" : describe_production(place, "computes", values_);
        add(site, comment_of(work.empty() ? "compute " + name : fmt::format("compute {}: {}", name, work)));
        write(produce.body);
    }

    void write(const Site& site, const Print& print) {
        add(site, print.values, [&](CExpressions& c) {
            Phrase out;
            out << Phrase::call("printf") << "(" << Phrase::comment(format_for_printf(print));
            std::ranges::for_each(print.values, [&](Expr value) { out << ", " << c.exact(value); });
            return out << ");";
        });
    }

    void write(const Site&, const Atomic& atomic) {
        is_atomic_ = true;
        write(atomic.body);
        is_atomic_ = false;
    }

    void write(const Site& site, const Prefetch& ahead) {
        add(site, ahead.coordinates, [&](CExpressions& c) {
            return c.helper("prefetch", {Phrase() << "&" << c.element(ahead.buffer, ahead.coordinates)}) << ";";
        });
    }

    void write(const Site& site, const Fork& fork) {
        add(site, Phrase() << Phrase::keyword("#pragma omp parallel sections num_threads(2)"));
        add(site, Phrase() << "{").label = "async: these two run side by side";
        depth_++;
        for (const StmtId side : {fork.producer, fork.consumer}) {
            add(site, Phrase() << Phrase::keyword("#pragma omp section"));
            add(site, Phrase() << "{").label =
                side == fork.producer ? "the producer's thread" : "the consumer's thread";
            inside_braces(site, side);
        }
        depth_--;
        add({.stage = site.stage}, Phrase() << "}");
    }

    void write(const Site& site, const Semaphore& semaphore) {
        add(site, {&semaphore.count, 1}, [&](CExpressions& c) {
            const Phrase count = c.exact(semaphore.count);
            return Phrase() << Phrase::type("semaphore") << " " << Phrase::variable(bind(semaphore.var, site)) << " = "
                            << count << ";";
        });
    }

    void write(const Site& site, const Signal& signal) {
        add(site, {&signal.count, 1}, [&](CExpressions& c) {
            return c.helper(signal.kind == Signal::Kind::Acquire ? "acquire" : "release",
                            {Phrase() << "&" << c.exact(signal.semaphore), c.exact(signal.count)})
                   << ";";
        });
    }

    void write(const Site& site, const Cached& cached) {
        add(site, comment_of("memoized: what follows is copied from a cache, if it was computed before"));
        write(cached.body);
    }

    void write(const Site& site, const Kernel& kernel) {
        add(site, Phrase() << "{").label = "one launch on the GPU";
        inside_braces(site, kernel.body);
        shared_.clear();
    }

    void write(const Site& site, const Barrier&) {
        add(site, {}, [](CExpressions& c) { return c.helper("barrier", {}) << ";"; }).label =
            "the block's threads wait for each other";
    }

    /// A SizedProgram has none of the other kinds.
    template <typename Kind>
    void write(const Site&, const Kind&) {}

    const Pipeline& pipeline_;
    const LoopTree& tree_;
    Evaluator& values_;
    SizedProgram program_;
    const Ir& ir_;
    Vocabulary vocabulary_;
    std::set<VarId> used_;
    /// The Allocates in shared memory that are not declared yet.
    std::vector<StmtId> shared_;
    bool is_atomic_ = false;
    int depth_ = 0;
    std::vector<Listing::Line> lines_;
};

} // namespace
} // namespace plain

Listing plain_loops(const Pipeline& pipeline, const Lowered& lowered, Evaluator& values) {
    return plain::Writer(pipeline, lowered, values).run();
}

} // namespace lw
