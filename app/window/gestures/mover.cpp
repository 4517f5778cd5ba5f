#include "app/window/gestures/mover.h"

#include "app/window/gestures/nest_paths.h"
#include "app/window/main_window.h"
#include "app/window/playback/stand_in.h"
#include "app/window/steps/steps.h"
#include "app/window/workbench.h"
#include "engine/pipeline/pipeline.h"
#include "views/editor/code_edit.h"
#include "views/loops/loops_view.h"

namespace lw {
namespace {

/// A key that is held down must not go on working long after it is let go.
constexpr size_t most_waiting = 4;

std::optional<std::pair<StageName, std::string>> factor_changed_by(const Move& move) {
    const auto* change = std::get_if<Move::SetFactor>(&move.action);
    return change ? std::optional(std::pair(move.stage, change->loop)) : std::nullopt;
}

} // namespace

Mover::Mover(MainWindow& window)
    : QObject(&window.workbench()), window_(window), note_(new GestureNote(window.workbench())) {
    LiveLink& link = window.link();
    connect(&link, &LiveLink::submitted, this, [this] { has_failed_ = false; });
    connect(&link, &LiveLink::lowered, this, [this](const Version& version) {
        version_ = version;
        // Later, so that all who follow the link have seen this revision before the next begins.
        QTimer::singleShot(0, this, &Mover::advance);
    });
    connect(&link, &LiveLink::failed, this, [this] {
        has_failed_ = !current();
        advance();
    });
    connect(&window.workbench(), &Workbench::results_forgotten, this, [this] {
        version_.reset();
        waiting_.clear();
        legwork_.cancel();
        note_->hide();
    });
}

SourceTabs& Mover::sources() const {
    return window_.workbench().sources();
}

CodeEdit& Mover::code() const {
    return sources().front().code();
}

LoopsView& Mover::loops() const {
    return *nests()[window_.stand_in().shown() ? 1 : 0];
}

std::array<LoopsView*, 2> Mover::nests() const {
    return {&window_.workbench().view<LoopsView>(PaneKind::Loops), &window_.stand_in().loops()};
}

NestSubject Mover::own_subject(const Version& version, const NestSubject& shown) const {
    const StandIn::Version* stand_in = window_.stand_in().shown();
    if (!stand_in || !shown) {
        return shown;
    }
    const Nest::Node* node = node_with_key(version->nest.roots, shown.node->key);
    if (!node || !shown.func || stand_in->likeness == StandIn::Likeness::OtherLoops) {
        return {};
    }
    // The stand-in may be of the text before, whose ids are others.
    const FuncId func = func_named(stand_in->lowered->pipeline->funcs[shown.func].name, window_.selection().roster());
    return func ? NestSubject{shown.kind, node, func} : NestSubject();
}

GestureNote::Words Mover::why_not_own() const {
    const StandIn::Version* stand_in = window_.stand_in().shown();
    if (stand_in && stand_in->likeness == StandIn::Likeness::OtherLoops) {
        return {GestureNote::Mood::Refused, "This nest is of a part of the schedule",
                "Go to the last step to change it here, or edit the source."};
    }
    return {GestureNote::Mood::Refused, "The document's own nest has no such row",
            "It differs at the full size. Change it under the Image tab, or in the source."};
}

bool Mover::declines_factors() {
    const StandIn::Version* stand_in = window_.stand_in().shown();
    const bool is_scaled = stand_in && stand_in->likeness == StandIn::Likeness::OtherFactors;
    if (is_scaled) {
        tell({GestureNote::Mood::Refused, "These factors are scaled down", "Change the written ones in the source."});
    }
    return is_scaled;
}

Mover::Version Mover::current() const {
    const bool is_current =
        version_ && version_->revision == window_.link().revision() && window_.is_at(version_->request);
    return is_current ? version_ : nullptr;
}

GestureNote::Words Mover::why_not_current() const {
    if (has_failed_) {
        return {GestureNote::Mood::Refused, "The nest is out of date", "Mend the error that Problems shows, or undo."};
    }
    return {GestureNote::Mood::Plain, "The source is still being read", {}};
}

void Mover::when_current(std::function<void(const Version&)> gesture) {
    if (waiting_.size() < most_waiting) {
        waiting_.push_back(std::move(gesture));
    }
    advance();
}

void Mover::advance() {
    while (!waiting_.empty() && !legwork_.is_running() && !is_asking_) {
        const Version version = current();
        if (!version) {
            if (has_failed_) {
                waiting_.clear();
                tell(why_not_current());
            }
            return;
        }
        const auto gesture = std::move(waiting_.front());
        waiting_.pop_front();
        gesture(version);
    }
}

void Mover::tell(GestureNote::Words words) {
    if (words.refused) {
        offer_why(window_, words.refused);
        words.detail += " Ctrl+Shift+Y shows why.";
    }
    Workbench& bench = window_.workbench();
    const bool is_in_nest = bench.is_in_sight(PaneKind::Loops) && !code().hasFocus();
    note_->flash(is_in_nest ? static_cast<QWidget&>(loops()) : bench, std::move(words));
}

void Mover::make(Search search) {
    const auto found = std::make_shared<Proposal>();
    legwork_.start([found, search = std::move(search)](const auto& stop, const auto&) { *found = search(stop); },
                   [this, found](const QString& fault) {
                       if (!fault.isEmpty()) {
                           tell({GestureNote::Mood::Refused, fault, {}});
                       } else if (!*found || !found->offer.attempt.shared) {
                           tell(note_of(*found));
                       }
                       if (*found) {
                           take(*found, loops().viewport()->mapToGlobal(loops().subject_point()));
                       }
                       advance();
                   });
}

void Mover::take(const Proposal& proposal, QPoint on_screen) {
    const bool was_answered = factor_for_all_ && factor_for_all_ == factor_changed_by(proposal.offer.move);
    if (!proposal.offer.attempt.shared || was_answered) {
        write(proposal);
        return;
    }
    Move alone = proposal.offer.move;
    alone.reach = Move::Reach::OnlyThisStage;
    const auto only = std::make_shared<Proposal>();
    legwork_.start(
        [only, from = proposal.from, alone](const auto& stop, const auto&) { *only = propose(from, alone, stop); },
        [this, proposal, only, on_screen](const QString& fault) {
            only->offer.attempt.refusal += fault.toStdString();
            ask_for_reach(proposal, *only, on_screen);
        });
}

void Mover::ask_for_reach(const Proposal& all, const Proposal& only, QPoint on_screen) {
    const QString own = QString::fromStdString(all.offer.move.stage.func);
    const auto row_for = [this](const Proposal& proposal, const QString& title) {
        PickRow row = row_of(proposal);
        row.group.clear();
        row.title = title;
        if (proposal) {
            row.remark = "This line schedules several stages";
            row.act = [this, proposal] {
                is_asking_ = false;
                write(proposal);
                advance();
            };
        }
        return row;
    };
    auto* question = new Picker(&window_.workbench(), look_for_moves(QString::fromStdString(all.offer.label)));
    question->set_rows({row_for(all, "Change " + others_touched(all) + " too"), row_for(only, "Change only " + own)});
    connect(question, &Picker::dismissed, this, [this] {
        is_asking_ = false;
        waiting_.clear();
        sources().end_draft(false);
    });
    is_asking_ = true;
    note_->hide();
    question->open_at(on_screen);
}

void Mover::write(const Proposal& proposal) {
    const Attempt& attempt = proposal.offer.attempt;
    factor_for_all_ = attempt.shared ? factor_changed_by(proposal.offer.move) : std::nullopt;
    const CodeEdit* edited = sources().code_of(*proposal.from->sources, attempt.edit.file);
    // A scrub has its edit in place already.
    const bool is_written = edited && edited->text().toStdString() == attempt.text;
    sources().end_draft(is_written);
    if (is_written) {
        return;
    }
    if (!window_.is_at(proposal.from->request) || !sources().apply(*proposal.from->sources, attempt.edit)) {
        tell({GestureNote::Mood::Refused, QString::fromStdString(proposal.offer.label),
              edited ? "The source has changed since." : "Its file cannot be opened in the editor."});
    }
}

} // namespace lw
