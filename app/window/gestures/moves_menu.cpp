#include "app/window/gestures/moves_menu.h"

#include "app/window/bars/top_bar.h"
#include "app/window/main_window.h"
#include "app/window/workbench.h"
#include "engine/front/edit/switched_off.h"
#include "engine/pipeline/pipeline.h"
#include "views/palette/menu_rows.h"

#include <QAction>

#include <algorithm>

namespace lw {
namespace {

std::vector<int64_t*> factors_in(Move& move) {
    const auto plain = [](Move::Factor& factor) {
        factor.times_natural = false;
        return &factor.value;
    };
    std::vector<int64_t*> factors;
    if (auto* split = std::get_if<Move::Split>(&move.action)) {
        factors = {plain(split->factor)};
    } else if (auto* tile = std::get_if<Move::Tile>(&move.action)) {
        factors = {plain(tile->width), plain(tile->height)};
    } else if (auto* mark = std::get_if<Move::Mark>(&move.action); mark && mark->kind != LoopKind::Serial) {
        mark->factor = Move::Factor{};
        factors = {plain(*mark->factor)};
    } else if (auto* change = std::get_if<Move::SetFactor>(&move.action)) {
        factors = {&change->value};
    } else if (auto* block = std::get_if<Move::GpuTile>(&move.action)) {
        for (int64_t& threads : block->threads) {
            factors.push_back(&threads);
        }
    }
    return factors;
}

QString heading_of(const LoweredResult& from, const NestSubject& subject) {
    QString name = QString::fromStdString(subject.node->name);
    switch (subject.kind) {
    case NestSubject::Kind::Loop:
        return QString("Loop %1 of %2").arg(QString::fromStdString(subject.node->as<Nest::Loop>()->name), name);
    case NestSubject::Kind::Storage:
        return "Storage of " + name;
    case NestSubject::Kind::Inlined:
        return QString::fromStdString(from.pipeline->funcs[subject.func].name) + ", inlined";
    case NestSubject::Kind::Stage:
    case NestSubject::Kind::Other:
        break;
    }
    return name;
}

/// They end the list of a loop.
std::vector<PickRow> rows_beside_moves(MainWindow& window, const NestSubject& subject) {
    std::vector<PickRow> rows;
    if (subject.kind != NestSubject::Kind::Loop) {
        return rows;
    }
    if (window.link().target().api.isEmpty()) {
        rows.push_back({.group = title_of(Offer::Group::Gpu),
                        .title = "Choose a target with a GPU to map it to…",
                        .act = [&window] { window.top_bar().target_box().showMenu(); }});
    }
    if (auto* sweep = window.findChild<QAction*>("sweep"); sweep && sweep->isEnabled()) {
        rows.push_back(row_of_action(*sweep, "Measure"));
    }
    return rows;
}

/// Lives as long as its list.
class MovesMenu : public QObject {
public:
    MovesMenu(Mover& mover, Picker& picker, Mover::Version from, const NestSubject& subject)
        : QObject(&picker), mover_(mover), picker_(picker), from_(std::move(from)), subject_(subject),
          extras_(rows_beside_moves(mover.window(), subject)) {
        connect(&picker, &Picker::filter_changed, this, &MovesMenu::try_typed_factors);
        find_offers();
    }

private:
    void find_offers() {
        const auto search = [this](const std::stop_token& stop, const Legwork::Post& post) {
            const Prediction before = predict(*from_);
            const OfferSink sink = [&](Offer offer) {
                post([this, row = row_for({from_, before, std::move(offer)})] { add(offered_, row); });
            };
            if (subject_.kind == NestSubject::Kind::Inlined) {
                offer_moves(*from_, subject_.func, sink, stop);
            } else {
                offer_moves(*from_, *subject_.node, sink, stop);
            }
            offer_switching_on(sink, stop);
        };
        offers_.start(search, [this](const QString& fault) {
            fault_ = fault;
            show();
        });
        show();
    }

    /// A comment is no part of the pipeline, so it is known by the name that it is written on.
    void offer_switching_on(const OfferSink& sink, const std::stop_token& stop) const {
        const std::string& name = from_->pipeline->funcs[subject_.func].name;
        for (const SwitchedOff& off : switched_off(*from_->sources)) {
            if (off.subject != name && !off.subject.starts_with(name + ".")) {
                continue;
            }
            if (Proposal proposal = propose(from_, {{name}, Move::SwitchOn{off.comment}}, stop)) {
                proposal.offer.group = Offer::Group::Directive;
                sink(std::move(proposal.offer));
            }
        }
    }

    /// Only those are tried that the filter would let through.
    void try_typed_factors(const QString& filter) {
        typed_.clear();
        typed_tries_.cancel();
        const std::vector<int64_t> factors = numbers_in_filter(filter);
        const auto search = [this, filter, factors](const std::stop_token& stop, const Legwork::Post& post) {
            std::set<std::string> seen;
            for (const auto& candidate : candidate_moves(*from_, *subject_.node)) {
                const std::optional<Move> move = with_factors(candidate.second, factors);
                if (move && seen.insert(describe(*move)).second && is_wanted(candidate.first, *move, filter)) {
                    Proposal proposal = propose(from_, *move, stop);
                    proposal.offer.group = candidate.first;
                    post([this, row = row_for(proposal)] { add(typed_, row); });
                }
            }
        };
        if (!factors.empty() && subject_.kind != NestSubject::Kind::Inlined) {
            typed_tries_.start(search, [this](const QString&) { show(); });
        }
        show();
    }

    static bool is_wanted(Offer::Group group, const Move& move, const QString& filter) {
        const PickRow row{title_of(group), QString::fromStdString(describe(move))};
        return !arrange_picks({row}, filter, 1, {}).empty();
    }

    PickRow row_for(Proposal proposal) const {
        PickRow row = row_of(proposal);
        // A list of whole lowered programs would be heavy, and the edit is all that is still needed.
        proposal.offer.attempt.lowered.reset();
        if (proposal) {
            row.act = [&mover = mover_, proposal, corner = corner_] { mover.take(proposal, *corner); };
        }
        return row;
    }

    void add(std::vector<PickRow>& rows, const PickRow& row) {
        rows.push_back(row);
        show();
    }

    void show() {
        std::vector<PickRow> rows = typed_;
        std::ranges::copy_if(offered_, std::back_inserter(rows), [this](const PickRow& row) {
            return std::ranges::count(typed_, row.title, &PickRow::title) == 0;
        });
        if (!offers_.is_running()) {
            rows.insert(rows.end(), extras_.begin(), extras_.end());
        }
        *corner_ = picker_.pos();
        picker_.set_rows(std::move(rows));
        const bool is_busy = offers_.is_running() || typed_tries_.is_running();
        picker_.set_status(is_busy            ? "Trying moves…"
                           : fault_.isEmpty() ? "No such move is offered here"
                                              : fault_,
                           is_busy);
    }

    Mover& mover_;
    Picker& picker_;
    const Mover::Version from_;
    const NestSubject subject_;
    /// Where the list is, and where a question about one of its moves opens after it has gone.
    const std::shared_ptr<QPoint> corner_ = std::make_shared<QPoint>();
    std::vector<PickRow> offered_;
    std::vector<PickRow> typed_;
    std::vector<PickRow> extras_;
    QString fault_;
    /// Last, so that their threads end before the rest goes.
    Legwork offers_;
    Legwork typed_tries_;
};

} // namespace

std::optional<Move> with_factors(Move move, const std::vector<int64_t>& factors) {
    const std::vector<int64_t*> places = factors_in(move);
    if (factors.empty() || factors.size() > places.size()) {
        return std::nullopt;
    }
    for (size_t index = 0; index < places.size(); index++) {
        *places[index] = factors[std::min(index, factors.size() - 1)];
    }
    return move;
}

void open_moves_menu(Mover& mover, const Mover::Version& from, const NestSubject& subject, QPoint on_screen,
                     const QString& filter) {
    Picker::Look look = look_for_moves(heading_of(*from, subject));
    const bool is_loop = subject.kind == NestSubject::Kind::Loop;
    look.placeholder = is_loop ? "Type to filter, or for any factor: split 48, tile 256 64" : "Type to filter";
    look.group_width = 76;
    look.most_in_group = 3;
    for (const Offer::Group group : {Offer::Group::Kind, Offer::Group::Compute}) {
        look.open_groups.insert(title_of(group));
    }
    auto* picker = new Picker(&mover.window().workbench(), std::move(look));
    mover.note().hide();
    picker->open_at(on_screen);
    new MovesMenu(mover, *picker, from, subject);
    picker->set_filter(filter);
}

} // namespace lw
