#include "app/window/workbench.h"

#include "app/window/arranging.h"
#include "app/window/links.h"
#include "app/window/target/target_offer.h"
#include "engine/pipeline/pipeline.h"
#include "views/common/panes/pane_tabs.h"
#include "views/editor/assist/assistant.h"
#include "views/editor/editor.h"
#include "views/image/image_view.h"
#include "views/inputs/inputs_view.h"
#include "views/listing/listing_view.h"
#include "views/loops/loops_view.h"
#include "views/problems/problems_view.h"
#include "views/profile/profile_view.h"

#include <algorithm>

namespace lw {
namespace {

using Needs = PaneInfo::Needs;

const PaneInfo& info_of(PaneKind kind) {
    return pane_infos()[static_cast<size_t>(kind)];
}

QString heading_for(FailedResult::Phase phase) {
    if (phase == FailedResult::Phase::Text) {
        return "The source has an error";
    }
    return phase == FailedResult::Phase::Bindings ? "An input or size cannot be used" : "The pipeline did not run";
}

} // namespace

Workbench::Workbench(LiveLink& link, Selection& selection) : link_(link), selection_(selection) {
    add_panes();
    sources_ = new SourceTabs((*this)[Group::Source], {{}, &pane(PaneKind::Source), &editor()}, selection);
    keep_arranged(*this);
    patience_.setSingleShot(true);
    connect(&patience_, &QTimer::timeout, this, &Workbench::dim_what_is_behind);
    connect(&link_, &LiveLink::submitted, this, [this] { patience_.start(stale_after); });
    connect(&link_, &LiveLink::lowered, this, &Workbench::show_lowered);
    connect(&link_, &LiveLink::not_run, this, &Workbench::take_times_away);
    connect(&link_, &LiveLink::measured, this, &Workbench::show_measured);
    connect(&link_, &LiveLink::listed, this, &Workbench::show_listing);
    connect(&link_, &LiveLink::verified, this, &Workbench::show_verdict);
    connect(&link_, &LiveLink::failed, this, &Workbench::show_failure);
    connect(this, &PaneLayout::sight_changed, this, &Workbench::ask_for_listings);
    connect(&view<InputsView>(PaneKind::Inputs), &InputsView::binding_changed, this, &Workbench::binding_changed);
    connect(&view<ProblemsView>(PaneKind::Problems), &ProblemsView::span_chosen, this, &Workbench::go_to_problem);
    connect(&view<ProblemsView>(PaneKind::Problems), &ProblemsView::fix_chosen, this, &Workbench::apply_fix);
}

void Workbench::add_panes() {
    for (const PaneInfo& info : pane_infos()) {
        Pane* added = panes_.emplace_back(new Pane(info.make_view(selection_)));
        added->view()->setObjectName(info.title);
        (*this)[info.group].add(info.title, added);
    }
    set_tools(PaneKind::Image, view<ImageView>(PaneKind::Image).tools());
}

void Workbench::add_offer(QAction* action) {
    for (const PaneKind kind : {PaneKind::Loops, PaneKind::Image}) {
        pane(kind).set_action(action);
    }
}

Editor& Workbench::editor() const {
    return view<Editor>(PaneKind::Source);
}

CodeEdit& Workbench::code() const {
    return editor().code();
}

void Workbench::forget_results() {
    shown_.clear();
    excused_.clear();
    lowered_.reset();
    selection_.set_roster({});
    view<LoopsView>(PaneKind::Loops).set_profile(nullptr);
    view<ImageView>(PaneKind::Image).clear();
    view<ImageView>(PaneKind::Image).tools()->setEnabled(false);
    show_problems({}, {});
    explain_empty_panes("Reading the source…", {});
    emit results_forgotten();
}

void Workbench::show_links(const LoweredResult& result) {
    const SourceLinks links = source_links_of(result);
    const assist::Facts facts = assist::facts_of(*result.pipeline, (*result.sources)[FileId{0}]);
    sources_->annotate(*result.sources, [&](CodeEdit& each, const ReadText& read) {
        each.set_links(read, links);
        each.set_untaken(read, result.pipeline->untaken_branches);
        each.assistant().set_facts(&each == &code() ? facts : facts_for(facts, result, read.ids));
    });
}

void Workbench::show_heat(const Sources& sources, const std::vector<LineHeat>& heat) {
    sources_->annotate(sources, [&](CodeEdit& each, const ReadText& read) { each.set_heat(read, heat); });
}

void Workbench::show_lowered(const std::shared_ptr<const LoweredResult>& result) {
    lowered_ = result;
    emit files_read(*result->sources, true);
    selection_.set_roster(roster_of(*result));
    show_links(*result);
    view<LoopsView>(PaneKind::Loops).set_nest({result, &result->nest});
    refresh(PaneKind::Loops);
    show_parameters(result->parameters);
    show_problems(result->diagnostics, *result->sources);
    excused_.clear();
    for (const PaneInfo& info : pane_infos()) {
        if (const std::optional<Excuse> reason = excuse_for(info, link_.target(), result->nest.has_kernels)) {
            excuse(info.kind, *reason);
        }
    }
    explain_empty_panes("Compiling…", {});
    ask_for_listings();
}

void Workbench::take_times_away() {
    view<LoopsView>(PaneKind::Loops).set_profile(nullptr);
    view<LoopsView>(PaneKind::Loops).set_stand_in({});
    view<ImageView>(PaneKind::Image).tools()->setEnabled(false);
    show_heat(*lowered_->sources, {});
}

void Workbench::show_measured(const std::shared_ptr<const MeasuredResult>& result) {
    view<ImageView>(PaneKind::Image).set_result(*result);
    view<ImageView>(PaneKind::Image).tools()->setEnabled(true);
    view<InputsView>(PaneKind::Inputs).set_arrays(result->inputs);
    refresh(PaneKind::Image);
    // The picture can be ready before the first samples are.
    if (result->profile.samples == 0 && result->profile.device_work.empty() && !result->settled) {
        explain_empty_panes("Measuring…", {});
        return;
    }
    // A copy, so that a view that keeps it does not keep the run's buffers too.
    const auto profile = std::make_shared<const Profile>(result->profile);
    const TargetFacts& target = link_.target();
    view<LoopsView>(PaneKind::Loops).set_stand_in(target.has_stand_in() ? "Vulkan" : "");
    view<ProfileView>(PaneKind::Profile).set_written_for(target.has_stand_in() ? target.api : "");
    view<LoopsView>(PaneKind::Loops).set_profile(profile);
    view<ProfileView>(PaneKind::Profile).set_profile(profile);
    show_heat(*result->lowered->sources, line_heat_of(*profile));
    sources_->change_look([](SourceTabs::Look& look) { look.is_heat_stale = false; });
    refresh(PaneKind::Profile);
}

void Workbench::show_verdict(const std::shared_ptr<const VerifiedResult>& result) {
    if (result->difference) {
        std::vector<Diagnostic> problems{*result->difference};
        problems.insert(problems.end(), result->lowered->diagnostics.begin(), result->lowered->diagnostics.end());
        show_problems(problems, *result->lowered->sources);
    }
}

void Workbench::ask_for_listings() {
    for (const PaneInfo& info : pane_infos()) {
        const bool is_due = info.needs == Needs::Listing && is_fresh(PaneKind::Loops) && !excused_.contains(info.kind);
        if (is_due && is_in_sight(info.kind) && asked_[info.kind] != link_.revision()) {
            asked_[info.kind] = link_.revision();
            link_.request_listing(info.listing);
        }
    }
}

void Workbench::show_listing(const std::shared_ptr<const ListingResult>& result) {
    const PaneInfo& info = *std::ranges::find_if(
        pane_infos(), [&](const PaneInfo& any) { return any.needs == Needs::Listing && any.listing == result->kind; });
    if (result->listing.lines.empty()) {
        excuse(info.kind, excuse_for_empty_listing(result->kind));
    } else {
        view<ListingView>(info.kind).set_listing({result, &result->listing});
        refresh(info.kind);
    }
}

void Workbench::show_failure(const std::shared_ptr<const FailedResult>& result) {
    emit files_read(*result->sources, false);
    std::vector<Diagnostic> problems = result->diagnostics;
    if (is_fresh(PaneKind::Loops)) {
        problems.insert(problems.end(), lowered_->diagnostics.begin(), lowered_->diagnostics.end());
    }
    if (is_fresh(PaneKind::Loops) && !is_fresh(PaneKind::Profile)) {
        view<LoopsView>(PaneKind::Loops).set_profile(nullptr);
    }
    if (result->parameters) {
        show_parameters(*result->parameters);
    }
    show_problems(problems, *result->sources);
    if (!is_fresh(PaneKind::Loops)) {
        excused_.clear();
    }
    if (link_.target().api.isEmpty() && needs_a_gpu(*result)) {
        explain_empty_panes("This schedule needs a GPU target", "The present target has no GPU.");
    } else {
        explain_empty_panes(heading_for(result->phase), "The Problems pane says why.");
    }
    dim_what_is_behind();
}

void Workbench::show_parameters(const Parameters& parameters) {
    view<InputsView>(PaneKind::Inputs).set_parameters(parameters);
    refresh(PaneKind::Inputs);
    if (parameters.inputs.empty() && parameters.scalars.empty() && parameters.generator_params.empty()) {
        pane(PaneKind::Inputs)
            .show_message("sliders", "This pipeline has no inputs",
                          "Each Input, ImageParam and Param gets a row here.");
    }
}

void Workbench::mark_problems(const std::vector<Diagnostic>& problems, const Sources& sources) {
    for (const SourceTabs::Tab& tab : sources_->tabs()) {
        const ReadText read = SourceTabs::as_read(tab, sources);
        const auto is_its_error = [&](const Diagnostic& problem) {
            return problem.severity == Severity::Error && std::ranges::count(read.ids, problem.span.file) > 0;
        };
        tab.code().set_problems(read, problems);
        const bool has_company = sources_->tabs().size() > 1;
        sources_->set_badge(tab, has_company ? static_cast<int>(std::ranges::count_if(problems, is_its_error)) : 0);
    }
}

void Workbench::show_problems(const std::vector<Diagnostic>& problems, const Sources& sources) {
    mark_problems(problems, sources);
    view<ProblemsView>(PaneKind::Problems).set_problems(problems, sources);
    Pane& problems_pane = pane(PaneKind::Problems);
    if (view<ProblemsView>(PaneKind::Problems).count() == 0) {
        problems_pane.show_message("check-circle", "No problems", "Errors and warnings appear here as you type.");
    } else {
        problems_pane.show_view();
    }

    const auto count = [&](Severity severity) { return std::ranges::count(problems, severity, &Diagnostic::severity); };
    const bool has_errors = count(Severity::Error) > 0;
    const auto mild_color = count(Severity::Warning) > 0 ? &Theme::warn : &Theme::accent;
    PaneTabs& tabs = group_of(&problems_pane);
    set_badge(PaneKind::Problems, static_cast<int>(problems.size()), has_errors ? &Theme::bad : mild_color);
    if (has_errors && tabs.current() != &problems_pane &&
        !view<InputsView>(PaneKind::Inputs).isAncestorOf(window()->focusWidget())) {
        under_problems_ = tabs.current();
        tabs.bring_forward(&problems_pane);
    } else if (QWidget* under = has_errors ? nullptr : std::exchange(under_problems_, nullptr)) {
        // The arrangement may have changed meanwhile.
        const bool is_learning = arrangement() == Arrangement::Learning;
        tabs.bring_forward(tabs.index_of(under) >= 0 ? under
                                                     : &pane(is_learning ? PaneKind::Counts : PaneKind::Inputs));
    }
}

void Workbench::refresh(PaneKind kind) {
    shown_[kind] = link_.revision();
    excused_.erase(kind);
    pane(kind).show_view();
    pane(kind).set_stale(false);
}

bool Workbench::is_fresh(PaneKind kind) const {
    const auto found = shown_.find(kind);
    return found != shown_.end() && found->second == link_.revision();
}

bool Workbench::is_in_front(PaneKind kind) const {
    return group_of(&pane(kind)).current() == &pane(kind);
}

void Workbench::bring_forward(PaneKind kind) {
    group_of(&pane(kind)).bring_forward(&pane(kind));
}

void Workbench::dim_what_is_behind() {
    for (const PaneInfo& info : pane_infos()) {
        if (info.needs >= Needs::Lowering) {
            pane(info.kind).set_stale(!is_fresh(info.kind));
        }
    }
    sources_->change_look([this](SourceTabs::Look& look) { look.is_heat_stale = !is_fresh(PaneKind::Profile); });
}

void Workbench::excuse(PaneKind kind, const Excuse& excuse) {
    shown_.erase(kind);
    excused_.insert(kind);
    pane(kind).show_message(info_of(kind).icon_name, excuse.heading, excuse.detail);
}

void Workbench::announce(PaneKind kind, const QString& heading, const QString& detail) {
    if (!shown_.contains(kind) && !excused_.contains(kind)) {
        pane(kind).show_message(info_of(kind).icon_name, heading, detail);
    }
}

void Workbench::explain_empty_panes(const QString& heading, const QString& detail) {
    for (const PaneInfo& info : pane_infos()) {
        if (info.needs != Needs::Nothing) {
            announce(info.kind, heading, detail);
        }
    }
}

void Workbench::set_badge(PaneKind kind, int count, QColor Theme::* color) {
    group_of(&pane(kind)).set_badge(&pane(kind), count, color);
}

void Workbench::set_tools(PaneKind kind, QWidget* tools) {
    group_of(&pane(kind)).set_tools(&pane(kind), tools);
}

ListingView* Workbench::listing_with_focus() const {
    for (QWidget* widget = window()->focusWidget(); widget; widget = widget->parentWidget()) {
        if (auto* listing = qobject_cast<ListingView*>(widget)) {
            return listing;
        }
    }
    return nullptr;
}

void Workbench::show_find() {
    if (ListingView* listing = listing_with_focus()) {
        listing->show_search();
    } else {
        focus_source();
        sources_->front().editor->show_find();
    }
}

void Workbench::find_next(bool forward) {
    if (ListingView* listing = listing_with_focus()) {
        listing->find_next(!forward);
    } else {
        sources_->front().editor->step(forward);
    }
}

void Workbench::go_to_problem(Span span) {
    for (const SourceTabs::Tab& tab : sources_->tabs()) {
        if (const std::optional<CodeRange> range = tab.code().annotations().find_problem(span)) {
            focus(tab.page);
            tab.code().go_to({range->begin, range->begin});
            return;
        }
    }
}

void Workbench::go_to_next_problem() {
    // In the order of the tabs, and then of their texts.
    using Place = std::pair<const SourceTabs::Tab*, int>;
    std::map<Place, Span> problems;
    for (const SourceTabs::Tab& tab : sources_->tabs()) {
        for (const auto& problem : tab.code().annotations().problems({0, static_cast<int>(tab.code().text().size())})) {
            problems.emplace(Place(&tab, problem.range.begin), problem.what->span);
        }
    }
    const auto next = problems.upper_bound({&sources_->front(), sources_->front().code().textCursor().position()});
    bring_forward(PaneKind::Problems);
    if (!problems.empty()) {
        go_to_problem((next == problems.end() ? problems.begin() : next)->second);
    }
}

void Workbench::apply_current_fix() {
    if (const std::optional<Diagnostic::Fix> fix = view<ProblemsView>(PaneKind::Problems).hasFocus()
                                                       ? view<ProblemsView>(PaneKind::Problems).current_fix()
                                                       : std::nullopt) {
        apply_fix(*fix);
    } else if (const Diagnostic* problem = sources_->problem_to_fix()) {
        apply_fix(*problem->repair);
    }
}

void Workbench::apply_fix(const Diagnostic::Fix& fix) {
    for (const SourceTabs::Tab& tab : sources_->tabs()) {
        if (tab.code().annotations().find_fix(fix)) {
            focus(tab.page);
            tab.code().apply_fix(fix);
            return;
        }
    }
}

} // namespace lw
