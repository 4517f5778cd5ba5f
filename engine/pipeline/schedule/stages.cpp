// The directives that say how a stage runs, apart from the shape of its loops.

#include "engine/ir/rewrite.h"
#include "engine/pipeline/schedule/subject.h"

namespace lw {

StageId find_specialization(const Pipeline& pipeline, StageId stage, Expr condition) {
    for (const Stage::Specialization& known : pipeline.stages[stage].specializations) {
        if (known.condition && simplify(known.condition) == simplify(condition)) {
            return known.stage;
        }
    }
    return {};
}

namespace directives {
namespace {

void report_specialized_sharer(const Subject& subject, DirectiveId other) {
    subject.diagnostics
        .error(subject.span, "'{}' cannot both have specializations and be computed with another stage", subject.name())
        .note(subject.pipeline.span_of(other), "the other directive is here")
        .note({}, "specialize the stage whose loops it shares instead");
}

} // namespace

bool check(const Subject& subject, const MakeAtomic&) {
    Expr own_read;
    for_each_node(subject.stage().args,
                  [&](Expr e) { own_read = e->op == Op::Call && e->func() == subject.stage().func ? e : own_read; });
    if (own_read) {
        subject.diagnostics
            .error(subject.span, "'{}' cannot be atomic: where it writes depends on its own results", subject.name())
            .note(subject.pipeline.ir->span(own_read->origin), "this coordinate reads them");
    }
    return !own_read;
}

void apply(const Subject& subject, const MakeAtomic&) {
    subject.stage().atomic_by = subject.directive;
}

std::string to_source(Spelling&, const MakeAtomic& atomic) {
    return atomic.is_trusted ? "atomic(true)" : "atomic()";
}

bool check(const Subject&, const AllowRaces&) {
    return true;
}

void apply(const Subject& subject, const AllowRaces&) {
    subject.stage().races_allowed_by = subject.directive;
}

std::string to_source(Spelling&, const AllowRaces&) {
    return "allow_race_conditions()";
}

bool check(const Subject& subject, const Specialize& specialize) {
    const Stage& stage = subject.stage();
    if (!stage.specializations.empty() && !stage.specializations.back().condition) {
        subject.diagnostics
            .error(subject.span, "'{}' cannot have another specialization after specialize_fail", subject.name())
            .note(subject.pipeline.span_of(stage.specializations.back().directive),
                  "this takes every case that is left");
        return false;
    }
    if (stage.sharing) {
        report_specialized_sharer(subject, stage.sharing->directive);
        return false;
    }
    if (!specialize.condition) {
        if (specialize.failure.empty()) {
            subject.diagnostics.error(subject.span, "this specialize_fail of '{}' needs a message", subject.name());
        }
        return !specialize.failure.empty();
    }
    if (!specialize.condition->type.is_bool()) {
        subject.diagnostics.error(subject.span, "'{}' is specialized on a value of {}, but a condition must be bool",
                                  subject.name(), to_string(specialize.condition->type));
        return false;
    }
    return require_invariant(subject, specialize.condition, "the condition of a specialization");
}

void apply(const Subject& subject, const Specialize& specialize) {
    StageId special;
    if (specialize.condition) {
        Stage copy = subject.stage();
        copy.specializations.clear();
        copy.general = subject.id;
        special = subject.pipeline.stages.add(std::move(copy));
    }
    subject.stage().specializations.push_back({specialize.condition, special, specialize.failure, subject.directive});
}

std::string to_source(Spelling& spell, const Specialize& specialize) {
    return specialize.condition ? fmt::format("specialize({})", spell.expr(specialize.condition))
                                : fmt::format("specialize_fail({})", string_literal(specialize.failure));
}

bool check(const Subject& subject, const ComputeWith& with) {
    const Stage& stage = subject.stage();
    if (with.level.kind != LoopLevel::Kind::Loop) {
        subject.diagnostics.error(subject.span, "'{}' can be computed only with a loop of another stage, not {}",
                                  subject.name(), with.level.kind == LoopLevel::Kind::Root ? "the root" : "inline");
        return false;
    }
    if (with.level.func == stage.func) {
        subject.diagnostics.error(subject.span, "'{}' cannot be computed with a stage of its own Func", subject.name());
        return false;
    }
    const Func& host = subject.pipeline.funcs[with.level.func];
    if (with.level.stage >= std::ssize(host.stages)) {
        subject.diagnostics.error(subject.span, "'{}' cannot be computed with stage {} of '{}', which is not defined",
                                  subject.name(), with.level.stage, host.name);
        return false;
    }
    if (const Stage& general = stage.general ? subject.pipeline.stages[stage.general] : stage;
        !general.specializations.empty()) {
        report_specialized_sharer(subject, general.specializations.front().directive);
        return false;
    }
    if (stage.sharing) {
        subject.diagnostics.warning(subject.span, "this replaces an earlier compute_with of '{}'", subject.name())
            .note(subject.pipeline.span_of(stage.sharing->directive), "that one is here");
    }
    return true;
}

void apply(const Subject& subject, const ComputeWith& with) {
    subject.stage().sharing = {with, subject.directive};
}

std::string to_source(Spelling& spell, const ComputeWith& with) {
    constexpr std::string_view names[] = {"Auto", "AlignStart", "AlignEnd", "NoAlign"};
    const auto strategy = [&](LoopAlignment alignment) {
        return fmt::format("LoopAlignStrategy::{}", names[static_cast<size_t>(alignment)]);
    };
    std::string alignments;
    if (with.alignments.size() == 1 && with.alignments[0].first.var == with.level.var.var) {
        alignments = ", " + strategy(with.alignments[0].second);
    } else if (!with.alignments.empty()) {
        for (const auto& [var, alignment] : with.alignments) {
            alignments +=
                fmt::format("{}{{{}, {}}}", alignments.empty() ? ", {" : ", ", spell(var), strategy(alignment));
        }
        alignments += '}';
    }
    return fmt::format("compute_with({}{}, {}{})", spell.func(with.level.func),
                       with.level.stage > 0 ? fmt::format(".update({})", with.level.stage - 1) : "",
                       spell(with.level.var), alignments);
}

// Its loops may be made by later directives, so lowering looks for them.
bool check(const Subject& subject, const PrefetchAhead& ahead) {
    return require_invariant(subject, ahead.offset, "the offset of a prefetch");
}

void apply(const Subject& subject, const PrefetchAhead& ahead) {
    subject.stage().prefetches.push_back({ahead, subject.directive});
    subject.stage().prefetches.back().ahead.offset = simplify(ahead.offset);
}

std::string to_source(Spelling& spell, const PrefetchAhead& ahead) {
    constexpr std::string_view strategies[] = {", PrefetchBoundStrategy::Clamp", "",
                                               ", PrefetchBoundStrategy::NonFaulting"};
    return fmt::format("prefetch({}, {}, {}, {}{})", ahead.func ? spell.func(ahead.func) : spell.input(ahead.buffer),
                       spell(ahead.at), spell(ahead.from), spell.expr(ahead.offset),
                       strategies[static_cast<size_t>(ahead.bounds)]);
}

} // namespace directives
} // namespace lw
