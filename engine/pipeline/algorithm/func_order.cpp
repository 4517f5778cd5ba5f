#include "engine/pipeline/algorithm/func_order.h"

#include "engine/pipeline/algorithm/algorithm.h"

#include <algorithm>
#include <map>
#include <set>

namespace lw {
namespace {

using FuncKey = std::pair<FuncId, BufferId>;

class FuncCounter {
public:
    FuncCounter(const Pipeline& pipeline, const HalideNames& names) : pipeline_(pipeline), names_(names) {}

    std::vector<CountedFunc> count(const std::vector<FuncId>& outputs) {
        walk(outputs, false);
        std::vector<CountedFunc> order;
        for (const CountedFunc& node : walk(outputs, true)) {
            order.insert(order.end(), funcs_inside(node.func), {.func = node.func, .is_inside = true});
            order.push_back(node);
        }
        return order;
    }

private:
    /// Gives each after its producers, and notes when it was first met. It needs no stack, however long a chain is.
    std::vector<CountedFunc> walk(const std::vector<FuncId>& outputs, bool by_name) {
        std::vector<CountedFunc> order;
        std::set<FuncKey> seen;
        // Each with whether its producers are done.
        std::vector<std::pair<CountedFunc, bool>> waiting;
        std::for_each(outputs.rbegin(), outputs.rend(), [&](FuncId func) { waiting.push_back({{func}, false}); });
        while (!waiting.empty()) {
            const auto [node, is_ready] = waiting.back();
            waiting.pop_back();
            if (is_ready) {
                order.push_back(node);
            } else if (seen.emplace(node.func, node.input).second) {
                met_.emplace(FuncKey(node.func, node.input), met_.size());
                waiting.emplace_back(node, true);
                const std::vector<CountedFunc> all = producers(node.func, by_name);
                std::for_each(all.rbegin(), all.rend(), [&](const CountedFunc& f) { waiting.emplace_back(f, false); });
            }
        }
        return order;
    }

    /// Halide leaves out the numbers that make its names unique, and with them any digits at the end.
    std::string stem_of(const CountedFunc& node) const {
        if (node.input) {
            return pipeline_.ir->buffers[node.input].name + "_im";
        }
        const auto found = names_.find(node.func);
        const std::string& name = found != names_.end() ? found->second : pipeline_.funcs[node.func].name;
        const std::string plain = name.substr(0, name.find('$'));
        return plain.substr(0, plain.find_last_not_of("0123456789") + 1);
    }

    std::vector<Expr> reads_of(FuncId func) const {
        std::vector<Expr> roots;
        for (const StageId stage : func ? pipeline_.funcs[func].stages : std::vector<StageId>()) {
            const Definition& written = pipeline_.stages[stage].written;
            for (const std::vector<Expr>* list : {&written.conditions, &written.values, &written.args}) {
                roots.insert(roots.end(), list->begin(), list->end());
            }
        }
        std::vector<Expr> reads = nodes_under(roots);
        std::erase_if(reads, [](Expr e) { return e->op != Op::Call && e->op != Op::Load; });
        return reads;
    }

    std::vector<CountedFunc> producers(FuncId func, bool by_name) const {
        std::vector<CountedFunc> found;
        for (const Expr e : reads_of(func)) {
            const BufferId input = e->op == Op::Call ? pipeline_.funcs[e->func()].input : e->buffer();
            if (!input) {
                found.push_back({e->func()});
            } else if (pipeline_.ir->buffers[input].kind == BufferKind::Input) {
                found.push_back({.input = input});
            }
        }
        if (by_name) {
            std::ranges::sort(found, {},
                              [&](const CountedFunc& f) { return std::pair(stem_of(f), met_.at({f.func, f.input})); });
        }
        return found;
    }

    /// A buffer is first put in a `lambda`, and `constant_exterior` is built on a `repeat_edge`.
    size_t funcs_inside(FuncId func) const {
        const auto found = names_.find(func);
        const std::string_view name = found == names_.end() ? std::string_view() : found->second;
        const bool has_exterior = name == "constant_exterior";
        if (!has_exterior && !name.starts_with("repeat_") && !name.starts_with("mirror_")) {
            return 0;
        }
        const bool reads_buffer = std::ranges::any_of(reads_of(func), [](Expr e) { return e->op == Op::Load; });
        return (reads_buffer ? 1 : 0) + (has_exterior ? 1 : 0);
    }

    const Pipeline& pipeline_;
    const HalideNames& names_;
    std::map<FuncKey, size_t> met_;
};

} // namespace

std::vector<CountedFunc> halide_order(const Pipeline& pipeline, const std::vector<FuncId>& outputs,
                                      const HalideNames& names) {
    return FuncCounter(pipeline, names).count(outputs);
}

} // namespace lw
