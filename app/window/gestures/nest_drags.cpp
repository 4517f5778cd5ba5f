#include "app/window/gestures/nest_drags.h"

#include "app/window/gestures/nest_paths.h"
#include "engine/pipeline/pipeline.h"
#include "views/loops/loops_view.h"
#include "views/loops/nest_hand.h"

namespace lw {
namespace {

using SubjectKind = NestSubject::Kind;

constexpr int room_for_note = 360;

/// What a drop on a loop, or at the root for none, would mean. It is tried only to learn why it is not legal.
Move move_meant(const LoweredResult& from, const NestSubject& dragged, const Nest::Node* place) {
    if (dragged.kind == SubjectKind::Loop) {
        const bool goes_inward = !path_to(dragged.node->children, *place).empty();
        return goes_inward ? exchange_of(from, *dragged.node, *place) : exchange_of(from, *place, *dragged.node);
    }
    Move::Level level;
    if (place) {
        level = {LoopLevel::Kind::Loop, from.pipeline->funcs[place->func].name, place->as<Nest::Loop>()->name};
    }
    const StageName stage{from.pipeline->funcs[dragged.func].name};
    return dragged.kind == SubjectKind::Storage ? Move{stage, Move::Store{level}} : Move{stage, Move::Compute{level}};
}

} // namespace

void find_drops(const LoweredResult& from, const NestSubject& dragged, const DropSink& sink,
                const std::stop_token& stop) {
    if (dragged.kind == SubjectKind::Loop) {
        loop_drops(from, *dragged.node, sink, stop);
    } else if (dragged.kind == SubjectKind::Storage) {
        store_drops(from, dragged.func, sink, stop);
    } else {
        compute_drops(from, dragged.func, sink, stop);
    }
}

NestDrags::NestDrags(Mover& mover) : QObject(&mover), mover_(mover) {
    NestHand* hand = &mover.loops().hand();
    connect(hand, &NestHand::drag_began, this, &NestDrags::begin);
    connect(hand, &NestHand::drag_moved, this, &NestDrags::follow);
    connect(hand, &NestHand::drag_ended, this, &NestDrags::end);
}

void NestDrags::begin(const NestSubject& subject) {
    stop();
    from_ = mover_.current();
    dragged_ = subject;
    if (!from_) {
        return;
    }
    const auto search = [this, from = from_, subject](const std::stop_token& stop, const Legwork::Post& post) {
        const Prediction before = predict(*from);
        const auto found = [&](Drop drop) {
            post([this, key = drop.key, proposal = Proposal{from, before, std::move(drop.offer)}] {
                legal_[key] = proposal;
                mover_.loops().hand().light(key, drop_figures_of(proposal));
                follow();
            });
        };
        find_drops(*from, subject, found, stop);
    };
    search_.start(search, [this](const QString&) { follow(); });
}

const Proposal* NestDrags::aimed_at() const {
    for (const std::string& key : mover_.loops().hand().aim()) {
        if (const auto found = legal_.find(key); found != legal_.end()) {
            return &found->second;
        }
        if (search_.is_running()) {
            break;
        }
    }
    return nullptr;
}

void NestDrags::follow() {
    const QWidget& viewport = *mover_.loops().viewport();
    const QPoint pointer = mover_.loops().hand().pointer();
    const Proposal* aimed = aimed_at();
    if (!is_dropped_) {
        // Where there is room beside the pane, the note hides no place there.
        const bool has_room = viewport.mapTo(viewport.window(), QPoint()).x() >= room_for_note;
        mover_.note().follow(viewport, has_room ? QPoint(0, pointer.y() - 36) : pointer,
                             aimed ? note_of(*aimed) : words_for_illegal_place());
    } else if (aimed) {
        const Proposal proposal = *aimed;
        stop();
        mover_.take(proposal, viewport.mapToGlobal(pointer));
    } else if (!search_.is_running()) {
        stop();
    }
}

GestureNote::Words NestDrags::words_for_illegal_place() {
    if (!from_) {
        return mover_.why_not_current();
    }
    const std::vector<std::string>& aim = mover_.loops().hand().aim();
    const bool is_loop = dragged_.kind == SubjectKind::Loop;
    const QString name = QString::fromStdString(is_loop ? dragged_.node->as<Nest::Loop>()->name
                                                        : from_->pipeline->funcs[dragged_.func].name);
    const auto plain = [&](const QString& detail) {
        return GestureNote::Words{GestureNote::Mood::Plain, name, detail};
    };
    if (!is_loop && from_->pipeline->output_of(dragged_.func)) {
        return plain("An output is computed at the root, into the caller's buffer");
    }
    const Nest::Node* place = aim.empty() ? nullptr : node_with_key(from_->nest.roots, aim.back());
    if (search_.is_running() || aim.empty() || place == dragged_.node) {
        return plain(search_.is_running() ? "Trying places…"
                     : legal_.empty()     ? "No other place is legal"
                                          : "Let go on a lit place");
    }
    if (is_loop && place->stage != dragged_.node->stage) {
        return plain("A loop changes places only with those of its own stage");
    }
    const std::string& key = aim.back();
    if (!refusals_.contains(key)) {
        explanation_.start([this, key, from = from_, move = move_meant(*from_, dragged_, place),
                            here = plain("It is here already")](const auto& stop, const Legwork::Post& post) {
            const Proposal tried = propose(from, move, stop);
            post([this, key, words = tried ? here : note_of(tried)] {
                refusals_[key] = words;
                follow();
            });
        });
    }
    return refusals_.contains(key) ? refusals_.at(key) : plain("Let go on a lit place");
}

void NestDrags::end(bool dropped) {
    mover_.note().hide();
    explanation_.cancel();
    is_dropped_ = dropped;
    dropped ? follow() : stop();
}

void NestDrags::stop() {
    search_.cancel();
    explanation_.cancel();
    legal_.clear();
    refusals_.clear();
    is_dropped_ = false;
}

} // namespace lw
