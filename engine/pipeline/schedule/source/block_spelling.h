#pragma once

#include "engine/pipeline/algorithm/func_order.h"
#include "engine/pipeline/pipeline.h"
#include "engine/pipeline/schedule/source/source_names.h"
#include "engine/pipeline/schedule/spelling.h"

#include <map>

namespace lw {

/// Spells things for a new block of C++, and gathers the declarations that the block must then begin with.
class BlockSpelling : public Spelling {
public:
    explicit BlockSpelling(const Pipeline& pipeline);

    std::string var(VarId var) override;
    std::string func(FuncId func) override;
    std::string input(BufferId buffer) override;
    std::string expr(Expr e) override;

    /// Whether it is spelt as an Input or Output.
    bool is_port(FuncId func) const { return names_.ports.contains(func); }
    /// One statement each.
    std::vector<std::string> declarations() const;

private:
    /// Where the algorithm has a Var or RVar.
    struct Home {
        FuncId func;
        int stage = 0;
        size_t index = 0;
    };

    void find_algorithm(FuncId func);
    void reserve_identifiers();
    /// An identifier like this name that hides nothing which the block may use.
    std::string new_identifier(std::string_view name);
    std::string declare_loop(VarId var);
    std::string pipeline_source();
    std::string shape(VarId var);
    std::string operand(Expr e);
    std::string operation(Expr e);

    const Pipeline& pipeline_;
    const Ir& ir_;
    SourceNames names_;
    /// The Funcs of the unscheduled pipeline.
    std::vector<FuncId> algorithm_;
    std::vector<CountedFunc> counted_;
    std::unordered_map<VarId, Home> homes_;
    std::unordered_set<std::string> identifiers_;
    /// Vars of one name are one Var, so a new one must not be given any of these.
    std::unordered_set<std::string> var_names_;
    std::unordered_map<Expr, std::string> exprs_;
    std::vector<std::string> declarations_;
    /// The declarators of the Vars and RVars that only the schedule has.
    std::map<VarId, std::string> new_loops_;
};

} // namespace lw
