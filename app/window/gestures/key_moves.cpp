#include "app/window/gestures/key_moves.h"

#include "app/window/gestures/factor_scrubs.h"
#include "app/window/gestures/moves_menu.h"
#include "app/window/gestures/nest_drags.h"
#include "app/window/gestures/nest_paths.h"
#include "engine/pipeline/pipeline.h"
#include "views/editor/code_edit.h"
#include "views/editor/number_scrubber.h"
#include "views/loops/loops_view.h"

#include <algorithm>
#include <climits>

namespace lw {
namespace {

StageName stage_of(const LoweredResult& from, const NestSubject& subject) {
    return subject.kind == NestSubject::Kind::Inlined ? StageName{from.pipeline->funcs[subject.func].name}
                                                      : stage_at(from, *subject.node);
}

/// The first legal one of the candidates that give the loop this kind.
Proposal propose_kind(const Mover::Version& from, const Nest::Node& node, LoopKind kind, const std::stop_token& stop) {
    const std::string& loop = node.as<Nest::Loop>()->name;
    std::optional<Proposal> refused;
    for (const auto& [group, move] : candidate_moves(*from, node)) {
        if (const auto* mark = std::get_if<Move::Mark>(&move.action);
            mark && mark->kind == kind && mark->loop == loop) {
            Proposal proposal = propose(from, move, stop);
            if (proposal) {
                return proposal;
            }
            refused = refused.value_or(proposal);
        }
    }
    return refused ? *refused : propose(from, {stage_at(*from, node), Move::Mark{loop, kind}}, stop);
}

/// The number of other Funcs' loops that a node of the nest is in, or is. Inlining is deeper than any.
int level_depth(const Nest& nest, const Nest::Node* place, FuncId moved) {
    if (place && place->as<Nest::Compute>() && place->func != moved) {
        return INT_MAX;
    }
    const NestPath path = place ? path_to(nest.roots, *place) : NestPath();
    return static_cast<int>(std::ranges::count_if(
        path, [&](const Nest::Node* node) { return node->as<Nest::Loop>() && node->func != moved; }));
}

Proposal propose_next_level(const Mover::Version& from, const NestSubject& subject, bool outward,
                            const std::stop_token& stop) {
    const int depth = level_depth(from->nest, subject.node, subject.func);
    Proposal nearest = refusal_of(from->pipeline->funcs[subject.func].name + " stays where it is",
                                  outward ? "no level further out is legal" : "no level further in is legal");
    int least = INT_MAX;
    const Prediction before = predict(*from);
    const auto consider = [&](Drop drop) {
        const int there = level_depth(from->nest, node_with_key(from->nest.roots, drop.key), subject.func);
        const int way = outward ? depth - there : there - depth;
        if (way > 0 && (way < least || !nearest)) {
            least = way;
            nearest = {from, before, std::move(drop.offer)};
        }
    };
    find_drops(*from, subject, consider, stop);
    return nearest;
}

} // namespace

void KeyMoves::with_subject(Gesture gesture) {
    mover_.when_current([this, gesture = std::move(gesture)](const Mover::Version& from) {
        if (const NestSubject shown = mover_.loops().subject(); shown && shown.func) {
            const NestSubject subject = mover_.own_subject(from, shown);
            subject ? gesture(from, subject) : mover_.tell(mover_.why_not_own());
        } else {
            mover_.tell(
                {GestureNote::Mood::Plain, "Select a loop or a stage first", "Click one in the nest or the source."});
        }
    });
}

void KeyMoves::with_loop(WhichLoop which, Gesture gesture) {
    with_subject([this, which, gesture = std::move(gesture)](const Mover::Version& from, const NestSubject& subject) {
        NestPath loops = loops_of(from->nest, *subject.node);
        if (which == WhichLoop::InnermostButVector && loops.size() > 1 &&
            loops.back()->as<Nest::Loop>()->kind == LoopKind::Vector) {
            loops.pop_back();
        }
        if (subject.kind == NestSubject::Kind::Loop) {
            gesture(from, subject);
        } else if (subject.kind != NestSubject::Kind::Inlined && !loops.empty()) {
            gesture(from, {NestSubject::Kind::Loop, which == WhichLoop::Outermost ? loops.front() : loops.back(),
                           subject.func});
        } else {
            const QString name = QString::fromStdString(from->pipeline->funcs[subject.func].name);
            mover_.tell(
                {GestureNote::Mood::Refused, name + " has no loop of its own", "Compute it further out first."});
        }
    });
}

void KeyMoves::make(const Mover::Version& from, const Move& move) {
    mover_.make([from, move](const std::stop_token& stop) { return propose(from, move, stop); });
}

void KeyMoves::list(About about, const QString& filter) {
    const auto open = [this, about, filter](const Mover::Version& from, NestSubject subject) {
        const Nest::Node* compute = compute_of(from->nest, *subject.node);
        if (about == About::Stage && subject.kind != NestSubject::Kind::Inlined && compute) {
            subject = {NestSubject::Kind::Stage, compute, subject.func};
        }
        const LoopsView& loops = mover_.loops();
        open_moves_menu(mover_, from, subject, loops.viewport()->mapToGlobal(loops.subject_point()), filter);
    };
    about == About::Loop ? with_loop(WhichLoop::Outermost, open) : with_subject(open);
}

void KeyMoves::toggle_kind(LoopKind kind) {
    const WhichLoop inner = kind == LoopKind::Unrolled ? WhichLoop::InnermostButVector : WhichLoop::Innermost;
    with_loop(kind == LoopKind::Parallel ? WhichLoop::Outermost : inner, [this, kind](const Mover::Version& from,
                                                                                      const NestSubject& subject) {
        const LoopKind wanted = subject.node->as<Nest::Loop>()->kind == kind ? LoopKind::Serial : kind;
        mover_.make([=](const std::stop_token& stop) { return propose_kind(from, *subject.node, wanted, stop); });
    });
}

void KeyMoves::compute(LoopLevel::Kind level) {
    with_subject([this, level](const Mover::Version& from, const NestSubject& subject) {
        make(from, {{from->pipeline->funcs[subject.func].name}, Move::Compute{{level}}});
    });
}

void KeyMoves::shift_loop(const Mover::Version& from, const Nest::Node& loop, bool outward) {
    const NestPath loops = loops_of(from->nest, loop);
    const auto self = std::ranges::find(loops, &loop);
    if (self == loops.end() || *self == (outward ? loops.front() : loops.back())) {
        const QString name = QString::fromStdString(loop.as<Nest::Loop>()->name);
        mover_.tell(
            {GestureNote::Mood::Plain, name + (outward ? " is the outermost loop" : " is the innermost loop"), {}});
    } else {
        make(from, outward ? exchange_of(*from, **(self - 1), loop) : exchange_of(*from, loop, **(self + 1)));
    }
}

void KeyMoves::shift(bool outward) {
    with_subject([this, outward](const Mover::Version& from, const NestSubject& subject) {
        if (subject.kind == NestSubject::Kind::Loop) {
            shift_loop(from, *subject.node, outward);
        } else {
            mover_.make([=](const std::stop_token& stop) { return propose_next_level(from, subject, outward, stop); });
        }
    });
}

void KeyMoves::step_factor(Travel travel) {
    if (mover_.code().hasFocus() && mover_.code().scrubber().step(travel)) {
        return;
    }
    if (mover_.declines_factors()) {
        return;
    }
    with_loop(WhichLoop::Innermost, [this, travel](const Mover::Version& from, const NestSubject& subject) {
        mover_.make([=](const std::stop_token& stop) { return propose_factor(from, *subject.node, travel, stop); });
    });
}

void KeyMoves::copy_schedule() {
    with_subject([this](const Mover::Version& from, const NestSubject& subject) {
        copied_ = stage_of(*from, subject);
        mover_.tell({GestureNote::Mood::Plain, "Copied the schedule of " + QString::fromStdString(copied_->func),
                     "Select another stage, and paste it there."});
    });
}

void KeyMoves::paste_schedule() {
    with_subject([this](const Mover::Version& from, const NestSubject& subject) {
        if (copied_) {
            make(from, {stage_of(*from, subject), Move::Copy{*copied_}});
        } else {
            list(About::Stage, "copy ");
        }
    });
}

} // namespace lw
