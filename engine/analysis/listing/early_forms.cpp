#include "engine/analysis/listing/early_forms.h"

#include "engine/analysis/lowered_listing.h"
#include "engine/analysis/marks.h"
#include "engine/ir/print/expr_printer.h"
#include "engine/lower/bounds/trail.h"

#include <fmt/core.h>

namespace lw {
namespace {

class EarlyFormWriter {
public:
    explicit EarlyFormWriter(const LoweredReading& reading)
        : pipeline_(reading.pipeline), lowered_(reading.lowered), ir_(reading.ir()),
          options_(print_options_for(pipeline_, lowered_.tree)), names_(ir_, options_), shorthand_(ir_, names_, false) {
        listing_.lines.push_back(signature_of(pipeline_));
    }

    Listing finish() { return std::move(listing_); }

    void constraints() {
        for (const Constraint& constraint : constraints_of(pipeline_)) {
            ExprPrinter exprs(names_, shorthand_, {&constraint.value, 1});
            Phrase out;
            out << Phrase::keyword("assume") << " " << Phrase::variable(names_.of(constraint.var), constraint.var);
            add(out << " == " << exprs(constraint.value), {constraint.origin}, exprs);
        }
    }

    void written(StageId id) {
        const Stage& stage = pipeline_.stages[id];
        for (int element = 0; element < std::ssize(stage.values); element++) {
            definition({stage.origin, {}, id}, {element, stage.args, stage.values[element]}, stage.conditions);
        }
    }

    void inlined(StageId id, PlaceId place = {}) {
        const auto body = lowered_.trail->bodies.find(id);
        if (body == lowered_.trail->bodies.end()) {
            return;
        }
        for (const StageBody::Write& write : body->second.writes) {
            std::vector<Expr> conditions = body->second.guards;
            conditions.insert(conditions.end(), body->second.conditions.begin(), body->second.conditions.end());
            if (write.condition) {
                conditions.push_back(write.condition);
            }
            definition({pipeline_.stages[id].origin, place, id}, write, conditions);
        }
    }

    void tree(PlaceId id) {
        const Place& place = lowered_.tree[id];
        const int outer_depth = depth_;
        ExprPrinter exprs(names_, shorthand_, {&place.condition, place.condition ? 1U : 0U});
        if (place.parent && lowered_.tree[place.parent].kind == PlaceKind::Choice) {
            const Phrase test = place.condition ? Phrase() << Phrase::keyword("if") << " " << exprs(place.condition)
                                                : Phrase() << Phrase::keyword("else");
            add(test, {place.origin, id, place.stage}, exprs);
            depth_++;
        }
        if (Phrase head = head_of(place); !head.text.empty()) {
            add(std::move(head), {place.origin, id, place.stage});
            depth_++;
        }
        for (const PlaceId child : place.children) {
            tree(child);
        }
        if (place.kind == PlaceKind::Point) {
            inlined(place.stage, id);
        }
        depth_ = outer_depth;
    }

private:
    Phrase head_of(const Place& place) const {
        if (place.kind == PlaceKind::Loop) {
            return Phrase() << Phrase::keyword(loop_keyword(place.loop_kind)) << " " << ir_[place.name].name;
        }
        const bool allocates = place.kind == PlaceKind::Storage && !pipeline_.output_of(place.func);
        if (!allocates && place.kind != PlaceKind::Production) {
            return {};
        }
        const std::string& name = pipeline_.funcs[place.func].name;
        return Phrase() << Phrase::keyword(allocates ? "allocate" : "produce") << " " << Phrase::stage(name);
    }

    void definition(const Site& site, const StageBody::Write& write, const std::vector<Expr>& conditions) {
        const Func& func = pipeline_.funcs[pipeline_.stages[site.stage].func];
        std::vector<Expr> roots = write.args;
        roots.push_back(write.value);
        roots.insert(roots.end(), conditions.begin(), conditions.end());
        ExprPrinter exprs(names_, shorthand_, roots);
        Phrase out;
        out << Phrase::stage(func.name) << "(" << exprs.list(write.args) << ")";
        out << (func.types.size() > 1 ? fmt::format("[{}]", write.element) : "") << " = " << exprs(write.value);
        if (!conditions.empty()) {
            out << " " << Phrase::keyword("if") << " " << exprs.list(conditions);
        }
        add(std::move(out), site, exprs);
    }

    void add(Phrase phrase, const Site& site, const ExprPrinter& exprs) {
        for (const auto& [name, value, part] : exprs.definitions()) {
            add(Phrase() << Phrase::keyword("let") << " " << name << " = " << value,
                {part->origin, site.place, site.stage});
        }
        add(std::move(phrase), site);
    }

    void add(Phrase phrase, const Site& site) {
        listing_.lines.push_back({.depth = depth_,
                                  .text = std::move(phrase.text),
                                  .tokens = std::move(phrase.tokens),
                                  .place = site.place,
                                  .stage = definition_of(pipeline_, site.stage),
                                  .span = ir_.span(site.origin)});
    }

    const Pipeline& pipeline_;
    const Lowered& lowered_;
    const Ir& ir_;
    PrintOptions options_;
    PrintedNames names_;
    Shorthand shorthand_;
    Listing listing_;
    int depth_ = 1;
};

} // namespace

Listing list_algorithm(const LoweredReading& reading, bool with_constraints) {
    EarlyFormWriter writer(reading);
    if (with_constraints) {
        writer.constraints();
    }
    for (const FuncId func : reading.lowered.order) {
        for (const StageId stage : reading.pipeline.funcs[func].stages) {
            writer.written(stage);
        }
    }
    return writer.finish();
}

Listing list_inlined(const LoweredReading& reading) {
    EarlyFormWriter writer(reading);
    writer.constraints();
    for (const FuncId func : reading.lowered.order) {
        for (const StageId stage : reading.pipeline.funcs[func].stages) {
            writer.inlined(stage);
        }
    }
    return writer.finish();
}

Listing list_loop_tree(const LoweredReading& reading) {
    EarlyFormWriter writer(reading);
    writer.constraints();
    writer.tree(root_place);
    return writer.finish();
}

} // namespace lw
