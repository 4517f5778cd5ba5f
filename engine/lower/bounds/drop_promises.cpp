#include "engine/ir/stmt_rewriter.h"
#include "engine/lower/passes.h"

namespace lw {
namespace {

class PromiseDropper : public StmtRewriter {
public:
    explicit PromiseDropper(Lowering& cx) : StmtRewriter(cx.ir), cx_(cx) {}

private:
    StmtId rewrite(StmtId stmt) override {
        const auto* let = ir_[stmt].as<Let>();
        const auto promise = let ? cx_.promises.find(let->var) : cx_.promises.end();
        return promise != cx_.promises.end() ? copy_let(stmt, (*this)(promise->second)) : copy(stmt);
    }

    Lowering& cx_;
};

} // namespace

StmtId drop_promises(Lowering& cx, StmtId program) {
    return PromiseDropper(cx).program(program);
}

} // namespace lw
