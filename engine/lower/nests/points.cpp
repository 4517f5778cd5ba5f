#include "engine/lower/nests/points.h"

#include "engine/ir/operators.h"

#include <algorithm>
#include <ranges>
#include <set>

namespace lw {
namespace {

/// The calls to a stage's own Func that a store of the same point could overwrite before they are read.
std::set<ExprId> endangered_calls(const StageBody& body, FuncId func) {
    std::set<ExprId> calls;
    std::set<int> written;
    for (const StageBody::Write& write :
         body.reads.contains(func) ? body.writes : std::span<const StageBody::Write>()) {
        std::vector<Expr> roots = write.args;
        roots.push_back(write.value);
        if (write.condition) {
            roots.push_back(write.condition);
        }
        for_each_node(written.empty() ? std::span<const Expr>() : roots, [&](Expr e) {
            if (e->op == Op::Call && e->func() == func && written.contains(e->element())) {
                calls.insert(e->id);
            }
        });
        written.insert(write.element);
    }
    return calls;
}

/// Puts a stage's coordinates in place of its Vars, and loads in place of its calls.
class CallLoader : public ExprRewriter {
public:
    /// The calls that are named get snapshots.
    CallLoader(Lowering& cx, PlaceId point, const std::vector<Expr>& coordinates, std::set<ExprId> endangered = {})
        : cx_(cx), point_(point), endangered_(std::move(endangered)) {
        const StageBody& body = cx.bodies.at(cx.place(point).stage);
        for (size_t i = 0; i < coordinates.size(); i++) {
            coordinates_[body.vars[i].second] = coordinates[i];
        }
    }

    using ExprRewriter::rewrite_all;

    const std::vector<StmtId>& snapshots() const { return snapshots_; }

private:
    Expr snapshot(Expr loaded) {
        const VarId var = cx_.ir.define(cx_.ir.buffers[loaded->buffer()].name + ".old", VarRole::Snapshot, loaded);
        snapshots_.push_back(cx_.ir.add(cx_.site(point_), Let{var, loaded}));
        return cx_.ir.var(var);
    }

    Expr rewrite(Expr e) override {
        if (e->op == Op::Call) {
            const bool is_own = e->func() == cx_.place(point_).func;
            const PlaceId storage = cx_.place(is_own ? point_ : cx_.sources.at(point_).at(e->func())).storage;
            const Expr loaded = load(cx_.ir, cx_.place(storage).buffers[e->element()], rewrite_all(e->args));
            return endangered_.contains(e->id) ? snapshot(loaded) : loaded;
        }
        const auto found = e->op == Op::Var ? coordinates_.find(e->var()) : coordinates_.end();
        return found != coordinates_.end() ? found->second : rewrite_operands(e);
    }

    Lowering& cx_;
    PlaceId point_;
    Substitution coordinates_;
    std::set<ExprId> endangered_;
    std::vector<StmtId> snapshots_;
};

class PointWriter {
public:
    PointWriter(Lowering& cx, const WitnessSite& where)
        : cx_(cx), ir_(cx.ir), where_(where), point_(where.point), site_(cx.site(point_)),
          body_(cx.bodies.at(site_.stage)), position_(where.position), plain_(cx, point_, position_.coordinates) {}

    StmtId write() {
        std::vector<StmtId> steps;
        std::ranges::transform(body_.effects, std::back_inserter(steps),
                               [&](const auto& each) { return effect(each); });
        steps.push_back(stores());
        StmtId result = ir_.block(site_, steps);
        for (const Expr condition : std::views::reverse(body_.conditions)) {
            result = ir_.add(site_, If{plain_(condition), result});
        }
        return result;
    }

private:
    StmtId effect(const StageBody::Effect& effect) {
        Site site = site_;
        site.origin = effect.origin;
        const std::string& text = ir_.texts[effect.text];
        const Expr condition = plain_(effect.condition);
        const std::vector<Expr> values = plain_.rewrite_all(effect.values);
        if (effect.op == Op::Print) {
            return ir_.add(site, If{condition, ir_.add(site, Print{text, values})});
        }
        const std::string message = fmt::format("a requirement of '{}' is not met: {}", cx_.func_at(point_).name, text);
        return ir_.add(site, Check{condition, message, values});
    }

    StmtId stores() {
        CallLoader loader(cx_, point_, position_.coordinates, endangered_calls(body_, cx_.place(point_).func));
        std::vector<StmtId> stores;
        std::ranges::transform(body_.writes, std::back_inserter(stores),
                               [&](const auto& write) { return store(write, loader); });
        stores.insert(stores.begin(), loader.snapshots().begin(), loader.snapshots().end());
        const StmtId all = ir_.block(site_, stores);
        return cx_.pipeline.stages[site_.stage].atomic_by && !stores.empty() ? ir_.add(site_, Atomic{all}) : all;
    }

    StmtId store(const StageBody::Write& write, CallLoader& loader) {
        const BufferId buffer = cx_.place(cx_.place(point_).storage).buffers[write.element];
        std::vector<Expr> args = loader.rewrite_all(write.args);
        for (size_t d = 0; d < args.size(); d++) {
            for (size_t i = 0; i < body_.vars.size(); i++) {
                args[d] = is_bare(write.args[d], body_.vars[i].second) ? position_.stored[i] : args[d];
            }
        }
        Expr value = loader(write.value);
        if (position_.is_new && as_int(position_.is_new) != 1) {
            value = select(position_.is_new, ir_.make(Op::Likely, value->type, {&value, 1}), load(ir_, buffer, args));
        }
        const std::vector<Expr> witness = store_witness(cx_, where_, &write - body_.writes.data(), args);
        const StmtId stmt = ir_.add(site_, Store{buffer, args, value, {}, witness});
        return write.condition ? ir_.add(site_, If{loader(write.condition), stmt}) : stmt;
    }

    Lowering& cx_;
    Ir& ir_;
    const WitnessSite& where_;
    PlaceId point_;
    Site site_;
    const StageBody& body_;
    const NestLoops::Position& position_;
    CallLoader plain_;
};

} // namespace

StmtId write_point(Lowering& cx, const WitnessSite& where) {
    const OriginScope scope(cx.ir, cx.place(where.point).origin);
    return PointWriter(cx, where).write();
}

} // namespace lw
