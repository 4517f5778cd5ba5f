#pragma once

#include "engine/ir/linear.h"
#include "engine/ir/print/names.h"

namespace lw {

/// Index arithmetic as it will be printed: constant + sum of coefficient * term.
struct PrintedSum {
    /// Either a name or an expression that is no sum.
    struct Term {
        std::string name;
        Expr atom;
        int64_t coefficient = 1;
        /// Tells variables of one name apart.
        VarId var;

        bool is_like(const Term& other) const { return name == other.name && var == other.var && atom == other.atom; }
    };

    int64_t constant = 0;
    std::vector<Term> terms;

    void add(const PrintedSum& other, int64_t factor);
    /// Zero if the sum has no such term.
    int64_t coefficient_of(const Term& term) const;
    std::vector<Expr> atoms() const;
};

/// Writes sums with the names that are in scope. Lowering opens named sums so that their terms cancel, and leaves
/// `output.min.1 + yi + min(64 * yo, output.height - 64)` where the reader wants `y`. It also leaves names that say
/// less than their values, such as that of `x + 8`. Every sum keeps its value.
class Shorthand {
public:
    /// Unless `enabled`, sums stay as they are.
    Shorthand(const Ir& ir, const PrintedNames& names, bool enabled);

    /// Of a scalar int32 that reads no memory.
    PrintedSum of(Expr e) const { return of(Linear(e)); }
    PrintedSum of(const Linear& linear) const;

    /// Whether a Let is better replaced by its value wherever it is used. If so, it is from now on.
    bool opens(const Let& let);
    /// Takes note of a Let that is printed, or of what holds once a Check has passed.
    void learn(const Let& let);
    void learn(const Check& check);

    size_t scope() const { return known_.size(); }
    /// Forgets what was learnt since `scope()` gave this value.
    void leave(size_t scope) { known_.resize(scope); }

private:
    struct Known {
        /// Empty for a value that is known to be zero, whose first term is replaced by the others.
        std::string name;
        PrintedSum value;
        VarId var;
    };

    const Ir& ir_;
    const PrintedNames& names_;
    bool enabled_;
    /// Outermost first, each written with those before it.
    std::vector<Known> known_;
    std::unordered_map<VarId, PrintedSum> opened_;
};

} // namespace lw
