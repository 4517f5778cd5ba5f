#include "engine/pipeline/reference/tape.h"

#include <unordered_map>

namespace lw {
namespace {

class TapeWriter {
public:
    TapeWriter(Tape& tape, const Func& func, const Definition& definition)
        : tape_(tape), func_(func), definition_(definition) {}

    /// Uses no recursion, since a host loop can make an expression of any depth.
    int add(Expr root) {
        std::vector<Expr> pending = {root};
        while (!pending.empty()) {
            const Expr node = pending.back();
            const size_t before = pending.size();
            if (!placed_.contains(node)) {
                for (auto arg = node->args.rbegin(); arg != node->args.rend(); ++arg) {
                    if (!placed_.contains(*arg)) {
                        pending.push_back(*arg);
                    }
                }
            }
            if (pending.size() == before) {
                place(node);
                pending.pop_back();
            }
        }
        return placed_.at(root);
    }

    int end() const { return static_cast<int>(tape_.steps.size()); }

private:
    void place(Expr node) {
        if (!placed_.try_emplace(node, end()).second) {
            return;
        }
        Tape::Step step{node};
        for (const Expr arg : node->args) {
            step.operands.push_back(placed_.at(arg));
        }
        for (size_t d = 0; d < func_.args.size(); d++) {
            step.dimension = is_bare(node, func_.args[d]) ? static_cast<int>(d) : step.dimension;
        }
        for (size_t r = 0; r < definition_.domain.size(); r++) {
            step.rvar = is_bare(node, definition_.domain[r].var) ? static_cast<int>(r) : step.rvar;
        }
        if (node->op == Op::Several) {
            tape_.alternatives = static_cast<int>(node->args.size());
        }
        tape_.steps.push_back(std::move(step));
    }

    Tape& tape_;
    const Func& func_;
    const Definition& definition_;
    std::unordered_map<Expr, int> placed_;
};

} // namespace

Tape::Tape(const Func& func, const Definition& definition) {
    TapeWriter writer(*this, func, definition);
    for (const ReductionVar& rvar : definition.domain) {
        mins.push_back(writer.add(rvar.range.min));
        extents.push_back(writer.add(rvar.range.extent));
    }
    ranges_end = writer.end();
    for (const Expr condition : definition.conditions) {
        const int step = writer.add(condition);
        conditions.push_back({step, writer.end()});
    }
    conditions_end = writer.end();
    for (size_t d = 0; d < definition.args.size(); d++) {
        args.push_back(writer.add(definition.args[d]));
        pure.push_back(is_bare(definition.args[d], func.args[d]));
    }
    for (const Expr value : definition.values) {
        values.push_back(writer.add(value));
    }
}

} // namespace lw
