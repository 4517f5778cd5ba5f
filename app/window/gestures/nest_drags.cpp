#include "app/window/gestures/nest_drags.h"

#include "app/window/gestures/nest_paths.h"
#include "engine/pipeline/pipeline.h"
#include "views/loops/loops_view.h"
#include "views/loops/nest_hand.h"

namespace lw {
namespace {

using DraggedKind = NestSubject::Kind;

constexpr int room_for_note = 360;

/// What a drop on a loop, or at the root for none, would mean.
Move move_meant(const LoweredResult& from, const NestSubject& dragged, const Nest::Node* place) {
    if (dragged.kind == DraggedKind::Loop) {
        const bool goes_inward = !path_to(dragged.node->children, *place).empty();
        return goes_inward ? exchange_of(from, *dragged.node, *place) : exchange_of(from, *place, *dragged.node);
    }
    Move::Level level;
    if (place) {
        level = {LoopLevel::Kind::Loop, from.pipeline->funcs[place->func].name, place->as<Nest::Loop>()->name};
    }
    const StageName stage{from.pipeline->funcs[dragged.func].name};
    return dragged.kind == DraggedKind::Storage ? Move{stage, Move::Store{level}} : Move{stage, Move::Compute{level}};
}

} // namespace

void find_drops(const LoweredResult& from, const NestSubject& dragged, const DropSink& sink,
                const std::stop_token& stop) {
    if (dragged.kind == DraggedKind::Loop) {
        loop_drops(from, *dragged.node, sink, stop);
    } else if (dragged.kind == DraggedKind::Storage) {
        store_drops(from, dragged.func, sink, stop);
    } else {
        compute_drops(from, dragged.func, sink, stop);
    }
}

NestDrags::NestDrags(Mover& mover) : QObject(&mover), mover_(mover) {
    for (const LoopsView* nest : mover.nests()) {
        connect(&nest->hand(), &NestHand::drag_began, this, &NestDrags::begin);
        connect(&nest->hand(), &NestHand::drag_moved, this, &NestDrags::follow);
        connect(&nest->hand(), &NestHand::drag_ended, this, &NestDrags::end);
    }
}

void NestDrags::begin(const NestSubject& shown) {
    stop();
    from_ = mover_.current();
    dragged_ = from_ ? mover_.own_subject(from_, shown) : shown;
    if (!from_ || !dragged_) {
        from_.reset();
        return;
    }
    const auto search = [this, from = from_, subject = dragged_](const std::stop_token& stop,
                                                                 const Legwork::Post& post) {
        const Prediction before = predict(*from);
        const auto found = [&](Drop drop) {
            post([this, key = drop.key, proposal = Proposal{from, before, std::move(drop.offer)}] {
                add_legal(key, proposal);
                follow();
            });
        };
        find_drops(*from, subject, found, stop);
    };
    search_.start(search, [this](const QString&) { follow(); });
}

void NestDrags::add_legal(const std::string& key, const Proposal& proposal) {
    legal_[key] = proposal;
    mover_.loops().hand().light(key, drop_figures_of(proposal));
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
        try_aimed_place();
        // Where there is room beside the pane, the note hides no place there.
        const bool has_room = viewport.mapTo(viewport.window(), QPoint()).x() >= room_for_note;
        mover_.note().follow(viewport, has_room ? QPoint(0, pointer.y() - 36) : pointer,
                             aimed ? note_of(*aimed) : words_for_illegal_place());
    } else if (aimed) {
        const Proposal proposal = *aimed;
        stop();
        mover_.take(proposal, viewport.mapToGlobal(pointer));
    } else if (!search_.is_running()) {
        if (GestureNote::Words words = words_for_illegal_place(); words.refused) {
            mover_.tell(std::move(words));
        }
        stop();
    }
}

void NestDrags::try_aimed_place() {
    const std::vector<std::string>& aim = mover_.loops().hand().aim();
    if (!from_ || aim.empty() || aim.back() == tried_ || legal_.contains(aim.back()) ||
        refusals_.contains(aim.back())) {
        return;
    }
    const Nest::Node* place = node_with_key(from_->nest.roots, aim.back());
    const bool is_loop = dragged_.kind == DraggedKind::Loop;
    // A stand-in can have a loop that the document's own nest leaves out.
    if (place == dragged_.node || (!place && !aim.back().empty())) {
        return;
    }
    // The search moves a loop where this exchanges two, so only the search can say that it is legal.
    if (is_loop && (search_.is_running() || place->stage != dragged_.node->stage)) {
        return;
    }
    tried_ = aim.back();
    trial_.start([this, is_loop, key = aim.back(), from = from_,
                  move = move_meant(*from_, dragged_, place)](const auto& stop, const Legwork::Post& post) {
        post([this, is_loop, key, proposal = propose(from, move, stop)] {
            if (!proposal) {
                refusals_[key] = note_of(proposal);
            } else if (!is_loop) {
                add_legal(key, proposal);
            }
            follow();
        });
    });
}

GestureNote::Words NestDrags::words_for_illegal_place() const {
    if (!from_) {
        return dragged_ ? mover_.why_not_current() : mover_.why_not_own();
    }
    const std::vector<std::string>& aim = mover_.loops().hand().aim();
    const bool is_loop = dragged_.kind == DraggedKind::Loop;
    GestureNote::Words words{.title = QString::fromStdString(is_loop ? dragged_.node->as<Nest::Loop>()->name
                                                                     : from_->pipeline->funcs[dragged_.func].name)};
    if (!is_loop && from_->pipeline->output_of(dragged_.func)) {
        words.detail = "An output is computed at the root, into the caller's buffer";
    } else if (!aim.empty() && refusals_.contains(aim.back())) {
        words = refusals_.at(aim.back());
    } else if (search_.is_running()) {
        words.detail = "Trying places…";
    } else if (legal_.empty()) {
        words.detail = "No other place is legal";
    } else {
        words.detail = is_loop ? "Let go on another loop of its stage" : "Let go on a lit place";
    }
    return words;
}

void NestDrags::end(bool dropped) {
    mover_.note().hide();
    is_dropped_ = dropped;
    dropped ? follow() : stop();
}

void NestDrags::stop() {
    search_.cancel();
    trial_.cancel();
    legal_.clear();
    refusals_.clear();
    tried_.reset();
    is_dropped_ = false;
}

} // namespace lw
