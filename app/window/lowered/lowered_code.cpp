#include "app/window/lowered/lowered_code.h"

#include "app/window/main_window.h"
#include "app/window/workbench.h"
#include "engine/analysis/listing/pass_listing.h"
#include "engine/live/readings/reading_of.h"
#include "views/listing/listing_area.h"
#include "views/listing/lowered/lowered_view.h"
#include "views/listing/lowered/pass_strip.h"

#include <algorithm>

namespace lw {
namespace {

constexpr PaneKind heated_panes[] = {PaneKind::Lowered, PaneKind::Llvm, PaneKind::Assembly};

std::vector<PassStop> stops_of(const LoweredResult& result) {
    const LoweredReading reading = reading_of(result);
    std::vector<PassStop> stops;
    for (const PassResult& pass : result.lowered->passes) {
        stops.push_back({QString::fromUtf8(pass.name), QString::fromUtf8(pass.summary), pass.ms,
                         pass_acts(reading, static_cast<int>(stops.size()))});
    }
    return stops;
}

std::shared_ptr<const Listing> changes_of(const LoweredResult& result, int pass, bool with_removals) {
    LoweredReading reading = reading_of(result);
    const Listing before = list_pass(reading, pass - 1);
    Listing after = list_pass(reading, pass);
    return std::make_shared<const Listing>(with_removals ? with_all_changes(before, after)
                                                         : with_additions(before, std::move(after)));
}

} // namespace

LoweredCode::LoweredCode(MainWindow& window)
    : QObject(&window), window_(window), bench_(window.workbench()),
      view_(bench_.view<LoweredView>(PaneKind::Lowered)) {
    const LiveLink& link = window.link();
    connect(&link, &LiveLink::lowered, this, &LoweredCode::take_lowered);
    connect(&link, &LiveLink::measured, this, [this](const auto& result) { take_measured(*result); });
    connect(&link, &LiveLink::listed, this, &LoweredCode::take_listing);
    connect(&bench_, &Workbench::results_forgotten, this, &LoweredCode::forget);
    connect(&bench_, &Workbench::sight_changed, this, &LoweredCode::catch_up);
    connect(&view_.passes(), &PassStrip::valueChanged, this, &LoweredCode::choose_pass);
    connect(&view_, &LoweredView::note_wanted, this, &LoweredCode::explain);
}

template <typename Work, typename Done>
void LoweredCode::fetch(Legwork& legwork, const Work& work, const Done& done) {
    const auto deliver = [work, done](const std::stop_token&, const Legwork::Post& post) {
        post([done, made = work()] { done(made); });
    };
    legwork.start(deliver, [this](const QString& fault) {
        if (!fault.isEmpty()) {
            pass_name_ = {};
            bench_.excuse(PaneKind::Lowered, {"This code could not be explained", fault});
        }
    });
}

void LoweredCode::take_lowered(const std::shared_ptr<const LoweredResult>& result) {
    lowered_ = result;
    for (Legwork* legwork : {&finding_stops_, &listing_pass_, &explaining_, &ranking_loops_}) {
        legwork->cancel();
    }
    // The finished code is there already. Any other is made only while someone looks.
    if (pass_name_.empty() && !shows_diff_) {
        list_chosen_pass();
    }
    catch_up();
}

void LoweredCode::take_measured(const MeasuredResult& result) {
    // The picture can be ready before the first samples are.
    if (result.profile.samples > 0 || !result.profile.device_work.empty()) {
        timed_ = {result.revision, std::make_shared<const Profile>(result.profile), result.samples};
        std::ranges::for_each(heated_panes, [this](PaneKind kind) { heat_up(kind); });
    }
}

void LoweredCode::take_listing(const std::shared_ptr<const ListingResult>& result) {
    if (result->kind == ListingKind::Llvm || result->kind == ListingKind::Assembly) {
        const PaneKind kind = result->kind == ListingKind::Llvm ? PaneKind::Llvm : PaneKind::Assembly;
        shown_[kind].heating.cancel();
        shown_[kind].revision = result->listing.lines.empty() ? 0 : result->revision;
        shown_[kind].listing = {result, &result->listing};
        heat_up(kind);
    }
}

void LoweredCode::forget() {
    take_lowered(nullptr);
    timed_ = {};
    pass_name_ = {};
}

void LoweredCode::catch_up() {
    if (lowered_ && bench_.is_in_sight(PaneKind::Lowered)) {
        if (code_revision_ != lowered_->revision) {
            list_chosen_pass();
        }
        if (std::exchange(stops_revision_, lowered_->revision) != lowered_->revision) {
            fetch(
                finding_stops_, [result = lowered_] { return stops_of(*result); },
                [this](const auto& stops) { view_.passes().set_stops(stops, chosen_pass()); });
        }
    }
    std::ranges::for_each(heated_panes, [this](PaneKind kind) { heat_up(kind); });
}

int LoweredCode::chosen_pass() const {
    const std::vector<PassResult>& passes = lowered_->lowered->passes;
    const auto found = std::ranges::find(passes.begin(), passes.end() - 1, pass_name_, &PassResult::name);
    return static_cast<int>(found - passes.begin());
}

void LoweredCode::choose_pass(int pass) {
    if (lowered_) {
        const std::vector<PassResult>& passes = lowered_->lowered->passes;
        pass_name_ = pass + 1 < std::ssize(passes) ? passes[pass].name : "";
        list_chosen_pass();
    }
}

void LoweredCode::set_diff(bool shows_diff) {
    shows_diff_ = shows_diff;
    list_chosen_pass();
}

void LoweredCode::list_chosen_pass() {
    if (!lowered_) {
        return;
    }
    code_revision_ = lowered_->revision;
    const int pass = chosen_pass();
    const StmtId program = lowered_->lowered->passes[pass].program;
    if (pass + 1 == std::ssize(lowered_->lowered->passes) && !shows_diff_) {
        listing_pass_.cancel();
        return show_code({lowered_, &lowered_->listing}, program);
    }
    fetch(
        listing_pass_, [result = lowered_, pass, diff = shows_diff_] { return changes_of(*result, pass, diff); },
        [this, program](const auto& listing) { show_code(listing, program); });
}

void LoweredCode::show_code(std::shared_ptr<const Listing> listing, StmtId program) {
    Shown& shown = shown_[PaneKind::Lowered];
    shown.heating.cancel();
    explaining_.cancel();
    shown.revision = lowered_->revision;
    shown.listing = listing;
    shown.program = program;
    view_.set_listing(std::move(listing));
    if (lowered_->revision == window_.link().revision()) {
        bench_.refresh(PaneKind::Lowered);
    }
    heat_up(PaneKind::Lowered);
}

void LoweredCode::heat_up(PaneKind kind) {
    Shown& shown = shown_[kind];
    const bool is_timed = lowered_ && shown.revision == timed_.revision && timed_.revision == lowered_->revision;
    if (!is_timed || !bench_.is_in_sight(kind) || (kind == PaneKind::Lowered && !shown.program)) {
        return;
    }
    const auto work = [result = lowered_, timed = timed_, listing = shown.listing, program = shown.program] {
        return program ? heat_of_statements(*listing, *result->pipeline->ir, program, *timed.profile, *timed.samples)
                       : heat_of_instructions(*listing, *timed.samples);
    };
    fetch(shown.heating, work,
          [this, kind](const Heat& heat) { bench_.view<ListingView>(kind).area().set_heat(heat); });
}

void LoweredCode::explain(TokenPlace symbol) {
    const Shown& shown = shown_[PaneKind::Lowered];
    if (!lowered_ || shown.revision != lowered_->revision) {
        return;
    }
    const auto work = [result = lowered_, listing = shown.listing, symbol] {
        return explain_symbol(reading_of(*result), *listing, symbol.line, symbol.token);
    };
    fetch(explaining_, work, [this, symbol](const std::optional<SymbolNote>& note) {
        if (note) {
            view_.show_note(symbol, *note);
        }
    });
}

bool LoweredCode::bring_forward() {
    const bool is_covered = bench_.pane(PaneKind::Lowered).cover() != nullptr;
    const bool was_in_sight = bench_.is_in_sight(PaneKind::Lowered) && !is_covered;
    if (is_covered) {
        // Passes, symbols and heat are those of the document's own code, which a stand-in hides.
        bench_.bring_forward(PaneKind::Image);
    }
    if (!was_in_sight) {
        bench_.focus(&bench_.pane(PaneKind::Lowered));
    }
    return was_in_sight;
}

void LoweredCode::step_pass(bool forward) {
    if (bring_forward()) {
        view_.passes().step_to_change(forward);
    }
}

void LoweredCode::explain_next_symbol() {
    bring_forward();
    bench_.focus(&bench_.pane(PaneKind::Lowered));
    view_.area().point_at_next_symbol();
}

void LoweredCode::go_to_hottest_loop(bool next) {
    if (!lowered_ || timed_.revision != lowered_->revision) {
        return;
    }
    const auto work = [result = lowered_, timed = timed_] {
        const Listing& code = result->listing;
        return hot_loops(code, heat_of_statements(code, *result->pipeline->ir, result->lowered->program, *timed.profile,
                                                  *timed.samples));
    };
    fetch(ranking_loops_, work, [this, next](const std::vector<int>& loops) { select_loop(loops, next); });
}

void LoweredCode::select_loop(const std::vector<int>& loops, bool next) {
    const std::vector<Listing::Line>& lines = lowered_->listing.lines;
    const auto current =
        std::ranges::find(loops, window_.selection().current().stmt, [&](int at) { return lines[at].stmt; });
    const size_t rank = next && current != loops.end() ? (current - loops.begin() + 1) % loops.size() : 0;
    const auto shows_code = [&](const PaneInfo& info) {
        return (info.needs == PaneInfo::Needs::Listing || info.kind == PaneKind::Exported) &&
               bench_.is_in_sight(info.kind);
    };
    if (std::ranges::none_of(pane_infos(), shows_code)) {
        bring_forward();
    }
    if (!loops.empty()) {
        const Listing::Line& loop = lines[loops[rank]];
        window_.selection().select({.stage = loop.stage, .place = loop.place, .span = loop.span, .stmt = loop.stmt});
    }
}

} // namespace lw
