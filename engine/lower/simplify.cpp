#include "engine/ir/linear.h"
#include "engine/ir/operators.h"
#include "engine/ir/stmt_rewriter.h"
#include "engine/lower/passes.h"

namespace lw {
namespace {

class Simplifier : public StmtRewriter {
public:
    explicit Simplifier(Lowering& cx) : StmtRewriter(cx.ir), cx_(cx) {}

private:
    StmtId rewrite(StmtId id) override {
        if (const auto* let = ir_[id].as<Let>()) {
            return rewrite_let(id, *let);
        }
        if (const auto* branch = ir_[id].as<If>(); branch && cx_.place(ir_[id].site.place).kind == PlaceKind::Choice) {
            const Expr condition = (*this)(branch->condition);
            const StmtId then = assuming(condition, true, branch->then);
            return choose(id, condition, then, assuming(condition, false, branch->otherwise));
        }
        const size_t outer = coordinates_.size();
        const StmtId result = copy(id);
        coordinates_.resize(outer);
        return result;
    }

    Expr rewrite(Expr e) override {
        const Expr result = copy(e);
        const Expr known = assumptions_.value_of(result);
        return known ? known : result;
    }

    /// What is computed inside a specialization gains from it too.
    StmtId assuming(Expr condition, bool holds, StmtId branch) {
        const Assumptions outer = assumptions_;
        assumptions_.add(condition, holds);
        forget();
        const StmtId result = (*this)(branch);
        assumptions_ = outer;
        forget();
        return result;
    }

    StmtId rewrite_let(StmtId id, const Let& let) {
        const auto promise = cx_.promises.find(let.var);
        const Expr value = (*this)(promise != cx_.promises.end() ? promise->second : let.value);
        const VarRole role = ir_[let.var].role;
        if (const Expr nearby = role == VarRole::Bound ? near_a_coordinate(value) : Expr()) {
            bind(let.var, nearby);
            return {};
        }
        const StmtId result = copy_let(id, value);
        if (result && role == VarRole::Coordinate) {
            coordinates_.push_back((*this)(ir_.var(let.var)));
        }
        return result;
    }

    /// Most bounds are a coordinate of the consumer plus a constant, which says more than their names do.
    Expr near_a_coordinate(Expr value) const {
        for (const Expr coordinate : coordinates_) {
            if (const auto offset = as_int(expand_sums(value - coordinate))) {
                return coordinate + *offset;
            }
        }
        return {};
    }

    Lowering& cx_;
    Assumptions assumptions_;
    /// Those in scope, outermost first.
    std::vector<Expr> coordinates_;
};

} // namespace

StmtId simplify_program(Lowering& cx, StmtId program) {
    return Simplifier(cx).program(program);
}

} // namespace lw
