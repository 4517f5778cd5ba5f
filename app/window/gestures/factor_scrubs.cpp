#include "app/window/gestures/factor_scrubs.h"

#include "app/window/main_window.h"
#include "app/window/sources/source_tabs.h"
#include "views/loops/loops_view.h"
#include "views/loops/nest_hand.h"

#include <algorithm>

namespace lw {
namespace {

std::optional<FactorScale> scale_at(const LoweredResult& version, const Nest::Node& node) {
    const auto* loop = node.as<Nest::Loop>();
    return loop ? factor_scale(version, stage_at(version, node), loop->name) : std::nullopt;
}

void add_handles(const LoweredResult& version, const std::vector<Nest::Node>& nodes, std::set<std::string>& keys) {
    for (const Nest::Node& node : nodes) {
        if (scale_at(version, node)) {
            keys.insert(node.key);
        }
        add_handles(version, node.children, keys);
    }
}

} // namespace

Proposal propose_factor(const Mover::Version& from, const Nest::Node& loop, Travel travel,
                        const std::stop_token& stop) {
    const std::string& name = loop.as<Nest::Loop>()->name;
    const std::optional<FactorScale> scale = scale_at(*from, loop);
    if (!scale) {
        return refusal_of(name + " has no factor", "no split by a known number made it");
    }
    const int64_t value = std::max<int64_t>(travelled(scale->value / scale->step, travel), 1) * scale->step;
    const Move move{stage_at(*from, loop), Move::SetFactor{name, value}};
    if (value == scale->value) {
        return {.offer = {.move = move, .label = describe(move), .attempt = {.refusal = "it is that already"}}};
    }
    return propose(from, move, stop);
}

FactorScrubs::FactorScrubs(Mover& mover) : QObject(&mover), mover_(mover) {
    connect(&mover.window().link(), &LiveLink::lowered, this, &FactorScrubs::find_handles);
    for (const LoopsView* nest : mover.nests()) {
        connect(&nest->hand(), &NestHand::scrub_began, this, &FactorScrubs::begin);
        connect(&nest->hand(), &NestHand::scrub_moved, this, &FactorScrubs::move);
        connect(&nest->hand(), &NestHand::scrub_ended, this, &FactorScrubs::end);
    }
}

void FactorScrubs::find_handles(const Mover::Version& version) {
    handles_.start([this, version](const auto&, const Legwork::Post& post) {
        std::set<std::string> keys;
        add_handles(*version, version->nest.roots, keys);
        post([this, keys] {
            for (const LoopsView* nest : mover_.nests()) {
                nest->hand().set_scrubbable(keys);
            }
        });
    });
}

void FactorScrubs::begin(const NestSubject& loop) {
    if (step_.is_running()) {
        step_.cancel();
        end(true);
    }
    from_ = mover_.current();
    loop_ = from_ ? mover_.own_subject(from_, loop).node : nullptr;
    drafted_ = {};
    is_let_go_ = false;
    if (!from_) {
        mover_.tell(mover_.why_not_current());
    } else if (!loop_) {
        from_.reset();
        mover_.tell(mover_.why_not_own());
    } else if (mover_.declines_factors()) {
        from_.reset();
    }
}

void FactorScrubs::move(Travel travel) {
    if (!from_) {
        return;
    }
    const auto step = [this, from = from_, loop = loop_, travel](const auto& stop, const Legwork::Post& post) {
        const Proposal proposal = propose_factor(from, *loop, travel, stop);
        const auto* change = std::get_if<Move::SetFactor>(&proposal.offer.move.action);
        const bool is_back = change && change->value == scale_at(*from, *loop)->value;
        post([this, proposal, is_back] { show(proposal, is_back); });
    };
    step_.start(step, [this](const QString&) {
        if (is_let_go_) {
            end(true);
        }
    });
}

void FactorScrubs::show(const Proposal& proposal, bool is_back) {
    if (proposal || is_back) {
        drafted_ = proposal;
        const FileId file = scale_at(*from_, *loop_)->span.file;
        if (CodeEdit* code = mover_.sources().code_of(*from_->sources, file)) {
            mover_.sources().bring_forward(*code);
            code->draft(QString::fromStdString(is_back ? text_of(*from_, file) : proposal.offer.attempt.text));
        }
    }
    GestureNote::Words words = note_of(proposal);
    if (is_back) {
        words = {GestureNote::Mood::Plain, words.title, "As it was"};
    }
    mover_.note().follow(*mover_.loops().viewport(), mover_.loops().hand().pointer(), words);
}

void FactorScrubs::end(bool kept) {
    is_let_go_ = kept;
    if (!from_ || (kept && step_.is_running())) {
        return;
    }
    step_.cancel();
    from_.reset();
    mover_.note().hide();
    if (const Proposal last = std::exchange(drafted_, {}); kept && last) {
        mover_.take(last, mover_.loops().viewport()->mapToGlobal(mover_.loops().hand().pointer()));
    } else {
        mover_.sources().end_draft(false);
    }
}

} // namespace lw
